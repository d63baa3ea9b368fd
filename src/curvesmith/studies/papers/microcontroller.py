"""Genus 2 on an 8051, in software alone and beside a bit-serial coprocessor."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from curvesmith.algebra import Curve
from curvesmith.api.cores import CoreFolder, Settings
from curvesmith.compiler.flow import Flow
from curvesmith.compiler.host import compile_firmware
from curvesmith.compiler.lowering import Lowering
from curvesmith.compiler.representation import Representation
from curvesmith.compiler.simplify import simplify
from curvesmith.compiler.trace import trace
from curvesmith.design import Design
from curvesmith.design.backends.host import compile_core
from curvesmith.emit import render_folder, write_folder
from curvesmith.folder.manifest import DEFAULT_OPERATION
from curvesmith.folder.vectors import full_length_scalars
from curvesmith.formulas.inversion import itoh_tsujii
from curvesmith.measure.cycles import SEED, checked_cycles
from curvesmith.simulate import HardwareError
from curvesmith.simulate.mcs51 import System
from curvesmith.studies.papers.beside import AREA, TIME, block_rams
from curvesmith.studies.papers.figures import Figure, Measurement, Values
from curvesmith.studies.papers.measuring import area, on_core
from curvesmith.studies.papers.rows import Headline, Origin, Paper, Row

PRESET, TUNED = "hecc83-8051", "hecc83-8051-tuned"
_OSCILLATOR_HZ = 12e6
SAMPLES = 20
_IN_SOFTWARE = ("c", "assembly")

_TABLE_4 = "Table 4: a field operation"
_TABLE_5 = "Table 5: a scalar multiplication"
_PAPERS_BITS, _FULL_BITS = 83, 165
_MOST_TUNED_SECONDS = 0.622


class _Cost(NamedTuple):
    """What the paper gives for one program."""

    time: float | None = None  # clocks in Table 4, and seconds in Table 5
    xram: int | None = None
    rom: int | None = None
    lut: int | None = None  # its total, less the CPU's 3,300


# Each takes the way to invert, and then three values, traced or plain.
_FORMULAS: dict[str, Callable[..., Any]] = {
    "a": lambda invert, a, b, c: a,
    "a + b": lambda invert, a, b, c: a + b,
    "a * b": lambda invert, a, b, c: a * b,
    "1 / a": lambda invert, a, b, c: invert(a),
    "a * b + c": lambda invert, a, b, c: a * b + c,
}
# By operation and datapath.
_OPERATIONS = {
    ("a + b", "c"): _Cost(38_000, 54, 608),
    ("a * b", "c"): _Cost(650_000, 122, 2065),
    ("a * b", "assembly"): _Cost(),
    ("1 / a", "c"): _Cost(467_200_000, 160, 2383),
    ("a + b", "multiply-add"): _Cost(28_200, 53, 934),
    ("a * b", "multiply-add"): _Cost(28_200, 53, 934),
    ("1 / a", "multiply-add"): _Cost(788_500, 75, 1835),
    ("a * b + c", "multiply-add"): _Cost(30_500, 44, 942),
    ("a * b + c", "operand-ram"): _Cost(),
}
# By datapath and inversion.
_PRESETS_ROW = ("multiply-add", "itoh-tsujii")
_MULTIPLICATIONS = {
    ("c", "euclid"): _Cost(191.7, 820, 11_754),
    ("assembly", "euclid"): _Cost(64.9, 820, 12_284),
    ("multiplier", "euclid"): _Cost(52, 820, 11_754, 300),
    ("multiplier", "itoh-tsujii"): _Cost(4.1518, 927, 12_789, 300),
    _PRESETS_ROW: _Cost(2.488, 936, 11_524, 481),
}

_MEAN = (
    f"The mean of {SAMPLES} scalars, with the input checks and the conversion. The paper does "
    f"not give its scalar's length; its timings fit {_PAPERS_BITS} bits at most."
)
_LUTS = "On `xc2v`, with LUT RAM counted. We subtract the CPU's 3,300 LUTs from the paper's total."


def operations() -> Iterator[Row]:
    caveat = (
        "From operands in memory to the result in memory. The sizes are those of a whole program "
        "that does this one operation, with the mailbox and the datapath's whole library."
    )
    for (operation, datapath), paper in _OPERATIONS.items():
        what, alone = f"`{operation}` on `{datapath}`", _alone(operation, datapath)
        yield Row(_TABLE_4, f"{what}, clocks", paper.time, alone["clocks"], caveat=caveat)
        yield from _memory(_TABLE_4, what, alone, paper)


def multiplications() -> Iterator[Row]:
    for (datapath, inversion), paper in _MULTIPLICATIONS.items():
        if (datapath, inversion) == _PRESETS_ROW:
            yield from _whole_system(_TABLE_5, f"`{PRESET}`", PRESET, None, paper)
        else:
            settings = {"host.datapath": datapath, "host.inversion": inversion}
            what = f"`{datapath}` with `{inversion}`"
            yield from _whole_system(_TABLE_5, what, PRESET, settings, paper)


def printed_formula() -> Iterator[Row]:
    table, what = "The machine alone: the preset on the paper's addition", "`lange-naf`"
    settings, paper = {"algorithm.method": "lange-naf"}, _MULTIPLICATIONS[_PRESETS_ROW]
    ours = _seconds(PRESET, settings, _PAPERS_BITS)
    caveat = "The paper does not print its doubling, which takes 31 products. Ours takes 25."
    yield Row(table, f"{what}, {_PAPERS_BITS} bits, s", paper.time, ours, caveat=caveat)
    yield from _memory(table, what, _firmware(PRESET, settings), paper)


def tuned_system(table: str) -> Iterator[Row]:
    paper = _MULTIPLICATIONS[_PRESETS_ROW]
    return _whole_system(table, f"`{TUNED}`", TUNED, None, paper, _MOST_TUNED_SECONDS)


def _whole_system(
    table: str,
    what: str,
    design: str,
    settings: Settings,
    paper: _Cost,
    most_at_full_length: float | None = None,
) -> Iterator[Row]:
    """Every row must beat the paper's time, and a preset its memory and area too."""
    is_preset = not settings
    short, full = (_seconds(design, settings, bits) for bits in (_PAPERS_BITS, _FULL_BITS))
    yield Row(
        table,
        f"{what}, {_PAPERS_BITS} bits, s",
        paper.time,
        short,
        target=paper.time,
        caveat=_MEAN,
        headline=Headline(design, TIME) if is_preset else None,
    )
    yield Row(table, f"{what}, {_FULL_BITS} bits, s", None, full, target=most_at_full_length)
    yield from _memory(table, what, _firmware(design, settings), paper, is_target=is_preset)
    if paper.lut:
        used = area(design, "xc2v", settings)
        yield Row(
            table,
            f"{what}, LUTs",
            paper.lut,
            used.lut,
            origin=Origin.DERIVED,
            target=paper.lut if is_preset else None,
            caveat=_LUTS,
            headline=Headline(design, AREA) if is_preset else None,
        )
        if is_preset:
            yield replace(block_rams(table, what, used, preset=design), target=0)


def _seconds(design: str, settings: Settings, bits: int) -> Figure:
    """The mean time for scalars of this length, with every answer checked."""

    def run(core: CoreFolder) -> Values:
        scalars = full_length_scalars(bits, SAMPLES, SEED)
        clocks = fmean(checked_cycles(System(core.path), core.curve, scalars))
        return {"seconds": round(clocks / _OSCILLATOR_HZ, 3)}

    return on_core(f"seconds:{bits}", design, settings, run)["seconds"]


def _firmware(design: str, settings: Settings) -> Measurement:
    return on_core("memory", design, settings, lambda core: _bytes(System(core.path)))


def _bytes(system: System) -> dict[str, float]:
    return {"XRAM": system.image.xram_bytes, "ROM": system.image.rom_bytes}


def _memory(
    table: str, what: str, used: Measurement, paper: _Cost, *, is_target: bool = False
) -> Iterator[Row]:
    for name, theirs in (("XRAM", paper.xram), ("ROM", paper.rom)):
        target = theirs if is_target else None
        yield Row(table, f"{what}, bytes of {name}", theirs, used[name], target=target)


def _alone(operation: str, datapath: str) -> Measurement:
    """One field operation's clocks, beyond those of a program that does none, and its sizes."""
    inversion = "euclid" if operation == "1 / a" and datapath in _IN_SOFTWARE else "itoh-tsujii"

    def run(core: CoreFolder) -> Values:
        clocks, system = _run_alone(operation, datapath, core.design)
        return {"clocks": clocks - _run_alone("a", datapath, core.design)[0], **_bytes(system)}

    settings = {"host.datapath": datapath, "host.inversion": inversion}
    return on_core(f"alone:{operation.replace(' ', '')}", PRESET, settings, run)


def _run_alone(operation: str, datapath: str, design: Design) -> tuple[int, System]:
    """Return the clocks of firmware whose formula is one field operation, on the generator."""
    in_hardware, compute = datapath not in _IN_SOFTWARE, _FORMULAS[operation]

    def formula(flow: Flow, curve: Curve) -> None:
        a, b, c, d = map(flow.input, curve.coordinates)
        results = (compute(flow.invert, a, b, c), b, c, d)
        for slot, value in zip(curve.coordinates, results, strict=True):
            flow.output(slot, value)

    curve, core = design.curve, compile_core(design)
    lowering = Lowering(Representation(curve.field.one), itoh_tsujii if in_hardware else None)
    program = trace({DEFAULT_OPERATION: formula}, curve, design.scalar_bits, lowering)
    simplify(program)
    core = replace(core, firmware=compile_firmware(program, core.platform.datapath))
    with tempfile.TemporaryDirectory() as scratch:
        write_folder(render_folder(core), Path(scratch) / "core")
        system = System(Path(scratch) / "core")

    outcome = system.multiply(0, curve.generator)
    wanted = compute(lambda a: a.inverse(), *map(curve.field, curve.generator[:3]))
    if not outcome.element or outcome.element[0] != wanted.value:
        raise HardwareError(f"{PRESET} is wrong: {operation} on {datapath}")
    assert outcome.cycles is not None
    return outcome.cycles, system


PAPER = Paper(
    number=1,
    authors="Batina, Hwang, Hodjat, Preneel and Verbauwhede",
    title="Hardware/Software Co-design for Hyperelliptic Curve Cryptography (HECC) on the 8051 µP",
    summary=f"`{PRESET}` is `multiply-add` with `itoh-tsujii`. Times are at 12 MHz, with sdcc 4.2.",
    tables=(multiplications, printed_formula, operations),
)
