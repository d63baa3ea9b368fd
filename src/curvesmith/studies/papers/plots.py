"""Findings as pictures: curves against a setting, or cores scattered by two of their figures."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from matplotlib import ticker
from matplotlib.axes import Axes

from curvesmith.studies.papers.findings import Finding
from curvesmith.studies.papers.rows import Plot, Point
from curvesmith.studies.sweep.plots import label_axis, new_figure, png

Points = Sequence[tuple[Point, Finding]]


def draw(plot: Plot, points: Points) -> bytes:
    """Return a PNG file. A stale point is hollow, and its panel says so."""
    names = list(dict.fromkeys(point.panel for point, _ in points))
    figure, panels = new_figure(len(names))
    for name, axes in zip(names, panels, strict=True):
        own = [(point, found) for point, found in points if point.panel == name]
        for index, line in enumerate(dict.fromkeys(point.line for point, _ in own)):
            _draw_line(axes, line, [pair for pair in own if pair[0].line == line], f"C{index}")
        is_stale = any(found.stale for _, found in own)
        axes.set_title(name + (" (hollow points are stale)" if is_stale else ""))
        axes.set(xlabel=plot.x_label, ylabel=plot.y_label)
        axes.set_xticks(sorted({point.x for point, _ in own if point.x is not None}))
        axes.set_ylim(0, 1.1 * max(found.ours for _, found in own))
        axes.yaxis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
        axes.grid(alpha=0.25)
        axes.legend()
    return png(figure)


def _draw_line(axes: Axes, label: str, points: Points, colour: str) -> None:
    along = [(point.x, found) for point, found in points if point.x is not None]
    for found in (found for point, found in points if point.x is None):
        marked = label + (" (stale)" if found.stale else "")
        axes.axhline(found.ours, color=colour, linestyle="--", label=marked)
    if along:
        xs, ys = [x for x, _ in along], [found.ours for _, found in along]
        fills = ["white" if found.stale else colour for _, found in along]
        axes.plot(xs, ys, color=colour, label=label)
        axes.scatter(xs, ys, facecolors=fills, edgecolors=colour, zorder=3)


class Spot(NamedTuple):
    """One core in a scatter plot."""

    name: str
    group: str  # its entry in the legend
    colour: str
    marker: str
    is_hollow: bool  # and named below, so that it can lie close to a filled one
    x: Finding
    y: Finding


def scatter(panels: Sequence[Sequence[Spot]], title: str) -> bytes:
    """Return a PNG file, whose axes are named after the findings' columns. A stale spot says so."""
    figure, all_axes = new_figure(len(panels))
    legend = {}
    for axes, spots in zip(all_axes, panels, strict=True):
        for spot in spots:
            place = spot.x.ours, spot.y.ours
            fill, offset = ("white", -17) if spot.is_hollow else (spot.colour, 9)
            (legend[spot.group],) = axes.plot(
                *place, spot.marker, ms=9, mew=2, color=spot.colour, mfc=fill
            )
            text = spot.name + (" (stale)" if spot.x.stale or spot.y.stale else "")
            axes.annotate(text, place, (0, offset), textcoords="offset points", ha="center", size=9)
        if spots:
            label_axis(axes.xaxis, spots[0].x.column, [spot.x.ours for spot in spots])
            label_axis(axes.yaxis, spots[0].y.column, [spot.y.ours for spot in spots])
        axes.margins(0.12)
    figure.legend(legend.values(), legend, loc="outside lower center", ncols=4, frameon=False)
    figure.suptitle(title)
    return png(figure)
