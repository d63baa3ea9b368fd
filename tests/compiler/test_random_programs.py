"""Whatever the formula and the machine, the microcode computes what the formula says."""

import random

import pytest

from curvesmith.folder.manifest import Result
from curvesmith.simulate import perform
from tests.support.folders import succeed
from tests.support.programs import on_verilog, random_core

MALU = {"units.malu.digit": 2}
DEEP = {"pipeline.control": 2, "pipeline.zero_test": 2}
MACHINES = {
    "malu": ("b233", MALU),
    "three malus": ("b233", {**MALU, "units.malu.count": 3, "storage.read_ports": 4}),
    "one port": ("b233", {**MALU, "storage.read_ports": 1, "storage.registered_read": True}),
    "no forwarding": ("b233", {"units.squarer.count": 0, "storage.forwarding": False}),
    "flip-flops": ("b233", {**MALU, "units.malu.count": 2, "storage.kind": "registers"}),
    "fewest registers": ("b233", {**MALU, "compiler.goal": "registers"}),
    "external inputs": ("b233", {**MALU, "storage.external_inputs": True}),
    "pipelined": ("b233-fast", {"units.karatsuba.latency": 3, "compiler.unroll": 2}),
    "chained": ("b163-fast", {}),
    "mulinv": ("hecc83-compact", {"units.mulinv.digit": 2}),
    "no mac": ("hecc83-compact", {"units.mulinv.mac": False, "storage.kind": "shared-ram"}),
    "loaded polynomial": ("b233", {**MALU, "units.squarer.count": 0, "constants": "loaded"}),
    "lookahead": (
        "b233",
        {**MALU, "units.squarer.count": 0, "constants": "loaded", "units.malu.lookahead": True},
    ),
    "chains": ("b233", {**MALU, "storage.kind": "registers", "storage.multiplexers": "chain"}),
    "staged selects": ("b233", {**MALU, "pipeline.control": 1, "storage.kind": "registers"}),
    "staged addresses": ("b233", {**MALU, **DEEP, "storage.registered_read": True}),
    "staged, fewest registers": ("hecc81-lowpower", DEEP),
    "montgomery": ("p256", {"units.modmul.digit": 3}),
    "folding": ("p256", {"units.modmul.digit": 4, "units.modmul.reduction": "auto"}),
    "word-serial": ("p256-small", {"storage.external_inputs": True}),
    "loaded prime": ("hecc81-lowpower", {}),
}
# These cannot take the numbers of a second modulus, or a table.
PLAIN = {"one port", "mulinv", "no mac", "loaded polynomial", "lookahead", "loaded prime"}
PLAIN |= {"staged, fewest registers"}
ON_VERILOG, QUICK = 4, ("staged addresses", "chained", "montgomery", "loaded prime")


def drawn(machine, seed):
    preset, settings = MACHINES[machine]
    options = {"branches": seed % 2, "resources": seed % 4 > 1 and machine not in PLAIN}
    return random_core(seed, preset, {**settings, "compiler.effort": 5}, **options)


def trials(core, seed):
    """Yield an operation, its inputs, and the result and the outputs that its formula gives."""
    rng = random.Random(seed)
    for name, operation in [*core.design.operations.items()] * 3:
        inputs = {slot: rng.getrandbits(6 if slot == "k" else 7) for slot in operation.inputs()}
        answer = operation.evaluate(inputs)
        yield name, inputs, (answer, None) if isinstance(answer, Result) else (Result.OK, answer)


def check_model(machine, seeds):
    for seed in seeds:
        core = drawn(machine, seed)
        for name, inputs, expected in trials(core, seed):
            run = core.model(name, inputs["k"], inputs)
            outputs = run.outputs if run.result is Result.OK else None
            assert (run.result, outputs) == expected, f"seed {seed}"
            assert core.fixed_cycles(name) in (run.cycles, None if seed % 2 else 0)


@pytest.mark.parametrize("machine", MACHINES)
def test_the_model_agrees_with_the_formula(machine):
    check_model(machine, range(8))


def test_a_double_negation_compiles():
    check_model("montgomery", [147])


@pytest.mark.long
@pytest.mark.parametrize("machine", MACHINES)
def test_the_model_agrees_on_many_more(machine):
    check_model(machine, range(8, 300))


@pytest.mark.parametrize(
    ("machine", "seed"),
    [
        pytest.param(
            machine, seed, marks=[pytest.mark.long] * (machine not in QUICK or seed % 4 != 3)
        )
        for index, machine in enumerate(MACHINES)
        for seed in range(ON_VERILOG * index, ON_VERILOG * (index + 1))
    ],
)
def test_the_verilog_agrees_with_the_formula(machine, seed, tmp_path):
    core = drawn(machine, seed)
    driver = on_verilog(core, tmp_path)
    top = ["--top-module", driver.manifest.top]
    succeed("verilator", "--lint-only", "-Wall", *top, *driver.manifest.sources, cwd=tmp_path)
    for name, inputs, expected in trials(core, seed):
        answer = perform(driver, name, inputs)
        assert (answer.result, answer.outputs) == expected
        assert answer.cycles == core.model(name, inputs["k"], inputs).cycles


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.long] * (seed > 0)) for seed in range(40)]
)
def test_the_word_serial_verilog_agrees_with_the_formula(seed, tmp_path):
    """That machine has no model. A scalar of 40 bits gives its numbers a second word."""
    core = random_core(seed, "p256-tiny", {}, branches=False, scalar_bits=[6, 40][seed % 2])
    driver = on_verilog(core, tmp_path)
    for name, inputs, expected in trials(core, seed):
        answer = perform(driver, name, inputs)
        assert (answer.result, answer.outputs) == expected
        assert answer.cycles == core.fixed_cycles(name)
