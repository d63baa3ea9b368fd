"""The UP5K example's bitstream, and the synthesized netlist that it was routed from."""

import json
from pathlib import Path

import pytest

from curvesmith.simulate import Model, Rtl
from curvesmith.support.tools import run_yosys, yosys_share
from tests.support.pages import run_page
from tests.support.terminal import Terminal, assert_signs_and_agrees

DIVISOR = 104


def netlist_on_its_board(output):
    """Return the netlist, with Yosys's models of the iCE40's cells in it."""
    steps = ["read_json soc.json", "delete t:$scopeinfo", "splitnets -driver", "opt_clean -purge"]
    run_yosys([*steps, "write_verilog -noattr netlist.v"], cwd=output)
    models = (yosys_share() / "ice40" / "cells_sim.v").read_text()
    paths = output / "netlist.v", Path(__file__).with_name("icebreaker_board.v")
    files = {path.name: path.read_text() for path in paths}
    return Rtl({"cells.v": f"`define NO_ICE40_DEFAULT_ASSIGNMENTS\n{models}", **files}, "board")


@pytest.mark.long
def test_it_closes_timing_and_its_netlist_boots_signs_and_agrees(tmp_path, monkeypatch):
    run_page("examples/icebreaker/README.md", tmp_path)
    output = tmp_path / "build" / "icebreaker"
    report = json.loads((output / "report.json").read_text())
    (clock,) = report["fmax"].values()
    assert clock["achieved"] >= clock["constraint"] == pytest.approx(12, rel=1e-4)
    assert report["utilization"]["ICESTORM_LC"]["available"] == 5280
    image = (output / "flash.bin").read_bytes()
    assert image.startswith((output / "soc.bit").read_bytes())

    (output / "flash.hex").write_text(image.hex("\n") + "\n")
    monkeypatch.chdir(output)  # Verilator's model reads the flash as it starts
    model = Model(netlist_on_its_board(output), simulator="verilator")
    model["rx"] = 1
    model.tick(4)
    terminal = Terminal(model, DIVISOR)
    assert terminal.receive_line() == "ready"
    assert_signs_and_agrees(terminal, tmp_path)
