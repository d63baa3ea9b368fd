"""Where field values wait between instructions."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from curvesmith.compiler.machine import Storage
from curvesmith.folder.manifest import WORD_BITS
from curvesmith.support.rounding import ceil_div
from curvesmith.support.table import Table


class StorageSettings(Table):
    """The `[storage]` table."""

    kind: Literal["ram", "shared-ram", "registers", "word-ram"] = "ram"
    """Where values live. `ram` has one write port. `registers` are flip-flops, with a bus for every
    port of a unit. `shared-ram` is a 32-bit dual-port RAM outside the core, which the CPU can read,
    so it hides no secret. `word-ram` is a 32-bit single-port RAM inside the core, in which the unit
    `wordmac` works in place."""
    read_ports: Annotated[int, Field(ge=1, le=8)] = 2
    """How many values a `ram` can read in one cycle."""
    registered_read: bool = False
    """A `ram` gives its value a cycle after the address, as block RAM does."""
    forwarding: bool = True
    """A result can go straight to a unit, which costs a multiplexer input on each bus."""
    external_inputs: bool = False
    """Hold the operands and loaded constants in the top module, outside the one that `report`
    measures."""
    multiplexers: Literal["tree", "chain"] = "tree"
    """The shape of the multiplexers that feed the units and the registers. In 4-input LUTs a chain
    is a quarter smaller or more, and slower beyond four inputs. Only static issue reads it."""

    def timing(self, value_bits: int) -> Storage:
        if self.kind == "registers":
            return Storage(forwarding=self.forwarding, chained=self.multiplexers == "chain")
        if self.kind == "word-ram":
            return Storage(in_place=True)
        if self.kind == "ram":
            return Storage(self.read_ports, int(self.registered_read), 1, self.forwarding)
        beats = ceil_div(value_bits, WORD_BITS)
        return Storage(1, beats, beats, self.forwarding)

    def describe(self, registers: int, value_bits: int) -> str:
        size = f"{registers} values of {value_bits} bits"
        if self.kind == "registers":
            return f"{size} in flip-flops"
        if self.kind == "word-ram":
            return f"{size} in a 32-bit single-port RAM"
        if self.kind == "shared-ram":
            return f"{size} in a 32-bit dual-port RAM outside the core"
        read = "registered" if self.registered_read else "asynchronous"
        return f"{size} in a RAM with {self.read_ports} {read} read ports and one write port"
