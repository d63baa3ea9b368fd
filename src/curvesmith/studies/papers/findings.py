"""Rows with their values, as far as a ledger has them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass

from curvesmith.studies.papers.ledger import Entry
from curvesmith.studies.papers.rows import Origin, Row


@dataclass(frozen=True)
class Finding:
    """A row's figure. The first fields are the row's own."""

    table: str
    what: str
    paper: float | None
    ours: float  # infinite for the time of a core that does not route
    target: float | None
    at_least: bool
    caveat: str
    origin: Origin
    cores: tuple[str, ...]  # the IDs of those that it was measured on
    stale: bool  # one of them is no longer what its design builds
    column: str = ""

    @property
    def ratio(self) -> float | None:
        """Ours over the paper's."""
        return self.ours / self.paper if self.paper and math.isfinite(self.ours) else None

    @property
    def missed(self) -> bool:
        return self._is_worse_than(self.target)

    @property
    def lost(self) -> bool:
        return self._is_worse_than(self.paper)

    def to_dict(self) -> dict[str, object]:
        return asdict(self) | {
            "ours": self.ours if math.isfinite(self.ours) else None,
            "ratio": self.ratio and round(self.ratio, 4),
            "missed": self.missed,
        }

    def _is_worse_than(self, other: float | None) -> bool:
        if other is None:
            return False
        return self.ours < other if self.at_least else self.ours > other


def missing(rows: Iterable[Row], entries: Mapping[str, Entry]) -> set[str]:
    """Return the measurements that are not stored, or were before a row asked for some value."""
    return {
        measurement.name
        for row in rows
        for measurement, value in row.ours.needs
        if not (entry := entries.get(measurement.name))
        or not (entry.wrong or value in entry.values)
    }


def find(row: Row, entries: Mapping[str, Entry]) -> Finding | None:
    """Return the row's figure, or None if the ledger cannot give it.

    It cannot if it has one design's measurements from two versions of the core: today's cycles at
    last month's clock rate are the time of no core at all.
    """
    if missing([row], entries):
        return None
    used = {each.name: entries[each.name] for each in row.ours.measurements}
    core_of = {each.subject: used[each.name].core for each in row.ours.measurements}
    is_mixed = any(used[each.name].core != core_of[each.subject] for each in row.ours.measurements)
    if is_mixed or any(entry.wrong for entry in used.values()):
        return None
    ours = row.ours.compute({name: entry.values for name, entry in used.items()})
    notes = dict.fromkeys([row.caveat, *(entry.note for entry in used.values())])
    return Finding(
        table=row.table,
        what=row.what,
        paper=row.paper,
        ours=ours,
        target=row.target,
        at_least=row.at_least,
        caveat=" ".join(filter(None, notes)),
        origin=row.origin,
        cores=tuple(dict.fromkeys(core_of.values())),
        stale=any(entry.stale for entry in used.values()),
        column=row.column,
    )
