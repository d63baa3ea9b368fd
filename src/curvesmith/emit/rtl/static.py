"""A core whose instructions come from a ROM."""

from __future__ import annotations

from curvesmith.compiler.static.microcode import Microcode
from curvesmith.design.backends.static import StaticCore
from curvesmith.design.slots import on_the_bus
from curvesmith.emit.hints import hint_files
from curvesmith.emit.rtl.buses import Controls, bus_wiring, control_register, unit_wiring
from curvesmith.emit.rtl.halves import input_halves, output_halves
from curvesmith.emit.rtl.listing import write_rom
from curvesmith.emit.rtl.shell import Section, Shell
from curvesmith.emit.rtl.static_listing import comment, headings, listings
from curvesmith.emit.rtl.storage import storage_wiring, wipe_cycles
from curvesmith.emit.rtl.verilog import instance, number, one_hot_mux, same, wire
from curvesmith.folder.manifest import Manifest

_SEQUENCING = ("idle_cycles", "action", "target", "repeats", "counter")
# Synthesis cuts a deep, wide ROM into banks. Their multiplexer would slow the sequencer's loop.
_MOST_WORDS_IN_ONE_ROM = 4096
_OWN_ROMS = ("idle_cycles", "action", "repeats")  # the fields that begin one


def render(core: StaticCore) -> tuple[dict[str, str], Manifest]:
    microcode, operations = core.microcode, on_the_bus(core.design, core.program)
    cycles = {name: microcode.fixed_cycles(name) for name in operations}
    basis = core.datapath.lowering.representation.basis
    shell = Shell(
        core.design, core.slots, operations, cycles, wipe_cycles(core), core.sealed, basis
    )
    shell.pipelines += [name for name, part in core.parts.items() if part.flush_cycles]
    narrow = {s.name: s.bits for s in core.slots.slots if s.bits < core.design.value_bits}
    controls = Controls(microcode, narrow)
    values, storage = storage_wiring(core, controls, shell)
    datapath = [
        bus_wiring(core, controls),
        storage,
        output_halves(core, controls, shell),
        unit_wiring(core, controls),
    ]
    sections = [
        _word_fields(microcode),
        input_halves(core),
        values,
        controls.registers(),
        *datapath,
        _sequencer(microcode, controls),
    ]
    memories = ["ram"] if microcode.machine.storage.is_ram else []
    modules = {part.module: part.verilog for part in core.parts.values() if part.verilog}
    files, manifest = shell.finish(sections, {"microcode": _rom(microcode), **modules}, memories)
    hints = hint_files(core, shell.front.hint())
    return {**files, **listings(manifest.top, microcode), **hints}, manifest


def _word_fields(microcode: Microcode) -> Section:
    statements = [wire("word", microcode.width), wire("fire")]
    for field in microcode.fields.values():
        bits = f"word[{field.offset + field.width - 1}:{field.offset}]"
        name = f"word_{field.name}"
        if field.name in (*_SEQUENCING, "condition"):
            statements.append(wire(name, field.width, bits))
        elif microcode.machine.control_stages > 1:
            statements.append(control_register(name, field.width, bits, clear="stop || !fire"))
        else:
            statements.append(wire(name, field.width, f"fire ? {bits} : {number(0, field.width)}"))
    return Section(
        "The microcode word. It drives the datapath only in its first cycle.", statements
    )


def _sequencer(microcode: Microcode, controls: Controls) -> Section:
    pc_bits, fields = microcode.pc_bits, microcode.fields
    several = len(microcode.entries) > 1
    entries = {
        number(entry, pc_bits): [f"start[{i}]" if several else "start"]
        for i, entry in enumerate(microcode.entries.values())
    }
    parameters = {
        "PC_BITS": pc_bits,
        "IDLE_BITS": fields["idle_cycles"].width,
        "REPEAT_BITS": fields["repeats"].width,
        "COUNTERS": microcode.loop_counters,
        "COUNTER_BITS": fields["counter"].width,
        "CALL_DEPTH": microcode.call_depth,
        "SLOW_END": int(microcode.machine.control_stages > 0),
    }
    ports = {
        "start": "|start",
        **same("clk", "stop", "entry", "condition", "next_pc", "fire", "finish"),
        **{name: f"word_{name}" for name in _SEQUENCING},
    }
    return Section(
        "Control.",
        [
            wire("next_pc", pc_bits),
            wire("entry", pc_bits, one_hot_mux(entries, pc_bits)),
            wire("condition", 1, controls.branch_condition()),
            instance("sequencer", "sequencer", parameters, ports),
            instance("microcode", "microcode", {}, {"address": "next_pc", **same("clk", "word")}),
        ],
    )


def _rom(microcode: Microcode) -> str:
    words = zip(microcode.image, map(comment, microcode.words), strict=True)
    apart = _OWN_ROMS if len(microcode.words) > _MOST_WORDS_IN_ONE_ROM else ()
    cuts = [microcode.fields[name].offset for name in apart]
    return write_rom(list(words), headings(microcode), microcode.pc_bits, microcode.width, cuts)


def other_files(core: StaticCore, manifest: Manifest) -> dict[str, str]:
    return {}
