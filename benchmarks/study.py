"""Elliptic against genus 2, and binary against prime fields, at two levels of security.

    python -m benchmarks.study    # needs a cell library; rewrites docs/study.md's table and plot

Every core is constant-time, and has one multiplier and one RAM. docs/study.md says how large.
"""

import re
from pathlib import Path
from typing import NamedTuple

from matplotlib.lines import Line2D

import curvesmith
from curvesmith.catalog import load_curve
from curvesmith.studies.sweep.criteria import LABELS
from curvesmith.studies.sweep.plots import label_axis, new_figure, png
from curvesmith.studies.sweep.tables import figure_text

DOCS = Path(__file__).parents[1] / "docs"
FLOW = {"asic.clock_gating": True, "asic.optimize": "speed"}
FIGURES = ("ge", "cycles", "fmax_mhz", "time_us", "energy_uj")
COLOURS = {"binary": "#1f77b4", "prime": "#d95f02"}
MARKERS = {1: "o", 2: "s"}


class Entry(NamedTuple):
    level: int
    curve: str
    preset: str
    settings: dict[str, object]


WINDOW = {"algorithm.method": "window"}
LIKE_THE_REST = {
    "constants": "wired",
    "storage.external_inputs": False,
    "storage.read_ports": 2,
    "units.montadd.adders": 2,
    "compiler.goal": "cycles",
}
ENTRIES = [
    Entry(80, "B-163", "b233", {"units.malu.digit": 24}),
    Entry(80, "g2-b83", "b233", {"units.malu.digit": 42, **WINDOW}),
    Entry(80, "secp160r1", "p256", {"units.modmul.digit": 23}),
    Entry(80, "g2-p81", "hecc81-lowpower", {"units.montmul.digit": 7, **LIKE_THE_REST}),
    Entry(128, "B-233", "b233", {"units.malu.digit": 18}),
    Entry(128, "g2-b127", "b233", {"units.malu.digit": 32, **WINDOW}),
    Entry(128, "P-256", "p256", {"units.modmul.digit": 16}),
    Entry(128, "kummer-p127-gaudry-schost", "kummer127", {"units.modmul.digit": 32}),
]


def measure(entry: Entry):
    """Return the entry's point, which `explore` has verified on its Verilog."""
    settings = {"curve": entry.curve, "operations": "none", **entry.settings, **FLOW}
    found = curvesmith.explore(entry.preset, settings=settings, target="asic", energy=True)
    if not found:
        raise SystemExit(f"{entry.curve}: {found.points[0].reason}")
    print(entry.curve, dict(found.best.figures), flush=True)
    return found.best


def kind(entry: Entry) -> tuple[int, str]:
    curve = load_curve(entry.curve)
    return 2 if curve.form in ("genus2", "kummer") else 1, curve.field.kind


def table(points) -> str:
    columns = ["Curve", "Genus", "Field", "Security", *(LABELS[name] for name in FIGURES)]
    rows = [[*columns, "area \N{MULTIPLICATION SIGN} time (GE s)"]]
    rows.append(["---"] * 3 + ["---:"] * (len(columns) - 2))
    for entry, point in zip(ENTRIES, points, strict=True):
        about = (f"`{entry.curve}`", *kind(entry), load_curve(entry.curve).security_bits)
        figures = (figure_text(point, name) for name in FIGURES)
        rows.append([*about, *figures, f"{point.figures['area_time'] / 1e6:.1f}"])
    return "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)


def plot(points) -> bytes:
    figure, panels = new_figure(2)
    for axes, name in zip(panels, ("time_us", "energy_uj"), strict=True):
        for entry, point in zip(ENTRIES, points, strict=True):
            genus, field = kind(entry)
            spot = point.figures["ge"], point.figures[name]
            filling = COLOURS[field] if entry.level == 128 else "white"
            axes.plot(*spot, MARKERS[genus], ms=9, color=COLOURS[field], mfc=filling, mew=2)
            text = entry.curve.removesuffix("-gaudry-schost")
            offset = (0, 9 if entry.level == 128 else -17)
            axes.annotate(text, spot, offset, textcoords="offset points", ha="center", size=9)
        label_axis(axes.xaxis, LABELS["ge"], [point.figures["ge"] for point in points])
        label_axis(axes.yaxis, LABELS[name], [point.figures[name] for point in points])
        axes.margins(0.12)
    keys = {
        **{f"{field} field": {"marker": "o", "color": tint} for field, tint in COLOURS.items()},
        **{f"genus {genus}": {"marker": marker} for genus, marker in MARKERS.items()},
        "hollow: about 80 bits": {"marker": "o", "mfc": "white"},
        "filled: about 128 bits": {"marker": "o"},
    }
    handles = [Line2D([], [], ls="", **{"color": "grey", **style}) for style in keys.values()]
    figure.legend(handles, list(keys), loc="outside lower center", ncols=len(keys), frameon=False)
    figure.suptitle("One scalar multiplication in constant time, on the same cells and flow")
    return png(figure)


if __name__ == "__main__":
    measured = [measure(entry) for entry in ENTRIES]
    (DOCS / "images" / "study.png").write_bytes(plot(measured))
    page = DOCS / "study.md"
    old = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?m)^\| Curve \|.*\n(\|.*\n)*", table(measured), old), "utf-8")
