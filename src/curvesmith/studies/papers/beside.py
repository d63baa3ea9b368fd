"""Rows that set one of our cores beside a paper's FPGA core."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.studies.papers.measuring import Area, clock, cycles
from curvesmith.studies.papers.rows import Headline, Origin, Row

CYCLES, TIME, AREA, BLOCK_RAMS = "Cycles", "Time", "Area", "Block RAMs"

_SLICES = (
    "The paper gives slices, from another synthesizer. A slice has two LUTs and two flip-flops, so "
    "we double the paper's figure. That is the most that its core can have used."
)
_BORROWED_SLICES = (
    f"{_SLICES} The paper has no area for this design, so we take that of another with the same "
    "number of units."
)
_OTHER_DEVICE = (
    "Our time is the cycles at the clock rate after routing on an ECP5-85F. The paper's is on a "
    "Virtex, which no open tool can time."
)
_OWN = "The target is a time that we set for the ECP5. It is longer than the paper's time."


def beside_slices(
    table: str,
    what: str,
    ours: Area,
    slices: int,
    *,
    is_target: bool = False,
    borrowed: bool = False,
    preset: str | None = None,
) -> Iterator[Row]:
    """Yield LUTs and flip-flops, each beside as many as the paper's slices could hold."""
    for name, used in (("LUTs", ours.lut), ("flip-flops", ours.ff)):
        yield Row(
            table,
            f"{what}, {name} (against {slices:,} slices)",
            2 * slices,
            used,
            origin=Origin.BORROWED if borrowed else Origin.DERIVED,
            target=2 * slices if is_target else None,
            caveat=_BORROWED_SLICES if borrowed else _SLICES,
            headline=Headline(preset, AREA) if preset and name == "LUTs" else None,
        )


def block_rams(
    table: str, what: str, ours: Area, published: int | None = None, *, preset: str | None = None
) -> Row:
    headline = Headline(preset, BLOCK_RAMS) if preset else None
    return Row(
        table, f"{what}, block RAMs", published, ours.bram, target=published, headline=headline
    )


def routed_time(
    table: str,
    preset: str,
    microseconds: float,
    *,
    limit: float | None = None,
    derived_from: str = "",
) -> Iterator[Row]:
    """Yield a preset's clock rate, and its time beside the paper's.

    No target beside a paper's figure is looser than that figure. So a `limit` that the paper beats
    gets a row of its own, and the row beside the paper shows the loss.
    """
    time, what = (cycles(preset) / clock(preset)).rounded(1), f"`{preset}`"
    is_looser = limit is not None and limit > microseconds
    yield Row(table, f"{what}, MHz on an ECP5", None, clock(preset), at_least=True)
    yield Row(
        table,
        f"{what}, µs",
        microseconds,
        time,
        origin=Origin.DERIVED if derived_from else Origin.PUBLISHED,
        target=None if is_looser else limit,
        caveat=f"{_OTHER_DEVICE} {derived_from}".strip(),
        headline=Headline(preset, TIME),
    )
    if is_looser:
        yield Row(table, f"{what}, µs against our own limit", None, time, target=limit, caveat=_OWN)
