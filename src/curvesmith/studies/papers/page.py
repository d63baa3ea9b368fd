"""A paper's page: prose that people write, around a block of figures that `reproduce` writes."""

from __future__ import annotations

import importlib.util
import re
from collections.abc import Mapping, Sequence

from curvesmith.studies.papers.findings import Finding, find
from curvesmith.studies.papers.ledger import Entry
from curvesmith.studies.papers.rows import Paper, Plot, Row, measurements_of
from curvesmith.studies.papers.tables import markdown, tabulate

_BEGIN = "<!-- Written by `curvesmith reproduce`, from here to the next such comment. -->"
_END = "<!-- End of what `curvesmith reproduce` writes. -->"
_BLOCK = re.compile(f"{re.escape(_BEGIN)}.*{re.escape(_END)}", re.DOTALL)


def has_block(text: str) -> bool:
    return bool(_BLOCK.search(text))


def render(
    name: str, paper: Paper, entries: Mapping[str, Entry], old: str, summary: str
) -> dict[str, bytes]:
    """Return the page and its plots by file name. `old` is the page so far, if there is one."""
    rows, files = paper.rows(), {}
    found = [find(row, entries) for row in rows]
    lines = ["## Figures", "", paper.summary]
    lines += ["", f"[The summary](../{summary}) explains the columns, and how to measure again."]
    if stale := sum(1 for each in found if each and each.stale):
        remark = f"{stale} of these {len(rows)} figures are stale: their core has changed since."
        lines += ["", f"**{remark}**"]
    for measurement in measurements_of(rows):
        if (entry := entries.get(measurement)) and entry.wrong:
            lines += ["", f"**{entry.wrong}**"]

    can_draw = importlib.util.find_spec("matplotlib") is not None
    if paper.picture and can_draw and any(found):
        files[f"{name}.png"] = paper.picture([each for each in found if each])
        lines += ["", f"![{paper.title}]({name}.png)"]
    for title, table in tabulate(
        each or row for row, each in zip(rows, found, strict=True)
    ).items():
        own = [(row, each) for row, each in zip(rows, found, strict=True) if row.table == title]
        lines += ["", f"### {title}", ""]
        if title in paper.plots and can_draw and any(each for _, each in own):
            file = f"{name}-{paper.plots[title].file}.png"
            files[file] = _picture(paper.plots[title], own)
            lines += [f"![{title}]({file})", "", " ".join([*table.caveats, *_gaps(own)])]
            continue
        lines += markdown(table.columns, table.cells)
        if table.caveats:
            lines += ["", *(f"{number}. {text}" for number, text in enumerate(table.caveats, 1))]

    block = "\n".join([_BEGIN, *lines, _END])
    text = _BLOCK.sub(lambda _: block, old) if old else f"# {paper.citation}\n\n{block}\n"
    return {f"{name}.md": text.encode(), **files}


def _picture(plot: Plot, rows: Sequence[tuple[Row, Finding | None]]) -> bytes:
    from curvesmith.studies.papers.plots import draw

    return draw(plot, [(row.point, found) for row, found in rows if row.point and found])


def _gaps(rows: Sequence[tuple[Row, Finding | None]]) -> list[str]:
    counts = {
        "stale": sum(1 for _, found in rows if found and found.stale),
        "not measured": sum(1 for _, found in rows if not found),
    }
    return [f"**{n} of the {len(rows)} points are {state}.**" for state, n in counts.items() if n]
