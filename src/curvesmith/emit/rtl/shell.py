"""What surrounds any datapath that has slots: the bus, the host port and the held slots."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from curvesmith import __version__
from curvesmith.algebra.normal_basis import NormalBasis
from curvesmith.buses import BUSES, ModulePort
from curvesmith.compiler.program import Routine
from curvesmith.design import Design
from curvesmith.design.slots import SlotMap, SlotPage
from curvesmith.emit.rtl.defences import ADAPTER_DIFFERED, Front
from curvesmith.emit.rtl.fault_checks import checks_of, with_checks
from curvesmith.emit.rtl.top import top_module
from curvesmith.emit.rtl.verilog import (
    ID_MARK,
    Section,
    concatenate,
    gather,
    instance,
    number,
    same,
    wire,
)
from curvesmith.emit.sources import render
from curvesmith.folder.basis import slot_basis
from curvesmith.folder.manifest import (
    CHECKS,
    SCALAR,
    WORD_BITS,
    Defences,
    Manifest,
    Operand,
    OperationRecord,
    SlotType,
    mask_of,
)

__all__ = ["Section", "Shell"]

_TO_STORAGE = {"host_lane": "slot_lane", **same("host_wdata", "host_strobe")}


@dataclass
class Shell:
    """A back end adds what it keeps outside the core, then calls `finish` with its datapath.

    The datapath finds the host port's signals declared (see `host_port.v`), and each held slot as
    `slot_<name>`. It must drive `slot_rdata`, `finish` and `failed_checks`.
    """

    design: Design
    slots: SlotMap
    operations: Mapping[str, Routine]
    cycles: Mapping[str, int | None]
    wipe_cycles: int
    sealed: bool = True
    basis: NormalBasis | None = None  # of the slots, if not the field's own
    limits_scalar: bool = False  # the datapath also drives `long_scalar`
    pipelines: list[str] = field(default_factory=list)  # instances that `clear` takes time to empty
    outside: list[str] = field(default_factory=list)  # statements of the top module
    outside_ports: list[ModulePort] = field(default_factory=list)  # by which the core reaches them

    @property
    def cycle_bits(self) -> int:
        known = [cycles for cycles in self.cycles.values() if cycles is not None]
        if len(known) < len(self.cycles):
            return WORD_BITS
        return max(*known, self.wipe_cycles).bit_length() + 1

    @property
    def operands(self) -> dict[str, Operand]:
        """The type of each slot that an operation uses."""
        random = {name for routine in self.operations.values() for name in routine.random}
        pages = (page for page in self.slots.slots if page.name in random)
        declared = self.design.operands
        return {
            **declared,
            **{mask_of(name): declared[name] for name in self._masked},
            **{page.name: Operand(SlotType.RANDOM, WORD_BITS * page.words) for page in pages},
        }

    @property
    def _masked(self) -> list[str]:
        return [name for routine in self.operations.values() for name in routine.masked]

    def selected(self, slot: SlotPage) -> str:
        return f"slot_selected[{self.slots.slots.index(slot)}]"

    def host_access(self, slots: Iterable[SlotPage]) -> dict[str, str]:
        """Return the ports by which the host writes storage that holds `slots`."""
        chosen = [self.selected(slot) for slot in slots]
        write = f"slot_write && |{concatenate(chosen)}" if chosen else "1'b0"
        return {
            "host_write": write.replace("|slot_", "slot_"),
            "host_fresh": "slot_fresh",
            **_TO_STORAGE,
        }

    def read_port(self, value: str, bits: int) -> list[str]:
        """Return the statements that drive `slot_rdata`, given the selected slot's `value`."""
        parameters = {"WIDTH": bits, "LANE_BITS": self.slots.lane_bits}
        ports = {"value": "slot_value", "lane": "slot_lane", "word": "slot_rdata"}
        return [
            wire("slot_value", bits, value),
            instance("lane_select", "slot_word", parameters, ports),
        ]

    def finish(
        self, datapath: list[Section], modules: Mapping[str, str], memories: Iterable[str] = ()
    ) -> tuple[dict[str, str], Manifest]:
        """Return `rtl/` and the manifest. `modules` are the back end's other generated ones."""
        design, prefix = self.design, self.design.prefix
        security, has_port = design.file.security, design.file.security.entropy == "port"
        host_wires, host_port = self._host_port()
        front, port_wires = self.front.sections(self._host_ports)
        host_wires.statements += [*port_wires, host_port]
        sections = [front, host_wires, self._held_slots(), self.front.stages, *datapath]
        bus_side = (p._replace(name=self.front.port_name(p.name)) for p in self._host_ports)
        ports = [*self._common_ports, *self.front.pins, *bus_side, *self.outside_ports]
        rewritten = {}
        if security.faults:
            also = [ADAPTER_DIFFERED] * self._twins_adapter
            ports += [ModulePort("input", 1, name) for name in also]
            ignore = {"": "resetting", **dict.fromkeys(self.pipelines, "flushing")}
            checks = checks_of({"core": _core(ports, sections), **modules}, ignore, ["alarm"])
            sections, rewritten = with_checks(sections, checks, also), checks.modules
        core = _core(ports, sections)
        files, identity = gather(
            {"top": self._top(ports), "core": core, **modules}, prefix, rewritten
        )
        return files, Manifest(
            version=__version__,
            id=identity,
            curve=design.curve.name,
            top=prefix,
            driver_prefix=design.file.driver.prefix,
            core=f"{prefix}_core",
            sources=tuple(files),
            memories=tuple(f"{prefix}_{memory}" for memory in memories),
            bus=design.file.bus,
            address_bits=self.slots.address_bits,
            sealed=self.sealed,
            constant_time=design.constant_time,
            security_bits=design.curve.security_bits,
            scalar_bits=design.scalar_bits,
            basis=slot_basis(self.basis, design.curve.field) if self.basis else None,
            constants={s.name: s.value for s in self.slots.slots if s.value is not None},
            slots=self.slots.for_manifest(self.operands),
            operations={
                name: OperationRecord(
                    code=code,
                    scalar=SCALAR if routine.uses_scalar else None,
                    inputs=tuple(slot for slot in routine.inputs if slot not in routine.random),
                    outputs=tuple(routine.outputs),
                    cycles=self.cycles[name],
                    random=() if has_port else tuple(routine.random),
                    drawn=tuple(routine.random) if has_port else (),
                    masked=tuple(routine.masked),
                    summary=design.operations[name].summary,
                )
                for code, (name, routine) in enumerate(self.operations.items(), 1)
            },
            chain=design.method.chain_name(),
            pins=self._pins,
            curves=design.curve_records,
            zeroize_cycles=self.wipe_cycles,
            security=Defences(
                faults=security.faults,
                masking=security.masking,
                key_slots=security.key_slots,
                entropy_timeout=security.entropy_timeout if has_port else None,
            ),
        )

    @cached_property
    def front(self) -> Front:
        return Front(self.design, self.slots, self.operations, self.wipe_cycles)

    @property
    def _twins_adapter(self) -> bool:
        return self.design.file.security.faults and BUSES[self.design.bus].clocked

    @property
    def _pins(self) -> tuple[str, ...]:
        return ("zeroize",) * self.design.file.zeroize_pin

    @property
    def _common_ports(self) -> list[ModulePort]:
        inputs = (ModulePort("input", 1, name) for name in ("clk", "rst", *self._pins))
        return [*inputs, ModulePort("output", 1, "irq")]

    @property
    def _host_ports(self) -> list[ModulePort]:
        return [
            ModulePort("input", 1, "host_request"),
            ModulePort("input", 1, "host_write"),
            ModulePort("input", self.slots.address_bits, "host_address"),
            ModulePort("input", WORD_BITS, "host_wdata"),
            ModulePort("input", WORD_BITS // 8, "host_strobe"),
            ModulePort("output", WORD_BITS, "host_rdata"),
            ModulePort("output", 1, "host_error"),
        ]

    def _host_port(self) -> tuple[Section, str]:
        """Return the declarations of its wires, and its instance."""
        slots, routines = self.slots, self.operations.values()

        def masks(*groups: Iterable[str]) -> str:
            width = len(slots.slots)
            return concatenate(f"{width}'b{slots.mask(names):0{width}b}" for names in groups)

        def of_type(wanted: SlotType) -> list[str]:
            return [name for name, operand in self.operands.items() if operand.type is wanted]

        of_fields = (mask_of(name) for name in self._masked if name in of_type(SlotType.FIELD))
        wires = {
            "slot_selected": len(slots.slots),
            "slot_lane": slots.lane_bits,
            "slot_write": 1,
            "slot_fresh": 1,
            "slot_rdata": WORD_BITS,
            "start": len(self.operations),
            "finish": 1,
            "failed_checks": len(CHECKS),
            "stop": 1,
            "clear": 1,
            "busy": 1,
            "wiping": 1,
            "succeeded": 1,
            "cycles": self.cycle_bits,
            **({"long_scalar": 1} if self.limits_scalar else {}),
        }
        parameters = {
            "ID": ID_MARK,
            "ADDRESS_BITS": slots.address_bits,
            "CYCLE_BITS": self.cycle_bits,
            "WIPE_CYCLES": self.wipe_cycles,
            "OPERATIONS": len(self.operations),
            "SLOTS": len(slots.slots),
            "LANE_BITS": slots.lane_bits,
            "FIRST_PAGE": slots.first_page,
            "SLOT_BITS": concatenate(number(slot.bits, 16) for slot in slots.slots),
            "INPUTS": masks(*map(slots.operands, routines)),
            "OUTPUTS": masks(*(routine.outputs for routine in routines)),
            "SCALARS": masks(of_type(SlotType.SCALAR)),
            "SIGNATURES": masks(of_type(SlotType.SIGNATURE)),
            "OPTIONAL": masks([SCALAR, *map(mask_of, self._masked)]),
            "LENIENT": masks(
                [*(n for routine in routines for n in routine.lenient_inputs), *of_fields]
            ),
            "WHOLE": masks(of_type(SlotType.CURVE)),
            "CONSTANTS": masks(slot.name for slot in slots.slots if slot.value is not None),
            "UNSEALED": masks(
                s.name for s in slots.slots if not self.sealed and s.register is not None
            ),
        }
        ports = {
            "zeroize": self.front.zeroize,
            "long_scalar": "1'b0",
            **same("clk", "rst", "irq", *(port.name for port in self._host_ports), *wires),
        }
        declarations = Section(
            f"The host's side. From bit 0, the slots are {', '.join(s.name for s in slots.slots)}.",
            [
                *(wire(name, width) for name, width in wires.items()),
                "// Not every storage needs all of these.",
                wire("unused_host_port", 1, "|{slot_selected, busy, wiping, succeeded, cycles}"),
            ],
        )
        return declarations, instance("host_port", "host_port", parameters, ports)

    def _held_slots(self) -> Section:
        section = Section("Slots in flip-flops of their own.")
        for slot in (slot for slot in self.slots.slots if slot.held):
            name = f"slot_{slot.name}"
            # A constant is no secret, and outlives every operation. Until it has been written
            # after a reset, the host port lets nothing use it.
            clear = "clear" if slot.value is None else "1'b0"
            access = {"clear": clear, **self.host_access([slot])}
            if slot.value is None:
                access["host_fresh"] = "1'b0"  # `clear` has seen to that
            if slot.external:
                self.outside_ports.append(ModulePort("input", slot.bits, name))
                for port in ("clear", "host_write", "host_fresh"):
                    if access[port] != "1'b0":
                        self.outside_ports.append(ModulePort("output", 1, f"{name}_{port}"))
                        section.statements.append(f"assign {name}_{port} = {access[port]};")
                        access[port] = f"{name}_{port}"
                access["host_lane"] = f"host_address[{self.slots.lane_bits + 1}:2]"
            else:
                section.statements.append(wire(name, slot.bits))
            register = instance(
                "slot_register",
                f"{name}_register",
                {"WIDTH": slot.bits, "LANE_BITS": self.slots.lane_bits},
                {
                    "clk": "clk",
                    "write": "1'b0",
                    "data": number(0, slot.bits),
                    **access,
                    "value": name,
                },
            )
            (self.outside if slot.external else section.statements).append(register)
        return section

    def _top(self, core_ports: list[ModulePort]) -> str:
        bus, address_bits = BUSES[self.design.bus], self.slots.address_bits
        bus_ports = bus.ports(address_bits)
        adapter = same(
            *("clk", "rst") * bus.clocked, *(port.name for port in bus_ports + self._host_ports)
        )
        statements = [
            *(wire(port.name, port.width) for port in self._host_ports + self.outside_ports),
            instance(bus.module, "bus", {"ADDRESS_BITS": address_bits}, adapter),
        ]
        top_ports = [*self._common_ports, *self.front.pins, *bus_ports]
        if self._twins_adapter:
            alone = {"core": _core(top_ports, [Section("The adapter.", statements)])}
            statements += checks_of(alone, {"": "rst"}).statements
        connections = same(*(port.name for port in core_ports))
        connections |= {self.front.port_name(port.name): port.name for port in self._host_ports}
        statements.append(instance("core", "core", {}, connections))
        sections = [Section("The bus, and the core.", statements)]
        if self.outside:
            sections.append(
                Section("Storage that the design keeps outside the core.", self.outside)
            )
        return top_module(
            header=f"The coprocessor on {bus.title}. README.md has its registers and its timing.",
            ports=top_ports,
            sections=sections,
            reset_active=self.design.file.reset_active,
        )


def _core(ports: list[ModulePort], sections: list[Section]) -> str:
    return render(
        "module.v.j2",
        name="core",
        header="The coprocessor without its bus adapter. host_port.v describes its ports.",
        ports=ports,
        sections=[section for section in sections if section.statements],
    )
