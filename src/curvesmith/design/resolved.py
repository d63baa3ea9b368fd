"""A design with every key checked and every default filled in."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import tomli_w

from curvesmith.algebra import BinaryQuadraticField, Curve, Field, PrimeField
from curvesmith.catalog import curve_to_table
from curvesmith.design.backends import Capabilities, back_end_name, backend
from curvesmith.design.operations import Operations, choose_operations, operand_types, other_moduli
from curvesmith.design.schema import DesignFile
from curvesmith.folder.manifest import SCALAR, CurveRecord, Operand, SlotType
from curvesmith.formulas.method import Method
from curvesmith.hardware.parts import UnitSettings
from curvesmith.support.table import Table


@dataclass(frozen=True)
class UnitGroup:
    kind: str
    settings: UnitSettings


@dataclass(frozen=True)
class Design:
    origin: str  # where it came from, for messages
    file: DesignFile
    curve: Curve
    method: Method
    units: dict[str, UnitGroup]
    issue_settings: Table
    left_out: str | None = None  # why `operations = "available"` did not give them all

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def prefix(self) -> str:
        """What every Verilog module begins with, and every C name unless `driver.prefix` is set."""
        return self.name.replace("-", "_")

    @property
    def description(self) -> str:
        return self.file.description

    @property
    def bus(self) -> str:
        return self.file.bus

    @property
    def issue(self) -> str:
        return self.file.issue

    @property
    def back_end(self) -> str:
        return back_end_name(self.file)

    @property
    def capabilities(self) -> Capabilities:
        return backend(self.back_end).CAPABILITIES

    @property
    def datapath_field(self) -> Field:
        """The field that the units work in: the curve's, or the one that it extends."""
        field = self.curve.field
        return field.base if isinstance(field, BinaryQuadraticField) else field

    @cached_property
    def operations(self) -> Operations:
        masks = self.file.security.masking
        return choose_operations(self.method, self.curve, self.file.operations, masks=masks)

    @cached_property
    def operands(self) -> dict[str, Operand]:
        return operand_types(self.operations)

    @cached_property
    def moduli(self) -> dict[str, PrimeField]:
        """What the operations compute in beside the curve's field, by the names of the domains."""
        return other_moduli(self.operations, self.curve)

    @property
    def makers(self) -> list[type]:
        """The classes that make this design's core, any of which may be from a plug-in."""
        units = (group.settings for group in self.units.values())
        return [*map(type, (self.curve, self.method, *self.operations.values(), *units))]

    @property
    def field_slot_bits(self) -> int:
        """How much of the datapath a slot for a field value fills."""
        return self.file.field_bits or self.datapath_field.bits

    @cached_property
    def value_bits(self) -> int:
        """The width of the datapath's registers and buses. The scalar has a register of its own."""
        numbers = (
            operand.bits
            for name, operand in self.operands.items()
            if operand.type is not SlotType.FIELD and name != SCALAR
        )
        return max([self.field_slot_bits, *numbers, *(each.bits for each in self.moduli.values())])

    @property
    def scalar_bits(self) -> int:
        return self.method.scalar_bits or self.method.default_scalar_bits(self.curve)

    @property
    def scalar_slot_bits(self) -> int:
        return self.scalar_bits

    @property
    def all_curves(self) -> tuple[Curve, ...]:
        return (self.curve,)

    @property
    def curve_records(self) -> tuple[CurveRecord, ...]:
        """What the manifest says of each curve, if several share the core."""
        return ()

    @property
    def constant_time(self) -> bool:
        return self.method.is_constant_time() and self.capabilities.keeps_constant_time

    @property
    def warnings(self) -> tuple[str, ...]:
        return (*self.curve.warnings, *filter(None, [self.left_out]))

    def to_toml(self) -> str:
        """Return a design file that needs no other file, and that no change of default affects."""
        table = self.file.model_dump(exclude={"dynamic", "host"}, exclude_none=True)
        table |= self.curve_tables()
        table["units"] = {
            name: {"kind": group.kind, **group.settings.model_dump(exclude_none=True)}
            for name, group in self.units.items()
        }
        if settings := self.issue_settings.model_dump(exclude_none=True):
            table[self.issue] = settings
        return tomli_w.dumps(table)

    def curve_tables(self) -> dict[str, Any]:
        """Return the keys of `to_toml` that give the curve and its method."""
        return {"curve": curve_to_table(self.curve), "algorithm": method_table(self.method)}


def method_table(method: Method) -> dict[str, Any]:
    return {"method": method.name, **method.model_dump(exclude_none=True)}
