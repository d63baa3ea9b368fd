"""The digit-serial multiply-add unit."""

from __future__ import annotations

from typing import Literal

from pydantic import PositiveInt

from curvesmith.algebra import BinaryField
from curvesmith.compiler.machine import Instruction, Port, Window
from curvesmith.hardware.parts import Bits, HeldSlot, Part, Site, UnitSettings
from curvesmith.support.errors import InputError
from curvesmith.support.rounding import ceil_div


class Settings(UnitSettings):
    digit: PositiveInt = 12
    """Bits of one operand that a product takes in each cycle."""
    operation: Literal["a*b+c", "a*(b+d)+c"] = "a*b+c"
    """What it computes. `a*(b+d)+c` takes a cycle more, and saves additions."""
    width: PositiveInt | None = None
    """The bits of one unit. Units narrower than the field are chained sideways, and `count` counts
    them before that. By default, the field's."""
    lookahead: bool = False
    """With a loaded polynomial, find each quotient digit in parallel with the product. That gives
    a faster clock for digit^2 more AND-XOR cells. Only static issue reads it."""

    @property
    def has_d(self) -> bool:
        return self.operation != "a*b+c"

    def chain_length(self, degree: int) -> int:
        """Return how many units make one as wide as the field."""
        length = ceil_div(degree, self.width or degree)
        if 0 < self.count < length:
            raise InputError(
                f"a {degree}-bit field takes {length} units of width {self.width}, and count is "
                f"{self.count}. Raise the count or the width"
            )
        return length

    def parts(self, site: Site) -> list[Part]:
        if not self.count:
            return []
        return [self.part(site)] * (self.count // self.chain_length(site.field.bits))

    def part(self, site: Site) -> Part:
        field = site.field
        if not isinstance(field, BinaryField):
            raise site.wrong_field("binary")
        m, digit = field.degree, min(self.digit, field.degree)
        cycles = ceil_div(m, digit)
        early = "abd" if self.has_d else "ab"
        earliest = (1 - len(early)) * site.storage.spacing
        windows = {port: Window(port, earliest, optional=port == "d") for port in early}
        windows["c"] = Window("c", cycles, cycles, optional=True)

        parameters = {"M": m, "DIGIT": digit, "LUT_INPUTS": site.lut_inputs}
        tied = {"modulus": str(Bits(0, m)), "reciprocal": str(Bits(0, digit))}
        slots: tuple[HeldSlot, ...] = ()
        if site.loads_constants:
            slots = (
                HeldSlot("modulus", m, field.modulus ^ 1 << m),
                HeldSlot(f"reciprocal{digit}", digit, reciprocal(field, digit)),
            )
            tied = {port: f"slot_{slot.name}" for port, slot in zip(tied, slots, strict=True)}
            parameters |= {"MODULUS": Bits(0, m), "LOADED": 1, "LOOKAHEAD": int(self.lookahead)}
        else:
            parameters |= site.fixed_binary_field()
        if self.has_d:
            parameters["HAS_D"] = 1
        else:
            tied |= {"load_d": "1'b0", "d": str(Bits(0, m))}

        chain = self.chain_length(m)
        chained = f", from {chain} units of {self.width} bits" if chain > 1 else ""
        return Part(
            module="malu",
            parameters=parameters,
            ports=tuple(Port(name, strobed=True) for name in sorted(windows)),
            instructions=(
                Instruction("mac", self.operation, cycles + 1, cycles, windows, overwrites=2),
            ),
            tied=tied,
            slots=slots,
            description=f"{self.operation}: {cycles} cycles a product (digit {digit}){chained}",
        )


def reciprocal(field: BinaryField, digit: int) -> int:
    """Return the first terms of x^m / modulus: bit j is the coefficient of x^-j."""
    terms, rest = 0, 1 << field.degree
    for j in range(digit):
        if rest >> field.degree:
            terms, rest = terms | 1 << j, rest ^ field.modulus
        rest <<= 1
    return terms
