"""The Edwards and Hessian cores, on normal-basis single and hybrid-double multipliers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from curvesmith.algebra.normal_basis import normal_basis
from curvesmith.api.cores import CoreFolder, locate_core
from curvesmith.catalog import load_curve
from curvesmith.hardware.normal_basis import DigitLevel
from curvesmith.simulate import Rtl
from curvesmith.studies.papers.beside import CYCLES, beside_slices, block_rams, routed_time
from curvesmith.studies.papers.figures import Figure, Values
from curvesmith.studies.papers.measuring import (
    ONE_RECIPE,
    area,
    cycles,
    on_core,
    part_area,
    part_rtl,
)
from curvesmith.studies.papers.rows import Headline, Origin, Paper, Plot, Point, Row
from curvesmith.support.rounding import ceil_div

DIGITS = {163: (11, 21, 33), 233: (13, 26)}  # the paper's; its areas and times are for the last

_FIGURE_5 = "Figure 5: area times cycles against digit size, m = 163"
_TABLE_1 = "Table 1: each multiplier alone, m = 163"
_TABLE_2 = "Table 2: cycles of a ladder step"
_TABLE_3 = "Table 3: the presets"
_BASELINE = "Section 5: against two single multipliers, m = 163, d = 33"
_BASELINE_MICROSECONDS = {"edwards": 23.3, "hessian": 20.8}
# The paper's slices and µs.
PUBLISHED = {
    ("edwards", 163): (27_778, 17.5),
    ("edwards", 233): (29_252, 36.3),
    ("hessian", 163): (15_992, 15.9),
    ("hessian", 233): (16_940, 33.1),
}
LADDER_CAVEAT = (
    "The paper counts only the ladder's m - 1 steps, for an m-bit field. We also count the checks "
    "and the recovery of the result."
)
_TABLE_1_DIGIT = 11
_TABLE_1_MODULES = {"PIPO": "pipo", "PISO": "gnb_piso", "SIPO": "gnb_sipo"}


@dataclass(frozen=True)
class Machine:
    """One of the paper's machines. Its step takes `depth` * M + `overhead` cycles."""

    form: str
    singles: int
    hybrids: int
    depth: int
    overhead: int
    has_hybrid_formulas: bool = False  # its method has the key `hybrid`

    @property
    def name(self) -> str:
        return f"{self.form.title()}, {self.singles} single and {self.hybrids or 'no'} hybrid"

    def preset(self, m: int) -> str:
        return f"{self.form}{m}-hybrid"

    def settings(self, digit: int) -> dict[str, object]:
        settings: dict[str, object] = {
            "units.pipo.count": self.singles,
            "units.pipo.digit": digit,
            "units.hybrid.count": self.hybrids,
            "units.hybrid.digit": digit,
            "units.pipo.pipelined": True,
            "units.hybrid.pipelined": True,
            "compiler.goal": "cycles",
        }
        if self.has_hybrid_formulas:
            settings["algorithm.hybrid"] = self.hybrids > 0
        return settings

    def published_step(self, m: int, digit: int) -> int:
        return self.depth * (ceil_div(m, digit) + 1) + self.overhead

    def published_ladder(self, m: int) -> int:
        return (m - 1) * self.published_step(m, DIGITS[m][-1])

    def compiled_cycles(self, m: int, digit: int, scalar_bits: int | None = None) -> int:
        bits = {"algorithm.scalar_bits": scalar_bits} if scalar_bits else {}
        core = locate_core(self.preset(m), self.settings(digit) | bits)
        total = core.manifest.default_operation.cycles
        assert total is not None
        return total

    def step(self, m: int, digit: int) -> int:
        """Return what the last bit of a full-length scalar adds."""
        bits = load_curve(f"{self.form}-b{m}").order.bit_length()
        return self.compiled_cycles(m, digit) - self.compiled_cycles(m, digit, bits - 1)


MACHINES = (
    Machine("edwards", singles=3, hybrids=2, depth=2, overhead=12, has_hybrid_formulas=True),
    Machine("edwards", singles=4, hybrids=0, depth=3, overhead=12, has_hybrid_formulas=True),
    Machine("hessian", singles=2, hybrids=1, depth=2, overhead=11),
    Machine("hessian", singles=3, hybrids=0, depth=3, overhead=9),
)


def presets() -> Iterator[Row]:
    for machine in (each for each in MACHINES if each.hybrids):
        for m in DIGITS:
            preset, ladder = machine.preset(m), machine.published_ladder(m)
            slices, microseconds = PUBLISHED[machine.form, m]
            what, used = f"`{preset}`", area(preset, "xc4v", every_recipe=False)
            # The larger cores are not routed: the smaller ones already fill an ECP5-85F.
            headline = preset if m == min(DIGITS) else None
            yield Row(
                _TABLE_3,
                f"{what}, cycles",
                ladder,
                cycles(preset),
                origin=Origin.DERIVED,
                target=ladder,
                caveat=LADDER_CAVEAT,
                headline=Headline(preset, CYCLES) if headline else None,
            )
            if headline:
                yield from routed_time(_TABLE_3, preset, microseconds)
            yield from beside_slices(_TABLE_3, what, used, slices, is_target=True, preset=headline)
            yield block_rams(_TABLE_3, what, used, preset=headline)


def steps() -> Iterator[Row]:
    caveat = (
        "The paper's formula for a step, at this digit size. Ours is from the microcode, and "
        "`pytest -m long tests/formulas/test_w_ladders.py` holds each machine's Verilog to it."
    )
    for machine in MACHINES:
        for m, digits in DIGITS.items():
            for digit in digits:
                paper, ours = machine.published_step(m, digit), _compiled(machine, m, digit, "step")
                what = f"{machine.name}, m = {m}, d = {digit}"
                yield Row(
                    _TABLE_2, what, paper, ours, origin=Origin.DERIVED, target=paper, caveat=caveat
                )


def baseline() -> Iterator[Row]:
    """The paper's 25% is over its authors' earlier machine, which has two single multipliers."""
    caveat = (
        "The paper's is a ratio of its times. Ours is one of cycles, from the microcode, since a "
        "core that does not route has no clock rate."
    )
    digit = DIGITS[163][-1]
    for machine in (each for each in MACHINES if each.hybrids):
        earlier = replace(machine, singles=2, hybrids=0)
        before, after = (_compiled(each, 163, digit, "cycles") for each in (earlier, machine))
        yield Row(_BASELINE, f"{earlier.name}, cycles", None, before)
        yield Row(_BASELINE, f"{machine.name}, cycles", None, after)
        paper = round(PUBLISHED[machine.form, 163][1] / _BASELINE_MICROSECONDS[machine.form], 2)
        what, ours = f"{machine.form.title()}, with hybrids over without", after / before
        yield Row(_BASELINE, what, paper, ours.rounded(2), origin=Origin.DERIVED, caveat=caveat)


def multipliers() -> Iterator[Row]:
    """Each row's cycles are those of a * b * c: two products one after the other, or one pass."""
    d = _TABLE_1_DIGIT
    for name, module in _TABLE_1_MODULES.items():
        for digit in (d, 2 * d):
            what = f"{name} at d = {digit} (a·b·c in {2 * ceil_div(163, digit)} cycles), LUTs"
            yield Row(_TABLE_1, what, None, _unit_luts(module, digit))
    what = f"Hybrid-double at d = {d} (a·b·c in {ceil_div(163, d) + 1} cycles), LUTs"
    yield Row(_TABLE_1, what, None, _unit_luts("hybrid", d))


def area_times_cycles() -> Iterator[Row]:
    for machine in MACHINES:
        for digit in DIGITS[163]:
            settings = machine.settings(digit)
            luts = area(machine.preset(163), "xc4v", settings, every_recipe=False).lut
            product = (luts * _compiled(machine, 163, digit, "cycles") / 1e6).rounded(1)
            what = f"{machine.name}, d = {digit}: LUTs times cycles, in millions"
            point = Point(machine.form.title(), machine.name.partition(", ")[2], digit)
            yield Row(_FIGURE_5, what, None, product, point=point)


def _compiled(machine: Machine, m: int, digit: int, value: str) -> Figure:
    def run(_: CoreFolder) -> Values:
        return {"step": machine.step(m, digit), "cycles": machine.compiled_cycles(m, digit)}

    return on_core("microcode", machine.preset(m), machine.settings(digit), run)[value]


def _unit_luts(module: str, digit: int) -> Figure:
    rtl = partial(_unit_rtl, module, digit)
    return part_area(f"{module} digit={digit}", rtl, "xc4v", every_recipe=False).lut


def _unit_rtl(module: str, digit: int) -> Rtl:
    shape = DigitLevel(normal_basis(load_curve("B-163").field), digit, lut_inputs=4)
    parameters = shape.parallel_parameters if module == "pipo" else shape.serial_parameters
    return part_rtl(module, **parameters)


PAPER = Paper(
    number=3,
    authors="Azarderakhsh and Reyhani-Masoleh",
    title="Parallel and High-Speed Computations of Elliptic Curve Cryptography Using "
    "Hybrid-Double Multipliers",
    summary=f"Areas are for `xc4v`, the paper's Virtex-4. {ONE_RECIPE}",
    tables=(presets, steps, baseline, multipliers, area_times_cycles),
    plots={_FIGURE_5: Plot("area-time", "digit size", "LUTs times cycles, in millions")},
)
