"""The low-power prime-field genus-2 core, and the variants that its paper compares."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING

from curvesmith.api.cores import CoreFolder
from curvesmith.api.power import power
from curvesmith.studies.papers.beside import AREA, CYCLES, TIME
from curvesmith.studies.papers.figures import Figure, Measurement, Values
from curvesmith.studies.papers.measuring import cycles, energy, gates, on_core
from curvesmith.studies.papers.rows import Headline, Origin, Paper, Row

if TYPE_CHECKING:
    from curvesmith.measure.power import PowerReport

PRESET, TUNED = "hecc81-lowpower", "hecc81-lowpower-tuned"
_SCALAR_BITS, _POWER_BITS = 81, 4
_PAPERS_SCALAR: dict[str, object] = {"algorithm.scalar_bits": _SCALAR_BITS}
_CYCLES, _GATES = 502_800, 21_937

_TWO_ADDERS: dict[str, object] = {"units.montadd.adders": 2}
_NO_INVERSE = _TWO_ADDERS | {"units.montadd.inverse": False}
_THREE_PHASE: dict[str, object] = {"units.montadd.three_phase": True}
_INVERTER: dict[str, object] = {"units.montinv.count": 1, "units.montinv.three_phase": True}
VARIANTS: dict[str, dict[str, object]] = {
    "original": _TWO_ADDERS | _THREE_PHASE,
    "change 1": _NO_INVERSE | _INVERTER | {"units.montadd.isolation": False},
    "change 2": _THREE_PHASE,
    "the preset": {},
    "separate": _NO_INVERSE,
    "combined": {"units.montmul.combined": True, "units.montadd.count": 0},
    "no isolation": {"units.montadd.isolation": False},
    "no clock gating": {"asic.clock_gating": False},
}

# Gate equivalents, cycles, µW and µJ. The changes' cycles are their energy over their power.
_FIGURES = ("area", "cycles", "power", "energy")
_PUBLISHED = {
    "original": (22_296, 502_800, 13.46, 6.77),
    "change 1": (23_406, 502_700, 13.17, 6.62),
    "change 2": (21_937, 513_300, 12.76, 6.55),
    "separate": (19_739, 2_037_000, 11.53, 23.5),
    "combined": (17_552, 2_037_000, 13.49, 27.5),
}
_UNITS = {"multiplier": "montmul0", "adder": "montadd0"}
_UNIT_POWER = {"separate": (10, 0.15), "original": (8.48, 1.76)}  # µW: multiplier, adder
# The parts of a doubling or an addition. The middle three are the compiler's phases of an inverse.
_PARTS = {
    "before": "before the inverse",
    "unscaling": "conversion",
    "inversion": "calculation",
    "halving": "halving",
    "after": "after the inverse",
}
# By part: its cycles in the original, and its µW in each variant.
_PART_CYCLES = {"doubling": (1248, 86, 408, 64, 1328), "addition": (974, 86, 408, 64, 1508)}
_PART_POWER = {
    ("original", "doubling"): (12.54, 9.92, 16.71, 26.22, 12.67),
    ("original", "addition"): (12.61, 10.06, 17.40, 26.97, 12.78),
    ("change 1", "doubling"): (12.67, 9.95, 15.08, 20.11, 12.65),
    ("change 2", "doubling"): (12.44, 9.93, 13.92, 17.52, 12.48),
}

_PRESET = "A scalar multiplication on the preset"
_TABLE_1 = "Table 1: combined over separate units, inverting by exponentiation"
_TABLE_2 = "Table 2: the Montgomery inverse over exponentiation"
_TABLE_4 = "Table 4: the parts of a turn of the loop, in the original"
_TABLE_5 = "Table 5: the two changes"
_LEVEL = "How level the power is: a doubling's highest part over the average"
_TECHNIQUES = "What our inverse, isolation and clock gating save"
_RATIOS = (
    (_TABLE_1, "combined", "separate"),
    (_TABLE_2, "original", "separate"),
    (_TABLE_5, "change 1", "original"),
    (_TABLE_5, "change 2", "original"),
    (_TECHNIQUES, "change 2", "the preset"),
    (_TECHNIQUES, "no isolation", "the preset"),
    (_TECHNIQUES, "no clock gating", "the preset"),
)

_LIBRARY = "Ours is from another 130 nm library, with no wires."
_OF_THE_ORIGINAL = (
    "The paper's is for its original design. It prints none for change 2, which takes about 2% "
    "more cycles."
)
_SHORT_RUN = (
    f"Our area and power are of cores for {_POWER_BITS}-bit scalars, since all turns of the loop "
    f"are alike. Our energy is that power times the time for an {_SCALAR_BITS}-bit scalar. A "
    "derived figure is the quotient of two that the paper prints."
)
_OVER_THE_AVERAGE = "The paper's is the quotient of two powers that it prints."


def preset() -> Iterator[Row]:
    yield from _beside_the_paper(_PRESET, PRESET, most_cycles=_CYCLES)
    short, full = gates(PRESET, _PAPERS_SCALAR), gates(PRESET)
    yield Row(
        _PRESET, "The same with the divisor, the parameters and the bus", None, short["top_ge"]
    )
    yield Row(_PRESET, "Cycles, full-length scalar", None, cycles(PRESET))
    yield Row(_PRESET, "Gate equivalents, full-length scalar", None, full["ge"])
    caveat = f"The paper's is for its original design. {_LIBRARY}"
    what, origin = "Clock before layout, MHz", Origin.BORROWED
    yield Row(_PRESET, what, 34.8, short["mhz"], origin=origin, at_least=True, caveat=caveat)
    *_, microwatts, microjoules = _PUBLISHED["change 2"]
    ours, caveat = _turns("the preset")["power"], f"{_LIBRARY} {_SHORT_RUN}"
    used = (ours * cycles(PRESET, _PAPERS_SCALAR) / 1e6).rounded(2)
    yield Row(_PRESET, "Power at 1 MHz, µW", microwatts, ours, caveat=caveat)
    yield Row(_PRESET, "Energy, µJ", microjoules, used, caveat=caveat)


def tuned_core(table: str) -> Iterator[Row]:
    yield from _beside_the_paper(table, TUNED, most_cycles=_CYCLES // 2)
    loaded = _PAPERS_SCALAR | {"constants": "loaded"}
    count, used = cycles(TUNED, loaded), gates(TUNED, loaded)["ge"]
    yield Row(table, "With a loaded prime, cycles", None, count, target=_CYCLES // 2)
    yield Row(table, "With a loaded prime, gate equivalents", _GATES, used, target=_GATES)

    def with_glitches(design: str, settings: dict[str, object]) -> Figure:
        short = settings | {"algorithm.scalar_bits": _POWER_BITS}
        return _estimate(design, short, glitches=True)["power"] * cycles(design, settings)

    caveat = f"With glitches, the power is that of a core for {_POWER_BITS}-bit scalars."
    for prime, settings in (("wired", _PAPERS_SCALAR), ("loaded", loaded)):
        what = f"Energy with a {prime} prime, over that of `{PRESET}`"
        ratio = energy(TUNED, settings) / energy(PRESET, _PAPERS_SCALAR)
        yield Row(table, f"{what}, without glitches", None, ratio.rounded(3), target=0.5)
        ratio = with_glitches(TUNED, settings) / with_glitches(PRESET, _PAPERS_SCALAR)
        yield Row(table, f"{what}, with glitches", None, ratio.rounded(3), caveat=caveat)


def _beside_the_paper(table: str, design: str, most_cycles: int) -> Iterator[Row]:
    count = cycles(design, _PAPERS_SCALAR)
    for column, what, theirs, ours, target in (
        (CYCLES, "cycles", _CYCLES, count, most_cycles),
        (TIME, "ms at 1 MHz", _CYCLES / 1000, (count / 1000).rounded(1), None),
    ):
        yield Row(
            table,
            f"`{design}`, {_SCALAR_BITS}-bit scalar, {what}",
            theirs,
            ours,
            origin=Origin.BORROWED,
            target=target,
            caveat=_OF_THE_ORIGINAL,
            headline=Headline(design, column),
        )
    what, used = f"`{design}`, gate equivalents", gates(design, _PAPERS_SCALAR)["ge"]
    yield Row(table, what, _GATES, used, target=_GATES, headline=Headline(design, AREA))


def ratios() -> Iterator[Row]:
    for table, above, below in _RATIOS:
        for i, figure in enumerate(_FIGURES):
            ours = (_figures(above)[i] / _figures(below)[i]).rounded(3)
            published = below in _PUBLISHED
            theirs = round(_PUBLISHED[above][i] / _PUBLISHED[below][i], 3) if published else None
            what = f"{above.capitalize()} over {below}: {figure}"
            yield Row(table, what, theirs, ours, origin=Origin.DERIVED, caveat=_SHORT_RUN)


def unit_shares() -> Iterator[Row]:
    for variant, published in _UNIT_POWER.items():
        for (name, unit), microwatts in zip(_UNITS.items(), published, strict=True):
            theirs = round(microwatts / _PUBLISHED[variant][2], 3)
            what = f"{variant.capitalize()}: the {name}'s share of the power"
            ours = _turns(variant)[f"share of {unit}"]
            yield Row(_TABLE_2, what, theirs, ours, origin=Origin.DERIVED, caveat=_OVER_THE_AVERAGE)


def parts_of_a_turn() -> Iterator[Row]:
    for (variant, step), powers in _PART_POWER.items():
        ours, is_original = _turns(variant), variant == "original"
        table = _TABLE_4 if is_original else _TABLE_5
        for part, count, microwatts in zip(_PARTS, _PART_CYCLES[step], powers, strict=True):
            what = f"{step if is_original else f'{variant}: {step}'}, {_PARTS[part]}".capitalize()
            if is_original:
                yield Row(table, f"{what}, cycles", count, ours[f"{step} {part} cycles"])
            yield Row(table, f"{what}, µW", microwatts, ours[f"{step} {part}"], caveat=_LIBRARY)


def levelness() -> Iterator[Row]:
    for variant in ("original", "change 1", "change 2", "the preset"):
        powers = _PART_POWER.get((variant, "doubling"))
        theirs = round(max(powers) / _PUBLISHED[variant][2], 2) if powers else None
        what, caveat = variant.capitalize(), _OVER_THE_AVERAGE if powers else ""
        ours = _turns(variant)["highest"]
        yield Row(_LEVEL, what, theirs, ours, origin=Origin.DERIVED, caveat=caveat)
        ours = _turns(variant, glitches=False)["highest"]
        yield Row(_LEVEL, f"{what}, without glitches", None, ours)


def _sized(variant: str, bits: int) -> dict[str, object]:
    return VARIANTS[variant] | {"algorithm.scalar_bits": bits}


def _figures(variant: str) -> tuple[Figure, ...]:
    def compiled(core: CoreFolder) -> Values:
        return {"cycles": core.manifest.default_operation.cycles or 0}

    count = on_core("microcode", PRESET, _sized(variant, _SCALAR_BITS), compiled)["cycles"]
    microwatts = _turns(variant)["power"]
    return gates(PRESET, _sized(variant, _POWER_BITS))["ge"], count, microwatts, microwatts * count


def _turns(variant: str, *, glitches: bool = True) -> Measurement:
    return _estimate(PRESET, _sized(variant, _POWER_BITS), glitches=glitches)


def _estimate(design: str, settings: dict[str, object], *, glitches: bool) -> Measurement:
    """The power in the main loop: its average, and that of each part."""

    def run(core: CoreFolder) -> Values:
        report = power(core.path, glitches=glitches)
        parts = _split_into_parts(report)
        average = fmean(each for turns in parts.values() for turn in turns for each in turn)
        values = {"power": round(average, 2)}
        for name, turns in parts.items():
            values |= {name: round(fmean(map(fmean, turns)), 2), f"{name} cycles": len(turns[0])}
        highest = max(values[name] for name in parts if name.startswith("doubling"))
        for unit in report.units.keys() & _UNITS.values():
            values[f"share of {unit}"] = round(report.units[unit] / report.average_uw, 3)
        return dict(sorted(values.items())) | {"highest": round(highest / average, 2)}

    kind = "power:glitches" if glitches else "power"
    return on_core(kind, design, settings, run, needs_synthesis=True)


def _split_into_parts(report: PowerReport) -> dict[str, list[list[float]]]:
    """Return the µW of each cycle of each turn, by a name such as "doubling before"."""
    labelled = zip(
        (report.phases[i].name for i in report.trace_phases), report.trace_uw, strict=True
    )
    parts: dict[str, list[list[float]]] = defaultdict(list)
    step = ""
    for phase, stretch in groupby(labelled, lambda cycle: cycle[0]):
        if phase in _PART_CYCLES:
            step, part = phase, "after" if phase == step else "before"
        elif phase in _PARTS:
            part = phase
        else:
            continue
        parts[f"{step} {part}"].append([float(microwatts) for _, microwatts in stretch])
    return parts


PAPER = Paper(
    number=4,
    authors="Ahmadi, Afzali-Kusha, Pedram and Mosaffa",
    title="Flexible Prime-Field Genus 2 Hyperelliptic Curve Cryptography Processor with Low Power "
    "Consumption and Uniform Power Draw",
    summary="Power and energy are estimates at 1 MHz, with glitches unless a row says otherwise.",
    tables=(preset, levelness, ratios, unit_shares, parts_of_a_turn),
)
