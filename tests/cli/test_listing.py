import json

from benchmarks.headlines import current_headlines
from curvesmith.catalog import headlines
from tests.support.commands import curvesmith


def test_presets_and_curves_come_with_security_and_timing():
    listing = curvesmith("list", "--json").json
    presets, curves = ({row["name"]: row for row in listing[key]} for key in ("presets", "curves"))
    assert (presets["b233"]["security_bits"], presets["b233"]["constant_time"]) == (116, True)
    assert presets["hecc83-compact"]["constant_time"] is False
    assert "sect233r1" in curves["B-233"]["aliases"]


def test_a_pipe_gets_one_line_a_row():
    rows = [line.split()[:5] for line in curvesmith("list").out.splitlines()]
    assert ["b233", "B-233", "116", "bits", "constant"] in rows


def test_the_presets_for_products_come_first_with_their_protocols():
    lines = curvesmith("list").out.splitlines()
    first = {line.split()[0]: line.split() for line in reversed(lines) if line.strip()}
    assert lines[0].startswith("For products")
    assert first["multicurve"][1:4] == ["ECDH", "ECDSA", "EdDSA"]
    assert first["x25519"][1] == "ECDH" and "ECDSA" not in first["x25519"]


def test_the_listed_figures_are_the_stored_measurements():
    stored = json.loads(headlines.PATH.read_text())
    assert stored == current_headlines(), "run python -m benchmarks.headlines"
    assert all(set(figures) == {"cycles", "lut", "dsp"} for figures in stored.values())
