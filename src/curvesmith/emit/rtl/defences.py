"""What `[security]` puts between the bus and the host port.

    bus adapter -> alarm -> feeder -> host port

Each stage may change an access on its way in, and the answer on its way out.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from curvesmith.buses import ModulePort
from curvesmith.compiler.program import Routine
from curvesmith.design import Design
from curvesmith.design.slots import SlotMap
from curvesmith.emit.rtl.fault_checks import DIFFERED, RDATA_DIFFERS, TWIN_PATTERNS
from curvesmith.emit.rtl.feeding import feeder_tables
from curvesmith.emit.rtl.verilog import Section, concatenate, instance, number, same, wire
from curvesmith.folder.hints import FrontHint
from curvesmith.folder.manifest import SCALAR, WORD_BITS, mask_of
from curvesmith.hardware.parts import Bits

ADAPTER_DIFFERED = "bus_differed"
_ENTROPY_PINS = (
    ModulePort("input", 1, "entropy_valid"),
    ModulePort("input", WORD_BITS, "entropy_data"),
    ModulePort("output", 1, "entropy_ready"),
)
_KEY_PINS = (
    ModulePort("input", 1, "key_valid"),
    ModulePort("input", 2, "key_use"),
    ModulePort("output", 8, "key_index"),
    ModulePort("input", WORD_BITS, "key_data"),
)
_ACCESS = ("request", "write", "address", "wdata", "strobe")


@dataclass
class Front:
    """With any stage, `core`'s ports are called `bus_*`, and `host_*` is what comes of them."""

    design: Design
    slots: SlotMap
    operations: Mapping[str, Routine]
    wipe_cycles: int
    pins: list[ModulePort] = field(default_factory=list)  # that it adds to `top` and `core`

    def __post_init__(self) -> None:
        self._wires: list[str] = []
        self.stages = Section("What stands between the bus and the host port.")
        # What the last stage gives the next, and where that must put its answer.
        self.zeroize = "zeroize" if self.design.file.zeroize_pin else "1'b0"
        self._signals = {name: f"bus_{name}" for name in (*_ACCESS, "rdata", "error")}
        if self.design.file.security.faults:
            self._add_alarm()
        if self.design.file.security.entropy == "port":
            self._add_feeder()

    def port_name(self, name: str) -> str:
        """Return what `core` calls one of the host port's ports."""
        return name.replace("host_", "bus_") if self._wires else name

    def hint(self) -> FrontHint | None:
        security = self.design.file.security
        stages = ("alarm",) * security.faults + ("feeder",) * (security.entropy == "port")
        zeroize = self.zeroize if self.zeroize.isidentifier() else None
        twins = TWIN_PATTERNS if security.faults else ()
        return FrontHint(stages=stages, zeroize=zeroize, twins=twins) if stages else None

    def sections(self, host_ports: list[ModulePort]) -> tuple[Section, list[str]]:
        """Return the stages' wires, and the statements that join the last to the host port."""
        joins = []
        for port in host_ports if self._wires else ():
            outer = self._signals[port.name.removeprefix("host_")]
            if port.direction == "input":
                joins.append(wire(port.name, port.width, outer))
            else:
                joins += [wire(port.name, port.width), f"assign {outer} = {port.name};"]
        return Section("Wires between the bus and the host port.", self._wires), joins

    def _add_alarm(self) -> None:
        self.pins.append(ModulePort("output", 1, "alert"))
        checks = (DIFFERED, RDATA_DIFFERS, "resetting", "flushing")
        inner = {"zeroize": 1, "strobe": WORD_BITS // 8, "rdata": WORD_BITS}
        ports = {
            **same("clk", "rst", "alert", *checks),
            "zeroize": self.zeroize,
            **{name: self._signals[name] for name in (*_ACCESS, "rdata")},
            **{f"core_{name}": f"checked_{name}" for name in inner},
        }
        # A reset takes a cycle to become `clear`, and that another to reach the registers.
        parameters = {"ADDRESS_BITS": self.slots.address_bits, "FLUSH_CYCLES": self.wipe_cycles + 2}
        self._wires += [
            *map(wire, checks),
            wire("unused_flushing", 1, "flushing"),
            *(wire(f"checked_{name}", width) for name, width in inner.items()),
        ]
        self.stages.statements.append(instance("alarm", "alarm", parameters, ports))
        self.zeroize = "checked_zeroize"
        self._signals |= {"strobe": "checked_strobe", "rdata": "checked_rdata"}

    def _add_feeder(self) -> None:
        security, slots = self.design.file.security, self.slots
        widths = (1, 1, slots.address_bits, WORD_BITS, WORD_BITS // 8, WORD_BITS, 1)
        inner = dict(zip(self._signals, widths, strict=True))
        ports = {
            **same("clk", "rst", "busy", "stop", "succeeded"),
            "zeroize": self.zeroize,
            **self._signals,
            **{f"core_{name}": f"fed_{name}" for name in inner},
            **same(*(pin.name for pin in _ENTROPY_PINS + _KEY_PINS)),
        }
        parameters = {
            "ADDRESS_BITS": slots.address_bits,
            "LANE_BITS": slots.lane_bits,
            "TIMEOUT": security.entropy_timeout,
            **feeder_tables(slots, self.operations, has_keys=security.key_slots > 0),
        }
        self.pins += _ENTROPY_PINS
        self._wires += (wire(f"fed_{name}", width) for name, width in inner.items())
        if security.key_slots:
            shares, order = [SCALAR, *[mask_of(SCALAR)] * security.masking], self.design.curve.order
            bits = order.bit_length()
            parameters |= {"KEYS": security.key_slots, "SHARES": len(shares)}
            parameters |= {"ORDER_BITS": bits, "ORDER": Bits(order, bits)}
            ports["given"] = concatenate(f"slot_{name}" for name in shares)
            self.pins += _KEY_PINS
        else:
            parameters |= {"ORDER_BITS": 2, "ORDER": "2'd3"}
            ports |= {pin.name: number(0, pin.width) for pin in _KEY_PINS}
            ports |= {"given": "2'd0", "key_index": "unused_key_index"}
            self._wires.append(wire("unused_key_index", 8))
        self.stages.statements.append(instance("feeder", "feeder", parameters, ports))
        self._signals = {name: f"fed_{name}" for name in inner}
