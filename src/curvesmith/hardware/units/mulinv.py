"""The unified digit-serial multiplier and inverter."""

from __future__ import annotations

from typing import Any

from pydantic import PositiveInt, model_validator

from curvesmith.compiler.machine import Instruction, Port, Window
from curvesmith.hardware.parts import Part, Site, UnitSettings
from curvesmith.support.rounding import ceil_div

_PAPER_NAMES = {"w1": "inverse_digit", "w2": "digit"}


class Settings(UnitSettings):
    digit: PositiveInt = 14
    """Bits of one operand that a product takes in each cycle. Also called `w2`."""
    inverse_digit: PositiveInt = 3
    """Steps of the inversion in a cycle. Also called `w1`."""
    mac: bool = True
    """A product can take two addends at no cost in time."""

    @model_validator(mode="before")
    @classmethod
    def _accept_paper_names(cls, table: dict[str, Any]) -> dict[str, Any]:
        return {_PAPER_NAMES.get(key, key): value for key, value in table.items()}

    def part(self, site: Site) -> Part:
        field = site.fixed_binary_field()
        m = field["M"]
        digit, inverse_digit = min(self.digit, m), min(self.inverse_digit, 2 * m - 1)
        multiply, invert = ceil_div(m, digit), ceil_div(2 * m - 1, inverse_digit)

        spacing = site.storage.spacing
        a, b = (Window(port, earliest=-spacing) for port in "ab")
        addend = Window("c", 1, max(multiply, 2 * spacing), optional=True)

        def instruction(name: str, computes: str, cycles: int, **windows: Window) -> Instruction:
            return Instruction(name, computes, cycles + 1, cycles, windows, overwrites=2)

        return Part(
            module="mulinv",
            parameters={
                **field,
                "INVERSE_DIGIT": inverse_digit,
                "DIGIT": digit,
                "LUT_INPUTS": site.lut_inputs,
            },
            ports=tuple(Port(name, strobed=True) for name in "abc"),
            instructions=(
                instruction("add", "c+d", 1, c=addend, d=addend),
                instruction("mul", "a*b", multiply, a=a, b=b),
                instruction("inv", "1/a", invert, a=a),
                *[instruction("mac", "a*b+c+d", multiply, a=a, b=b, c=addend, d=addend)] * self.mac,
            ),
            tied={} if self.mac else {"start_mac": "1'b0"},
            description=f"unified multiplier and inverter: {multiply} cycles a product "
            f"(digit {digit}), {invert} an inverse ({inverse_digit} steps a cycle)",
        )
