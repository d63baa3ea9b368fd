"""Blinding, which gives a ladder other values on every run with the same operands.

Ref: Coron, "Resistance against differential power analysis for elliptic curve cryptosystems",
CHES 1999, for both kinds; Schindler and Wiemers, "Efficient side-channel attacks on scalar blinding
on elliptic curves with special structure", 2015, for the length of the scalar's random factor.
"""

from __future__ import annotations

from typing import Annotated, ClassVar, Literal

import pydantic

from curvesmith.algebra.curve import CurveForm
from curvesmith.compiler.flow import Flow, ScalarBlinding, State, leaves, rebuild
from curvesmith.folder.manifest import WORD_BITS
from curvesmith.formulas.method import Method
from curvesmith.support.errors import InputError
from curvesmith.support.rounding import ceil_div

COORDINATE_SLOT, SCALAR_SLOT = "blind_z", "blind_k"


class Ladder(Method[CurveForm]):
    """A constant-time ladder in projective coordinates."""

    constant_time = True
    # Why no multiple of the group's order may be added to the scalar, if so.
    keeps_scalar: ClassVar[str | None] = None

    blinding: Literal["none", "coordinates", "scalar", "both"] = "none"
    """What to randomize against power analysis: the projective `coordinates`, the `scalar`, or
    `both`. The driver supplies the random numbers."""
    blinding_bits: Annotated[int, pydantic.Field(ge=2, le=1024)] | None = None
    """The length of the random factor in scalar blinding. Each bit costs one more step of the
    ladder. By default, half the order's length, rounded up to whole words."""
    co_z: bool = False
    """Use Hamburg's ladder, with 11 products a bit in place of 17, wherever it is right for every
    input. That is on prime-field Weierstrass curves of prime order. Others keep their ladders."""

    def check(self, curve: CurveForm) -> None:
        blinds_scalar = self.blinding in ("scalar", "both")
        if blinds_scalar and self.keeps_scalar:
            raise InputError(
                f'its scalar cannot be blinded: {self.keeps_scalar}. Use blinding = "coordinates".'
            )
        if self.blinding_bits and not blinds_scalar:
            raise InputError('blinding_bits needs blinding = "scalar" or "both". Leave it out.')

    def scalar_blinding(self, curve: CurveForm) -> ScalarBlinding | None:
        if self.blinding not in ("scalar", "both"):
            return None
        # Half of an order's bits may be all ones or all zeros, and a shorter factor would leave
        # some of the scalar's bits showing through them.
        half = ceil_div(curve.order.bit_length(), 2 * WORD_BITS) * WORD_BITS
        return ScalarBlinding(SCALAR_SLOT, self.blinding_bits or half, curve.order * curve.cofactor)

    def shared_blinding(self, curve: CurveForm) -> ScalarBlinding | None:
        """Return the blinding of a scalar in two shares, for points of the subgroup alone.

        A multiple of an even cofactor would leave the scalar's lowest bits as they are.
        """
        blinding = self.scalar_blinding(curve)
        return blinding and blinding._replace(multiple=curve.order, is_shared=True)

    def blind(self, flow: Flow, curve: CurveForm, start: State) -> State:
        """Blind the scalar, and return the projective points that the ladder starts from."""
        self.blind_scalar(flow, curve)
        return self.blind_coordinates(flow, start)

    def blind_scalar(self, flow: Flow, curve: CurveForm) -> None:
        if blinding := self.shared_blinding(curve) if flow.masks else self.scalar_blinding(curve):
            with flow.phase("blinding"):
                flow.blind_scalar(blinding)

    def blind_coordinates(self, flow: Flow, start: State) -> State:
        if self.blinding not in ("coordinates", "both"):
            return start
        with flow.phase("blinding"):
            drawn = flow.random(COORDINATE_SLOT)
            factor = flow.select(flow.is_zero(drawn), flow.field.one, drawn)
            return rebuild(start, (value * factor for value in leaves(start)))
