"""Describes a core's arithmetic units to the prover, from the units' own descriptions."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.compiler.graph import ARITHMETIC
from curvesmith.compiler.machine import Instruction, Unit
from curvesmith.compiler.primitives import DIVIDE, IS_UNREDUCED, IS_ZERO, REDUCE
from curvesmith.design.backends.static import StaticCore
from curvesmith.design.sharing import SharedDesign
from curvesmith.folder.hints import (
    HINTS_FILE,
    FrontHint,
    Hints,
    InstructionHint,
    ModulusHint,
    OperandHint,
)

# Any other unit only moves bits about, and the prover follows those by itself.
_COMPUTING = {"sum", *ARITHMETIC, IS_ZERO.name, IS_UNREDUCED.name, REDUCE.name}


def hint_files(core: StaticCore, front: FrontHint | None) -> dict[str, str]:
    units = {
        name: tuple(_describe(core, part.unit(name), each) for each in part.instructions)
        for name, part in core.parts.items()
        if any(each.pattern.op in _COMPUTING for each in part.instructions)
    }
    hints = Hints(
        units=units,
        program_counter="sequencer.pc",
        squares_beat_sums=core.datapath.lowering.squares_beat_sums,
        front=front,
        moduli=dict(_moduli(core)),
    )
    return _files(hints)


def serial_hint_files() -> dict[str, str]:
    """The one unit works in place, so it is no black box with operands and a result."""
    return _files(Hints(units={}, program_counter="sequencer.pc", word_guards="storage.written"))


def _files(hints: Hints) -> dict[str, str]:
    return {HINTS_FILE: hints.model_dump_json(indent=2) + "\n"}


def _moduli(core: StaticCore) -> Iterator[tuple[str, ModulusHint]]:
    design = core.design
    if not isinstance(design, SharedDesign):
        return
    setup_cycles = max(part.setup_cycles for part in core.parts.values())
    for member in (each for each in design.members if each.design):
        held = dict(zip(("prime", "order"), (field.size for field in member.moduli), strict=False))
        held["size"] = design.sizes.index(member.bits)
        hint = ModulusHint(
            bits=member.bits, held=held, pulsed="prime_is_new", setup_cycles=setup_cycles
        )
        yield from ((modulus.domain, hint) for modulus in member.moduli.values())


def _describe(core: StaticCore, unit: Unit, instruction: Instruction) -> InstructionHint:
    operands = {}
    for name in instruction.pattern.operands:
        window = instruction.window(name)
        operands[name] = OperandHint(
            port=window.port,
            strobe=f"load_{window.port}" if unit.port(window.port).strobed else None,
            earliest=window.earliest,
            latest=window.latest,
        )
    domain = core.datapath.lowering.domains.get(instruction.domain or "")
    divides = instruction.pattern.op == DIVIDE.name  # of two words, so their scales cancel
    return InstructionHint(
        strobe=None if unit.combinational else f"start_{instruction.name}",
        computes="a*(1/b)" if divides else instruction.computes,
        operands=operands,
        latency=instruction.latency,
        domain=instruction.domain if domain else None,
        scale=domain.representation.scale.value if domain and not divides else 1,
        interval=instruction.interval if isinstance(core.design, SharedDesign) else 0,
    )
