"""The presets that beat the papers, on their Verilog."""

import random

import pytest

from curvesmith.algebra.chains import meets_special_case
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Result
from curvesmith.folder.vectors import Case, cdh_cases
from curvesmith.support.errors import InputError
from tests.support.cores import assert_cases, assert_right, assert_verifies, simulated, toy_products
from tests.support.vectors import cavp_path, products

# Each preset's cycles, the most that it may take, and a curve small enough to try whole.
PRESETS = {
    "hecc83-compact-tuned": (18_698, 19_437, "toy-g2-b3"),
    "hecc83-superscalar-tuned": (8_627, 9_778, "toy-g2-b3"),
    "ecc163-superscalar-tuned": (6_652, 6_995, "toy-ec-b7"),
    "edwards163-hybrid-tuned": (1_849, 1_944, "toy-edwards-b7"),
    "hessian163-hybrid-tuned": (1_765, 1_863, "toy-hessian-b7"),
    "b233-fast": (1_578, 2_000, "toy-ec-b7"),
    "b163-fast": (384, 450, "toy-ec-b7"),
}
# A Karatsuba multiplier of full size takes many seconds to compile for simulation.
SLOW_TO_BUILD = ("edwards163-hybrid-tuned", "hessian163-hybrid-tuned", "b163-fast")


@pytest.mark.parametrize("preset", PRESETS)
def test_the_cycles(preset):
    cycles, most, _ = PRESETS[preset]
    assert compile_design(load_design(preset)).microcode.fixed_cycles("mul") == cycles <= most


@pytest.mark.parametrize(
    "preset",
    [pytest.param(name, marks=[pytest.mark.long] * (name in SLOW_TO_BUILD)) for name in PRESETS],
)
def test_known_answers(preset):
    core = simulated(preset)
    assert core.manifest.constant_time
    assert_cases(
        core,
        (
            Case(p.scalar, p.element, Result.OK if p.result else Result.IDENTITY, p.result)
            for p in products(core.curve.name)
        ),
    )
    assert_verifies(core, count=1)


@pytest.mark.long
@pytest.mark.parametrize(
    "preset", ["ecc163-superscalar-tuned", "edwards163-hybrid-tuned", "b233-fast", "b163-fast"]
)
def test_nists_vectors(preset):
    core = simulated(preset)
    assert len(assert_cases(core, cdh_cases(core.curve, cavp_path()))) == 50


@pytest.mark.parametrize("preset", PRESETS)
def test_every_element_and_scalar_of_a_toy_curve(preset):
    core = simulated(preset, {"curve": PRESETS[preset][2]})
    curve, bits, chain = core.curve, core.manifest.scalar_bits, core.manifest.chain
    for scalar, element, multiple in toy_products(core):
        outcome = core.multiply(scalar, element)
        if outcome.result is Result.DEGENERATE:
            assert meets_special_case(curve, chain, scalar, element, bits)
        elif outcome.result is Result.BAD_ELEMENT:
            assert curve.form == "edwards" and curve.multiply(curve.order, element) is not None
        else:
            expected = Result.OK if multiple else Result.IDENTITY
            assert (outcome.result, outcome.element) == (expected, multiple)


@pytest.mark.parametrize(
    "width", [2, 3, *(pytest.param(w, marks=pytest.mark.long) for w in (4, 5))]
)
def test_windows_of_each_width(width):
    settings = {"curve": "toy-g2-b7", "algorithm.width": width, "compiler.effort": 5}
    core, rng = simulated("hecc83-compact-tuned", settings), random.Random(width)
    pairs = [(rng.getrandbits(13), core.curve.random_element(rng)) for _ in range(200)]
    outcomes = assert_right(core, pairs)
    assert sum(outcome.result is Result.OK for outcome in outcomes) > 50


def test_windows_for_the_shortest_scalars():
    settings = {"curve": "toy-g2-b7", "algorithm.scalar_bits": 2, "compiler.effort": 0}
    core = simulated("hecc83-compact-tuned", settings)
    outcomes = assert_right(core, [(scalar, core.curve.generator) for scalar in range(4)])
    assert [outcome.result for outcome in outcomes] == [Result.IDENTITY, *[Result.OK] * 3]
    with pytest.raises(InputError, match="at least 2"):
        simulated("hecc83-compact-tuned", settings | {"algorithm.scalar_bits": 1})


def test_windows_with_blinded_coordinates():
    settings = {"curve": "toy-g2-b7", "algorithm.blinding": "coordinates", "compiler.effort": 5}
    core = simulated("hecc83-compact-tuned", settings)
    assert core.manifest.operations["mul"].random
    assert_verifies(core, count=100)


def test_windows_answer_near_0_and_right_up_to_the_order():
    core = simulated("hecc83-compact-tuned")
    curve = core.curve
    element = curve.random_element(random.Random(3))
    for first, count in ((0, 40), (curve.order - 40, 40)):
        multiple = curve.multiply(first, element)
        for scalar in range(first, first + count):
            outcome = core.multiply(scalar, element)
            assert outcome.result is (Result.OK if scalar else Result.IDENTITY)
            assert outcome.element == multiple
            multiple = curve.add(multiple, element)


@pytest.mark.parametrize("latency", [1, 3])
def test_karatsuba_at_other_latencies_and_on_a_ram(latency):
    settings = {"units.karatsuba.latency": latency, "units.karatsuba.levels": 2}
    settings |= {"storage.kind": "ram", "storage.read_ports": 3}
    core = simulated("b233-fast", {"curve": "toy-ec-b7", **settings})
    assert_verifies(core, count=100)
