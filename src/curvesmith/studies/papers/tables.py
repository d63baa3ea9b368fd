"""Findings as the cells of a table, for a page and for a terminal alike."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from curvesmith.studies.papers.findings import Finding
from curvesmith.studies.papers.rows import Origin, Row

_BESIDE = tuple(origin.capitalize() for origin in Origin)


def figure(value: float | None) -> str:
    """Return a count in full, and any other number to four significant digits."""
    if value is None:
        return ""
    if math.isinf(value):
        return "none"
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def ours(found: Finding) -> str:
    """No figure is written anywhere but by this, so none loses its mark."""
    return figure(found.ours) + (" (stale)" if found.stale else "")


def target(row: Row | Finding) -> str:
    return "" if row.target is None else f"{'≥' if row.at_least else '≤'} {figure(row.target)}"


@dataclass
class Table:
    caveats: list[str] = field(default_factory=list)  # the last column counts them from 1
    _lines: dict[str, dict[str, str]] = field(default_factory=dict)  # by what they show
    _own_columns: list[str] = field(default_factory=list)

    def add(self, row: Row | Finding) -> None:
        """Add a finding, or a row that has none."""
        if row.caveat and row.caveat not in self.caveats:
            self.caveats.append(row.caveat)
        if (column := row.column or "Ours") not in self._own_columns:
            self._own_columns.append(column)
        line = self._lines.setdefault(row.what, {"What": row.what, "Core": ""})
        line |= {
            row.origin.capitalize(): figure(row.paper),
            column: "not measured",
            "Target": target(row),
            "Caveat": str(self.caveats.index(row.caveat) + 1) if row.caveat else "",
        }
        if isinstance(row, Finding):
            line[column] = ours(row)
            line["Ratio"] = "" if row.ratio is None else f"{row.ratio:.2f}"
            line["Target"] += " MISSED" if row.missed else ""
            line["Core"] = " ".join(dict.fromkeys([*line["Core"].split(), *row.cores]))

    @property
    def columns(self) -> list[str]:
        names = ("What", *_BESIDE, *self._own_columns, "Ratio", "Target", "Core", "Caveat")
        return [name for name in names if any(line.get(name) for line in self._lines.values())]

    @property
    def cells(self) -> list[list[str]]:
        columns = self.columns
        return [[line.get(name, "") for name in columns] for line in self._lines.values()]


def tabulate(rows: Iterable[Row | Finding]) -> dict[str, Table]:
    """Return the tables by title, in the order of their first rows."""
    tables: dict[str, Table] = {}
    for row in rows:
        tables.setdefault(row.table, Table()).add(row)
    return tables


def markdown(columns: Sequence[str], cells: Iterable[Sequence[str]]) -> list[str]:
    """Return a table's lines, with all but the first column set to the right."""
    rule = ["---", *["---:"] * (len(columns) - 1)]
    return [
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |"
        for line in (columns, rule, *cells)
    ]
