"""What a paper's module declares: its tables, as functions that yield their rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from curvesmith.studies.papers.figures import Figure, Measurement

if TYPE_CHECKING:
    from curvesmith.studies.papers.findings import Finding


class Origin(StrEnum):
    """Where the figure beside ours comes from. Each has a column of its own."""

    PUBLISHED = "published"  # the paper prints it, for this very design
    DERIVED = "derived"  # we worked it out from what the paper prints
    BORROWED = "borrowed"  # the paper prints it for another of its designs
    REPORTED = "reported"  # another core's authors give it, and we did not check it
    REMEASURED = "remeasured"  # we ran another core through our tools


class Headline(NamedTuple):
    """A row's cell in the summary's table."""

    preset: str
    column: str


class Point(NamedTuple):
    """A row's place in a plot. With no `x`, it is a level line."""

    panel: str
    line: str
    x: int | None


class Plot(NamedTuple):
    file: str  # without the paper's name or a suffix
    x_label: str
    y_label: str


@dataclass(frozen=True)
class Row:
    """One figure. Rows that have the same `table` are shown together."""

    table: str  # "Table 2: cycles of the unit"
    what: str  # with its unit
    paper: float | None  # None where there is nothing to compare with
    ours: Figure
    _: KW_ONLY
    column: str = ""  # with one, the rows that have the same `what` share a line
    origin: Origin = Origin.PUBLISHED
    target: float | None = None  # the most that `ours` may be
    at_least: bool = False  # more is better instead, as for a clock rate
    caveat: str = ""  # why the two figures are not alike; rows may share one
    headline: Headline | None = None
    point: Point | None = None


@dataclass(frozen=True, kw_only=True)
class Paper:
    number: int  # its place in the summary
    authors: str  # surnames
    title: str
    summary: str  # a sentence or two of Markdown that hold for all of its tables
    tables: Sequence[Callable[[], Iterable[Row]]]
    plots: Mapping[str, Plot] = field(default_factory=dict)  # the tables that are drawn
    picture: Callable[[Sequence[Finding]], bytes] | None = None  # a PNG, to stand above the tables

    @property
    def citation(self) -> str:
        return f'{self.authors}, "{self.title}"' if self.authors else self.title

    def rows(self) -> list[Row]:
        return [row for table in self.tables for row in table()]


def measurements_of(rows: Iterable[Row]) -> dict[str, Measurement]:
    """Return all that the rows need, by name."""
    return {each.name: each for row in rows for each in row.ours.measurements}
