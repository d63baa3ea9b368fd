"""The binary ladder on its Verilog."""

from itertools import product

import pytest

from curvesmith.api.cores import locate_core
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Result
from curvesmith.folder.vectors import Case, cdh_cases
from tests.support.cores import assert_cases, assert_right, assert_verifies, simulated
from tests.support.vectors import NIST_BINARY_CURVES, cavp_path, products

TOY = {"curve": "toy-ec-b7", "units.malu.digit": 2}


def test_the_preset():
    core = simulated("b233")
    cycles = {name: operation.cycles for name, operation in core.manifest.operations.items()}
    assert cycles == {"mul": 14_182, "add": 646}
    offsets = {name: slot.offset for name, slot in core.manifest.slots.items()}
    assert offsets.items() >= {"k": 0x100, "x": 0x120, "y": 0x140}.items()
    assert_verifies(core)


@pytest.mark.parametrize(
    "curve",
    [pytest.param(c, marks=[pytest.mark.long] * (int(c[2:]) > 283)) for c in NIST_BINARY_CURVES],
)
def test_known_answers(curve):
    core = simulated("b233", {"curve": curve})
    known = [
        Case(p.scalar, p.element, Result.OK if p.result else Result.IDENTITY, p.result)
        for p in products(curve)
    ]
    assert known or curve not in ("K-163", "B-163", "B-233")
    assert_cases(core, [*known, *cdh_cases(core.curve, cavp_path())[:4]])


@pytest.mark.long
@pytest.mark.parametrize("curve", NIST_BINARY_CURVES)
def test_all_of_nists_vectors(curve):
    core = simulated("b233", {"curve": curve})
    assert len(assert_cases(core, cdh_cases(core.curve, cavp_path()))) == 50


def test_known_answers_over_a_quadratic_extension():
    core = simulated("b233", {"curve": "ec-b83x2", "compiler.effort": 5})
    assert_cases(core, (Case(*p[1:3], Result.OK, p.result) for p in products("ec-b83x2")))


def test_every_point_and_scalar_of_a_toy_curve():
    core = simulated("b233", TOY)
    points = [point for point in core.curve.elements() if point]
    assert len(points) == 141
    for point in points:
        multiple = None
        for scalar in range(128):
            outcome = core.multiply(scalar, point)
            expected = Result.OK if multiple else Result.IDENTITY
            assert (outcome.result, outcome.element) == (expected, multiple)
            multiple = core.curve.add(multiple, point)


def test_every_sum_on_a_toy_curve():
    core = simulated("b233", TOY)
    points = [point for point in core.curve.elements() if point]
    for p, q in product(points, repeat=2):
        total, outcome = core.curve.add(p, q), core.run("add", None, (*p, *q))
        assert (outcome.result, outcome.element) == (Result.OK if total else Result.IDENTITY, total)
    x, y = good = core.curve.generator
    for bad in ((x, y ^ 1), (x, y | 0x80)):
        for operands in ((*good, *bad), (*bad, *good)):
            assert core.run("add", None, operands).result is Result.BAD_ELEMENT


def test_a_design_can_leave_the_addition_out():
    assert list(locate_core("b233", TOY | {"algorithm.add": False}).manifest.operations) == ["mul"]


@pytest.mark.parametrize(
    "settings",
    [
        {"units.malu.count": 3, "units.malu.digit": 3, "storage.registered_read": True},
        {"units.malu.digit": 7, "units.squarer.count": 0, "algorithm.scalar_bits": 32},
        {"units.malu.count": 0, "units.mulinv.digit": 1, "storage.kind": "registers"},
    ],
    ids=str,
)
def test_other_machines_and_their_models(settings):
    settings = TOY | settings
    core = simulated("b233", settings)
    assert_verifies(core, count=30)
    (outcome,) = assert_right(core, [(5, core.curve.generator)])
    inputs = dict(zip("xy", core.curve.generator, strict=True))
    run = compile_design(load_design("b233", settings)).model("mul", 5, inputs)
    assert (tuple(run.outputs.values()), run.cycles) == (outcome.element, outcome.cycles)
