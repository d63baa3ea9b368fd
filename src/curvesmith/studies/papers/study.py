"""Elliptic against genus 2, and binary against prime fields, at two levels of security."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curvesmith.catalog import load_curve
from curvesmith.studies.papers.findings import Finding
from curvesmith.studies.papers.measuring import cycles, energy, gates
from curvesmith.studies.papers.rows import Paper, Row

_AREA, _TIME, _ENERGY = "Gate equivalents", "Time (µs)", "Estimated energy (µJ)"
_COLOURS = {"binary": "#1f77b4", "prime": "#d95f02"}
_MARKERS = {"genus 1": "o", "genus 2": "s"}


class Contender(NamedTuple):
    curve: str
    preset: str
    settings: dict[str, object]
    unlike: str = ""  # how it differs from the rest

    @property
    def kind(self) -> tuple[str, str]:
        curve = load_curve(self.curve)
        return curve.field.kind, f"genus {curve.genus}"

    @property
    def label(self) -> str:
        field, genus = self.kind
        return f"`{self.curve}`: {field}, {genus}, {load_curve(self.curve).security_bits} bits"


_FLOW = {"operations": "none", "asic.clock_gating": True, "asic.optimize": "speed"}
_WINDOW = {"algorithm.method": "window"}
_NO_INVERTER = {"units.divsteps.count": 0}
_LOW_POWER = {
    "constants": "wired",
    "storage.external_inputs": False,
    "storage.read_ports": 2,
    "units.montadd.adders": 2,
    "units.montmul.digit": 7,
    "compiler.goal": "cycles",
}
_SMALL_DATAPATH = (
    "Its multiplier takes only 7 bits a cycle, has no pipeline, and stands beside an inverter. The "
    "row says more about affine formulas on that datapath than about the curve."
)
_SPECIAL_CASES = "Its formulas have special cases, so it is for ephemeral keys only."
_LESS_SECURE = "The curve is about 3 bits less secure than shown, as its coefficients lie in GF(2)."
_NO_SIGN = (
    "It gives the answer only up to its sign, and its prime is just under a power of two, which "
    "makes reduction almost free."
)
_CONTENDERS = (
    Contender("B-163", "b233", {"units.malu.digit": 24}),
    Contender("g2-b83", "b233", {"units.malu.digit": 42, **_WINDOW}, _SPECIAL_CASES),
    Contender("secp160r1", "p256", {"units.modmul.digit": 23, **_NO_INVERTER}),
    Contender("g2-p81", "hecc81-lowpower", _LOW_POWER, f"{_SPECIAL_CASES} {_SMALL_DATAPATH}"),
    Contender("B-233", "b233", {"units.malu.digit": 18}),
    Contender(
        "g2-b127", "b233", {"units.malu.digit": 32, **_WINDOW}, f"{_SPECIAL_CASES} {_LESS_SECURE}"
    ),
    Contender("P-256", "p256", {"units.modmul.digit": 16, **_NO_INVERTER}),
    Contender("curve25519", "x25519", {"units.modmul.digit": 16, **_NO_INVERTER}, _NO_SIGN),
    Contender("kummer-p127-gaudry-schost", "kummer127", {"units.modmul.digit": 32}, _NO_SIGN),
)


def cores() -> Iterator[Row]:
    for core in _CONTENDERS:
        design = core.preset, {"curve": core.curve, **core.settings, **_FLOW}
        mapped, count = gates(*design), cycles(*design)
        time = count / mapped["mhz"]
        figures = {
            _AREA: mapped["ge"],
            "Cycles": count,
            "Clock (MHz)": mapped["mhz"],
            _TIME: time,
            _ENERGY: energy(*design),
            "Area \N{MULTIPLICATION SIGN} time (GE s)": (mapped["ge"] * time / 1e6).rounded(1),
        }
        for column, figure in figures.items():
            yield Row(
                "One multiplication", core.label, None, figure, column=column, caveat=core.unlike
            )


def picture(findings: Sequence[Finding]) -> bytes:
    """Plot time and energy against area."""
    from curvesmith.studies.papers.plots import Spot, scatter

    found = {(each.what, each.column): each for each in findings}

    def spots(measure: str) -> Iterator[Spot]:
        for core in _CONTENDERS:
            x, y = found.get((core.label, _AREA)), found.get((core.label, measure))
            field, genus = core.kind
            if x and y:
                name = core.curve.removesuffix("-gaudry-schost")
                is_small = (load_curve(core.curve).security_bits or 0) < 100
                style = _COLOURS[field], _MARKERS[genus], is_small
                yield Spot(name, f"{field}, {genus}", *style, x, y)

    title = "Hollow marks have about 80 bits of security, and filled ones about 128"
    return scatter([list(spots(measure)) for measure in (_TIME, _ENERGY)], title)


PAPER = Paper(
    number=10,
    authors="",
    title="Elliptic or genus 2, binary or prime?",
    summary="Each row names a curve, its field, its genus and its security. A number in the last "
    "column marks a row that is not like the rest.",
    tables=(cores,),
    picture=picture,
)
