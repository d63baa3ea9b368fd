"""The digit-serial Montgomery multiplier, for any odd modulus."""

from __future__ import annotations

from pydantic import PositiveInt

from curvesmith.compiler.machine import Instruction, Port, Window
from curvesmith.hardware.parts import Part, Site, UnitSettings
from curvesmith.support.rounding import ceil_div

OPERAND_PORTS = tuple(Port(name, strobed=True) for name in "ab")


def serial_product(site: Site, cycles: int) -> Instruction:
    """Return a product whose successor may load its operands and start in its last cycle."""
    windows = {port: Window(port, earliest=-site.storage.spacing) for port in "ab"}
    return Instruction("mul", "a*b", cycles + 1, cycles, windows, overwrites=2)


class Settings(UnitSettings):
    digit: PositiveInt = 1
    """Bits of one operand that a product takes in each cycle."""
    combined: bool = False
    """Its adders subtract too, so that the core needs no other unit."""

    def part(self, site: Site) -> Part:
        modulus, slots = site.prime_modulus()
        digit = min(self.digit, site.bits + 1)
        cycles = ceil_div(site.bits + 1, digit)
        multiply = serial_product(site, cycles)
        subtract = Instruction("sub", "b-a", 2, 1, multiply.windows)
        return Part(
            module="montmul",
            parameters={"WIDTH": site.bits, "DIGIT": digit, "COMBINED": int(self.combined)},
            ports=OPERAND_PORTS,
            instructions=(multiply, subtract) if self.combined else (multiply,),
            tied={"p": modulus} | ({} if self.combined else {"start_sub": "1'b0"}),
            slots=slots,
            scale=site.field(-(1 << site.bits)),  # montmul.v says why it is negative
            description=f"Montgomery multiplier{' and subtractor' * self.combined}: "
            f"{cycles} cycles a product (digit {digit})",
        )
