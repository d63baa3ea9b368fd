"""The superscalar coprocessor: three cryptosystems on one to four MALUs."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.api.cores import CoreFolder
from curvesmith.design import Core, compile_design
from curvesmith.design.backends.dynamic import compile_core
from curvesmith.folder.manifest import DEFAULT_OPERATION
from curvesmith.folder.vectors import expect, full_length_scalars
from curvesmith.measure.cycles import SEED
from curvesmith.simulate import HardwareError
from curvesmith.simulate.checks import judge
from curvesmith.simulate.hosts import open_host
from curvesmith.studies.papers.beside import CYCLES, beside_slices, block_rams, routed_time
from curvesmith.studies.papers.figures import Measurement, Values
from curvesmith.studies.papers.measuring import ONE_RECIPE, area, cycles, on_core
from curvesmith.studies.papers.rows import Headline, Paper, Plot, Point, Row
from curvesmith.support.cache import cached_json

SCALAR_BITS = 160
GENUS_2, ELLIPTIC, EXTENSION = "Genus 2", "Elliptic, 163", "Elliptic, (2^83)^2"
PRESETS = {
    GENUS_2: "hecc83-superscalar",
    ELLIPTIC: "ecc163-superscalar",
    EXTENSION: "ecc83x2-superscalar",
}
PROGRAMMABLE = "superscalar-programmable"

# By operation, cryptosystem and count of 83-bit units.
_CYCLES = {
    "a*(b+d)+c": {
        GENUS_2: {1: 98_856, 2: 54_909, 3: 42_029, 4: 39_115},
        ELLIPTIC: {2: 48_849, 4: 27_981},
        EXTENSION: {1: 98_688, 2: 61_941, 3: 49_849, 4: 43_594},
    },
    "a*b+c": {
        GENUS_2: {1: 105_237, 2: 58_917, 3: 45_606, 4: 39_247},
        ELLIPTIC: {2: 50_112, 4: 30_396},
        EXTENSION: {1: 108_603, 2: 66_193, 3: 56_267, 4: 56_437},
    },
}
SLICES = {1: 2446, 2: 4749, 3: 6586, 4: 8450}
_WITH_SLICES = {GENUS_2: (1, 2, 3), ELLIPTIC: (2, 4), EXTENSION: ()}  # the rows of its Table 3
# On four units: the paper's µs, and how we derived them if it prints none.
MICROSECONDS = {
    GENUS_2: (391, "It prints none for four units, so this is its cycles at its 100 MHz."),
    ELLIPTIC: (280, ""),
}
SHORTER = f"Our scalars are full length, and the paper's cycles fit {SCALAR_BITS} bits."
_AS_WRITTEN = "The instructions come in the formulas' own order, and only the window reorders them."
_FIGURE_6 = "Figure 6: cycles against the window, on four units"
_FIGURE_7 = "Figure 7: where the cycles go"
_WINDOWS = (1, 2, 4, 6, 8, 16)
# System type, units and digit.
_SYSTEMS = (
    *((system, 1, 12) for system in ("I", "II", "III", "IV")),
    *(("III", 1, digit) for digit in (3, 2, 1)),
)
(_ONE_SCALAR,) = full_length_scalars(SCALAR_BITS, 1, SEED)


def presets() -> Iterator[Row]:
    table = "Table 3: time, on four units"
    for name, (microseconds, how) in MICROSECONDS.items():
        preset, paper = PRESETS[name], papers_cycles(name)
        what, headline = f"`{preset}`, cycles", Headline(preset, CYCLES)
        yield Row(table, what, paper, cycles(preset), caveat=SHORTER, headline=headline)
        yield from routed_time(table, preset, microseconds, derived_from=how)


def papers_cycles(name: str) -> int:
    """Return those of the paper's fastest machine."""
    return _CYCLES["a*(b+d)+c"][name][4]


def table_2() -> Iterator[Row]:
    caveat = f"The mean of 100 scalars of {SCALAR_BITS} bits, with the check of the input."
    for operation, systems in _CYCLES.items():
        table = f"Table 2: cycles with {_spelled(operation)}"
        for name, counts in systems.items():
            for units, paper in counts.items():
                ours = cycles(PRESETS[name], _settings(units, {"units.malu.operation": operation}))
                yield Row(table, _size(name, units), paper, ours, target=paper, caveat=caveat)


def printed_formulas() -> Iterator[Row]:
    table = "The machine alone: Table 2's cycles with A(B+D)+C, on the papers' formulas"
    printed = {
        ELLIPTIC: (
            "jacobian-naf",
            "The paper prints only the doubling. The addition is ours.",
        ),
        GENUS_2: (
            "lange-naf",
            "The paper prints no genus-2 formula. This is the addition of 44 products that Batina "
            "and others print, and our doubling.",
        ),
    }
    for name, (method, caveat) in printed.items():
        counts = _CYCLES["a*(b+d)+c"][name]
        for units in (min(counts), max(counts)):
            settings = _settings(units, {"algorithm.method": method, "dynamic.order": "written"})
            what, ours = f"{_size(name, units)}, `{method}`", cycles(PRESETS[name], settings)
            yield Row(table, what, counts[units], ours, caveat=f"{caveat} {_AS_WRITTEN}")


def table_3() -> Iterator[Row]:
    table = "Table 3: area"
    for name, counts in _CYCLES["a*(b+d)+c"].items():
        for units in counts:
            settings = None if units == 4 else {"units.malu.count": units}
            used = area(PRESETS[name], "xc2v", settings, every_recipe=False)
            what, borrowed = _size(name, units), units not in _WITH_SLICES[name]
            preset = PRESETS[name] if units == 4 and name in MICROSECONDS else None
            yield from beside_slices(
                table, what, used, SLICES[units], is_target=True, borrowed=borrowed, preset=preset
            )
            yield block_rams(table, what, used, preset=preset)


def programmable_area() -> Iterator[Row]:
    table, what = "Table 3: area", f"`{PROGRAMMABLE}`, 4 units"
    used = area(PROGRAMMABLE, "xc2v", every_recipe=False)
    yield from beside_slices(table, what, used, SLICES[4], borrowed=True)
    yield block_rams(table, what, used)


def figure_5() -> Iterator[Row]:
    table = "Figure 5: system types, genus 2 on one unit"
    caveat = (
        "One scalar, from compiled firmware on the ARM. We count as input and output every cycle "
        "that the system takes more than the same core does when it runs from its own microcode."
    )
    for system, units, digit in _SYSTEMS:
        settings = _settings(units, {"dynamic.system": system, "units.malu.digit": digit})
        run = on_core("arm", PROGRAMMABLE, settings, _on_the_arm)
        what, paper = f"Type {system}, digit {digit}", 97 if system in ("I", "II") else None
        yield Row(table, f"{what}, cycles", None, run["cycles"], caveat=caveat)
        yield Row(table, f"{what}, input and output in %", paper, run["overhead"], caveat=caveat)


def figure_6() -> Iterator[Row]:
    caveat = "One scalar, on the cycle-exact model."
    for name in (GENUS_2, ELLIPTIC):
        for order in ("written", "scheduled"):
            for window in _WINDOWS:
                settings = _settings(4, {"dynamic.window": window, "dynamic.order": order})
                ours = _modelled(PRESETS[name], settings)["cycles"]
                what, point = (
                    f"{name}, as {order}, window {window}",
                    Point(name, f"As {order}", window),
                )
                yield Row(_FIGURE_6, what, None, ours, caveat=caveat, point=point)
        ours = on_core("model", PRESETS[name], _settings(4, {"issue": "static"}), _static)["cycles"]
        point = Point(name, "Static issue", None)
        yield Row(_FIGURE_6, f"{name}, static issue", None, ours, caveat=caveat, point=point)


def figure_7() -> Iterator[Row]:
    caveat = (
        "One scalar, on the cycle-exact model. A cycle is the datapath's if any unit multiplies in "
        "it, and else the memory's if any RAM is read or written. The rest are the decoder's."
    )
    for operation, systems in _CYCLES.items():
        for name in (GENUS_2, ELLIPTIC):
            for units in systems[name]:
                settings = _settings(units, {"units.malu.operation": operation})
                run, spelled = _modelled(PRESETS[name], settings), _spelled(operation)
                for part in ("datapath", "memory"):
                    what = f"{_size(name, units)}, {spelled}, {part}, %"
                    point = Point(part.title(), f"{name}, {spelled}", units)
                    yield Row(_FIGURE_7, what, None, run[part], caveat=caveat, point=point)


def _settings(units: int, others: dict[str, object]) -> dict[str, object]:
    return {"algorithm.scalar_bits": SCALAR_BITS, "units.malu.count": units, **others}


def _size(name: str, units: int) -> str:
    return f"{name}, {units} unit{'s' * (units > 1)}"


def _spelled(operation: str) -> str:
    return operation.replace("*", "").upper()


def _modelled(preset: str, settings: dict[str, object]) -> Measurement:
    return on_core("model", preset, settings, _dynamic)


def _dynamic(folder: CoreFolder) -> Values:
    core = compile_core(folder.design)
    run = core.model(DEFAULT_OPERATION, _ONE_SCALAR, _generator(core))
    spent = {"datapath": run.datapath_cycles, "memory": run.memory_cycles}
    shares = {part: round(100 * count / run.cycles, 1) for part, count in spent.items()}
    return {"cycles": run.cycles, **shares}


def _static(folder: CoreFolder) -> Values:
    core = compile_design(folder.design)
    return {"cycles": core.model(DEFAULT_OPERATION, _ONE_SCALAR, _generator(core)).cycles}


def _generator(core: Core) -> dict[str, int]:
    curve = core.design.curve
    return dict(zip(curve.coordinates, curve.generator, strict=True))


def _on_the_arm(core: CoreFolder) -> Values:
    def measure(_: object) -> int | None:
        case = expect(core.curve, core.manifest, _ONE_SCALAR, core.curve.generator)
        outcome = open_host(core.path, "arm").multiply(case.scalar, case.element)
        if failure := judge(core.manifest, case, outcome):
            raise HardwareError(f"{core.manifest.top} is wrong: {failure}")
        return outcome.cycles

    whole = int(cached_json("arm-cycles", [core.digest()], measure))
    return {"cycles": whole, "overhead": round(100 * (1 - _dynamic(core)["cycles"] / whole), 1)}


PAPER = Paper(
    number=2,
    authors="Sakiyama, Batina, Preneel and Verbauwhede",
    title="Superscalar Coprocessor for High-Speed Curve-Based Cryptography",
    summary=f"Areas are for `xc2v`. {ONE_RECIPE}",
    tables=(
        presets,
        table_3,
        programmable_area,
        table_2,
        printed_formulas,
        figure_5,
        figure_6,
        figure_7,
    ),
    plots={
        _FIGURE_6: Plot("window", "instructions in the window", "cycles"),
        _FIGURE_7: Plot("shares", "83-bit units", "% of all cycles"),
    },
)
