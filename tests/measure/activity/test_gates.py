import random
from functools import partial

import numpy as np
import pytest

from curvesmith.measure.activity.delays import net_delays
from curvesmith.measure.activity.gates import LANES, GateSimulator
from curvesmith.measure.asic.library import load_library
from curvesmith.measure.asic.mapping import MappedFolder
from curvesmith.measure.asic.netlist import Instance, Netlist
from curvesmith.simulate.toolchain import shared_library
from tests.support import cells
from tests.support.gates import icarus_edges, icarus_toggles, small_folder

WIDTHS = {"add": 1, "write": 1, "at": 2, "in": 8}


@pytest.fixture(params=["tiny", "real"])
def library(request, tmp_path):
    tiny = request.param == "tiny"
    return load_library(cells.tiny_library(tmp_path) if tiny else cells.real_library())


def random_inputs(rng):
    return {"rst": int(rng.random() < 0.05)} | {p: rng.getrandbits(n) for p, n in WIDTHS.items()}


def by_port(lanes):
    return {port: [inputs[port] for inputs in lanes] for port in lanes[0]}


@pytest.mark.parametrize("clock_gating", [False, True])
def test_every_lane_does_what_the_verilog_says(tmp_path, library, clock_gating):
    netlist = MappedFolder(small_folder(tmp_path, clock_gating=clock_gating), library).top
    gates, rng = GateSimulator(netlist, library, {}), random.Random(1)
    # The start is whatever the cells' zeros mean, so fill every register first.
    gates.step()
    for at in range(4):
        gates.set({"rst": 1, "write": 1, "at": at})
        gates.step()
    models = [{"total": 0x5A, "held": 0, "words": [0] * 4} for _ in range(LANES)]
    for _ in range(100):
        lanes = [random_inputs(rng) for _ in range(LANES)]
        gates.set(by_port(lanes))
        gates.step()
        assert gates.get("out") == [model["total"] for model in models]
        for model, inputs in zip(models, lanes, strict=True):
            total = (model["total"] + inputs["add"] * model["words"][inputs["at"]]) % 256
            if inputs["write"]:
                model["words"][inputs["at"]] = model["held"]
            model.update(total=0x5A if inputs["rst"] else total, held=inputs["in"])


def test_toggles_equal_those_of_icarus(tmp_path, library):
    netlist = MappedFolder(small_folder(tmp_path, clock_gating=True), library).top
    rng = random.Random(2)
    stimuli = [[random_inputs(rng) for _ in range(60)] for _ in range(2)]
    expected = [icarus_toggles(netlist, library, each, 1, tmp_path) for each in stimuli]
    weights = {net: rng.random() for net in expected[0]}
    which = [int(lane in (5, 40, 63)) for lane in range(LANES)]

    gates, energy = GateSimulator(netlist, library, weights), np.zeros(LANES)
    for cycle, inputs in enumerate(zip(*stimuli, strict=True)):
        gates.set(by_port([inputs[index] for index in which]))
        if cycle:
            energy += gates.record(1).energy[0]
        else:
            gates.step()

    toggles = gates.toggles()
    assert {net: toggles[net] for net in weights} == {
        net: 61 * expected[0][net] + 3 * expected[1][net] for net in weights
    }
    totals = [sum(weights[net] * count for net, count in each.items()) for each in expected]
    assert energy == pytest.approx([totals[index] for index in which], rel=1e-5)
    assert min(totals) > 500


def test_the_sums_are_the_same_on_any_cpu(tmp_path, library, monkeypatch):
    netlist = MappedFolder(small_folder(tmp_path, clock_gating=True), library).top

    def measure():
        rng, energy = random.Random(4), []
        weights = {net: rng.random() for net in range(netlist.net_count)}
        gates = GateSimulator(netlist, library, weights)
        for _ in range(20):
            gates.set(by_port([random_inputs(rng) for _ in range(LANES)]))
            energy += gates.record(1).energy.tolist()
        return energy, gates.toggles()

    fastest = measure()
    portably = partial(shared_library, flags=["-O2", "-DPORTABLE"])
    monkeypatch.setattr("curvesmith.measure.activity.gates.shared_library", portably)
    assert measure() == fastest


def test_a_delay_is_the_librarys_at_the_nets_load(tmp_path):
    inverter = load_library(cells.tiny_library(tmp_path)).cells["INV"]
    (output,) = inverter.outputs
    wires = [(3, 4), (4, 5), (4, 6)]
    instances = [Instance(inverter, "", {"A": a, output: y}) for a, y in wires]
    delays = net_delays(Netlist("fork", 7, {"clk": [2], "a": [3]}, {"y": [5, 6]}, instances))
    alone, loaded = cells.GATE_PS, cells.GATE_PS + 2 * cells.PIN_FF * cells.PS_PER_FF
    assert delays == {4: (1000 * loaded,) * 2, 5: (1000 * alone,) * 2, 6: (1000 * alone,) * 2}


def test_glitches_equal_those_of_icarus(tmp_path, library):
    netlist = MappedFolder(small_folder(tmp_path, clock_gating=True), library).top
    rng, delays = random.Random(3), net_delays(netlist)
    stimulus = [random_inputs(rng) for _ in range(200)]
    expected = icarus_edges(netlist, library, delays, stimulus, 1, tmp_path)
    weights = {net: rng.random() for net in delays}

    gates, energy = GateSimulator(netlist, library, weights, delays=delays), 0.0
    for cycle, inputs in enumerate(stimulus):
        gates.set(by_port([inputs, *(random_inputs(rng) for _ in range(LANES - 1))]))
        if cycle:
            energy += gates.record(1).lane(0).energy.sum()
        else:
            gates.step()

    toggles, glitches = gates.toggles(), gates.glitches()
    assert {net: toggles[net] + glitches[net] for net in delays} == expected
    assert energy == pytest.approx(sum(weights[net] * expected[net] for net in delays), rel=1e-5)
    assert sum(glitches) > 500
