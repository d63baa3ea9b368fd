"""What the ladders over binary and prime fields share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from curvesmith.algebra import WeierstrassCurve
from curvesmith.compiler.flow import Flag, Flow, Integer
from curvesmith.compiler.trace import Formula
from curvesmith.folder.manifest import SCALAR, Result
from curvesmith.formulas.blinding import Ladder
from curvesmith.formulas.digits import Digits, plain_bits
from curvesmith.formulas.masking import write_masked
from curvesmith.formulas.operation import Operation
from curvesmith.formulas.points import XZ, Fractions, Point, write_point
from curvesmith.formulas.weierstrass.addition import Add


def generator(flow: Flow, curve: WeierstrassCurve) -> Point:
    field, (x, y) = curve.field, curve.generator
    return Point(flow.constant("base_x", field(x)), flow.constant("base_y", field(y)))


def refuse_point(flow: Flow, curve: WeierstrassCurve, point: Point, is_bad: Flag) -> Point:
    """Report a bad point, and return the generator in its place.

    The ladder runs either way, and on a point of small order it would show its bits.
    """
    with flow.phase("checks"):
        flow.report(Result.BAD_ELEMENT, is_bad)
        return flow.settle(flow.select(is_bad, generator(flow, curve), point))


class WeierstrassLadder(Ladder[WeierstrassCurve]):
    """Its `bits` are those of a public number. None stands for the scalar, which it blinds."""

    form = "weierstrass"

    add: bool = True
    """Give the core the operation `add`, which a driver needs to verify signatures on a core
    without `ecdsa_verify`."""

    def operations(self) -> dict[str, Formula | type[Operation[Any]]]:
        return super().operations() | ({Add.name: Add} if self.add else {})

    def x_multiples(
        self, flow: Flow, curve: WeierstrassCurve, base: Point, bits: Digits[Flag] | None
    ) -> tuple[XZ, XZ]:
        """Return kP and (k+1)P up to their signs, for every k and every point."""
        raise NotImplementedError

    def product(
        self, flow: Flow, curve: WeierstrassCurve, base: Point, bits: Digits[Flag] | None = None
    ) -> Point:
        """Return kP, and report `identity` if it is that."""
        raise NotImplementedError

    def times_scalar(self, flow: Flow, curve: WeierstrassCurve, base: Point) -> Point:
        """Return the scalar's `product`."""
        fits = flow.scalar_bits == curve.order.bit_length() <= flow.field.bits
        if self.table_bytes == 0 and self.blinding == "none" and fits:
            return self.times_number(flow, curve, base, flow.integer(SCALAR))
        return self.product(flow, curve, base)

    def times_number(
        self, flow: Flow, curve: WeierstrassCurve, base: Point, number: Integer
    ) -> Point:
        """Return the `product` by a number as long as the order, which is not blinded."""
        multiply = _Multiply(self, curve)
        if self.table_bytes == 0:
            return flow.call(multiply, (base, number))
        return multiply(flow, (base, number))

    def fractions(self, flow: Flow, curve: WeierstrassCurve, base: Point) -> Fractions:
        """Return the scalar times `base` with no division, and report `identity` if it is that."""
        raise NotImplementedError

    def is_outside_subgroup(self, flow: Flow, curve: WeierstrassCurve, point: Point) -> Flag:
        """Test a point of the curve. With a cofactor, that takes a ladder."""
        if curve.cofactor == 1:
            return flow.flag(False)
        with flow.phase("checks"):
            order = plain_bits(flow, curve.order, curve.order.bit_length())
            multiple, _ = self.x_multiples(flow, curve, point, order)
            return ~flow.is_zero(multiple.z)

    def write_product(self, flow: Flow, curve: WeierstrassCurve, base: Point) -> None:
        if flow.masks:
            if curve.cofactor > 1:
                is_outside = self.is_outside_subgroup(flow, curve, base)
                base = refuse_point(flow, curve, base, is_outside)
            x, y, z = self.fractions(flow, curve, base)
            with flow.phase("recovery"):
                write_masked(flow, {"x": x, "y": y}, z)
        else:
            point = self.times_scalar(flow, curve, base)
            with flow.phase("recovery"):
                write_point(flow, point)

    def start(
        self, flow: Flow, curve: WeierstrassCurve, base: Point, bits: Digits[Flag] | None
    ) -> tuple[XZ, XZ]:
        points = XZ(flow.field.one, flow.field.zero), XZ(base.x, flow.field.one)
        return points if bits else self.blind(flow, curve, points)


@dataclass(frozen=True)
class _Multiply:
    ladder: WeierstrassLadder
    curve: WeierstrassCurve
    __name__ = "multiply"

    def __call__(self, flow: Flow, operands: tuple[Point, Integer]) -> Point:
        base, number = operands
        bits = plain_bits(flow, number, self.curve.order.bit_length())
        return self.ladder.product(flow, self.curve, base, bits)
