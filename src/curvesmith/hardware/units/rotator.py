"""The adder of a normal basis, which also squares at no cost."""

from __future__ import annotations

from curvesmith.compiler.machine import Instruction, Port
from curvesmith.hardware.normal_basis import basis_at
from curvesmith.hardware.parts import Part, Site, UnitSettings
from curvesmith.support.errors import InputError

_POWERS = {"add": "a+b", "square": "(a+b)**2", "fourth": "(a+b)**4", "sixteenth": "(a+b)**16"}


class Settings(UnitSettings):
    def part(self, site: Site) -> Part:
        basis = basis_at(site)
        if site.storage.read_ports == 1:
            raise InputError(
                'it takes two operands at once. Use storage.kind = "registers", or a "ram" with '
                "two read ports"
            )
        return Part(
            module="rotator",
            parameters={"M": basis.degree},
            ports=(Port("a"), Port("b")),
            instructions=tuple(Instruction(name, power) for name, power in _POWERS.items()),
            basis=basis,
            description="adder and rotator: a sum and up to four squarings in one cycle",
        )
