"""The Edwards and Hessian ladders, and the machines that they run on."""

import random
import re
from dataclasses import replace

import pytest
import tomli_w

import curvesmith
from curvesmith.algebra import BinaryField, EdwardsCurve, HessianCurve
from curvesmith.catalog import curve_to_table, load_curve
from curvesmith.compiler.evaluate import Evaluator
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Result
from curvesmith.formulas.edwards.ladder import EdwardsLadder
from curvesmith.formulas.hessian.ladder import HessianLadder
from curvesmith.studies.papers.hybrid import DIGITS, MACHINES
from tests.support import commands
from tests.support.cores import assert_right, assert_verifies, editable, simulated
from tests.support.folders import succeed
from tests.support.normal_basis import TOY_EDWARDS, TOY_HESSIAN, every_point
from tests.support.vectors import cavp_path, products

long = pytest.mark.long
each_toy = pytest.mark.parametrize("toy", [TOY_EDWARDS, TOY_HESSIAN], ids=["edwards", "hessian"])
each_machine = pytest.mark.parametrize("machine", MACHINES, ids=lambda machine: machine.name)
each_size = pytest.mark.parametrize(("m", "digit"), [(m, d) for m in DIGITS for d in DIGITS[m]])
GF32 = BinaryField(0x25)


def design_file(directory, curve, **tables):
    table = {"format": 1, "name": "mixed", "curve": curve, "algorithm": {"method": "ladder"}}
    (path := directory / "mixed.toml").write_text(tomli_w.dumps(table | tables))
    return path


def small_curves():
    """Yield curves over GF(32) with groups of many shapes. The formulas read no order."""
    rng, unknown = random.Random(1), {"order": 2, "cofactor": 1, "generator": ()}
    traced = [value for value in range(32) if GF32.trace(value)]
    for d1, d2 in [(traced[1], traced[1]), *((rng.randint(1, 31), d2) for d2 in traced[:6])]:
        curve = EdwardsCurve(name="small", field=GF32, d1=GF32(d1), d2=GF32(d2), **unknown)
        yield EdwardsLadder(hybrid=d2 % 2 == 1), curve
    for c, d in (map(GF32, rng.sample(range(1, 32), 2)) for _ in range(7)):
        if d**3 != c:
            yield HessianLadder(), HessianCurve(name="small", field=GF32, c=c, d=d, **unknown)


@pytest.mark.parametrize(("method", "curve"), list(small_curves()))
def test_the_formulas_hold_whatever_the_coefficients_and_the_cofactor(method, curve):
    for point in every_point(curve):
        refused = curve.form == "edwards" and any(point) and curve.multiply(4, point) is None
        for scalar in range(16):
            inputs = dict(zip("xy", point, strict=True))
            flow = Evaluator(GF32, scalar=scalar, scalar_bits=4, inputs=inputs)
            method.multiply(flow, curve)
            product = curve.multiply(scalar, point)
            if refused or product is None:
                assert flow.result is (Result.BAD_ELEMENT if refused else Result.IDENTITY)
            else:
                assert (flow.result, tuple(flow.outputs.values())) == (Result.OK, product)


@each_toy
def test_every_multiple_of_every_point(toy):
    core = simulated(*toy)
    curve = core.curve
    for point in every_point(curve):
        if curve.form == "edwards" and point == (1, 1):
            assert core.multiply(3, point).result is Result.BAD_ELEMENT
            continue
        product = None
        for scalar in range(curve.order * curve.cofactor + 2):
            outcome = core.multiply(scalar, point)
            assert (outcome.status, outcome.element) == ("ok" if product else "identity", product)
            assert outcome.cycles == core.manifest.operations["mul"].cycles
            product = curve.add(product, point)


@each_toy
def test_every_pair_off_the_curve_is_refused(toy):
    core = simulated(*toy)
    pairs = {(x, y) for x in range(128) for y in range(128)} - set(every_point(core.curve))
    assert {core.multiply(5, pair).result for pair in pairs} == {Result.BAD_ELEMENT}
    assert_verifies(core)


@pytest.mark.parametrize(
    ("toy", "settings"),
    [
        (TOY_EDWARDS, MACHINES[1].settings(2)),
        (TOY_HESSIAN, MACHINES[3].settings(2)),
        (TOY_EDWARDS, {"units.pipo.count": 0, "storage.kind": "ram", "algorithm.scalar_bits": 1}),
        (TOY_HESSIAN, {"units.pipo.digit": 7, "units.hybrid.digit": 9}),
        pytest.param(TOY_EDWARDS, MACHINES[0].settings(3), marks=long),
        pytest.param(TOY_HESSIAN, MACHINES[2].settings(7), marks=long),
        pytest.param(TOY_HESSIAN, replace(MACHINES[3], singles=2).settings(3), marks=long),
    ],
    ids=[
        "edwards-no-hybrid",
        "hessian-no-hybrid",
        "hybrids-alone-on-ram",
        "bit-parallel",
        "pipelined",
        "pipelined-bit-parallel",
        "two-multipliers",
    ],
)
def test_other_machines(toy, settings):
    assert_verifies(simulated(toy[0], toy[1] | settings), count=50)


def test_a_hessian_curve_with_any_c(tmp_path):
    toy = load_curve("toy-hessian-b7")
    root = toy.field(0x35)
    generator = tuple((toy.field(value) * root).value for value in toy.generator)
    curve = replace(toy, name="scaled", c=root**3, d=toy.d * root, generator=generator)
    (path := tmp_path / "scaled.toml").write_text(tomli_w.dumps(curve_to_table(curve)))
    core = simulated(TOY_HESSIAN[0], TOY_HESSIAN[1] | {"curve": str(path)})
    assert_right(core, enumerate(every_point(curve)))
    assert_verifies(core)


@pytest.mark.parametrize("curve", ["toy-edwards-b7", pytest.param("edwards-b163", marks=long)])
def test_the_edwards_ladder_on_polynomial_basis_units(curve, tmp_path):
    core = simulated(design_file(tmp_path, curve, units={"malu": {"count": 2, "digit": 4}}))
    assert core.manifest.basis is None
    assert_verifies(core)


@pytest.mark.parametrize("curve", ["toy-ec-b7", pytest.param("B-233", marks=long)])
def test_the_weierstrass_ladder_on_hybrid_units(curve, tmp_path):
    units = {"hybrid": {"count": 2, "digit": 5}, "rotator": {}}
    core = simulated(design_file(tmp_path, curve, units=units, storage={"kind": "registers"}))
    assert len(core.manifest.basis) == core.curve.field.bits
    assert_verifies(core)


@pytest.mark.parametrize(("toy", "triples"), [(TOY_EDWARDS, 3), (TOY_HESSIAN, 1)])
def test_the_compiler_finds_the_triple_products(toy, triples):
    schedule = compile_design(load_design(*toy)).microcode.schedule
    runs = schedule.program.frequencies()
    block = max(runs, key=runs.get)
    operands = (placed.option.operands.values() for placed in schedule.blocks[block].placements)
    assert sum(len(each) == 3 and block.graph.one not in each for each in operands) >= triples


@each_machine
def test_the_compiled_step_is_within_the_published_one(machine):
    assert machine.step(163, 11) <= machine.published_step(163, 11)


@long
@each_machine
@each_size
def test_the_step_on_the_verilog(machine, m, digit, tmp_path):
    def bench_cycles(bits):
        """Icarus needs no long build, and with so few bits the bench is soon over."""
        settings = machine.settings(digit) | {"algorithm.scalar_bits": bits}
        folder = editable(machine.preset(m), settings, tmp_path / str(bits))
        printed = succeed("make", "test", cwd=folder)
        assert "PASS" in printed
        results = re.sub(r"(?m)^  (Icarus will take|\d+%, about) .*\n", "", printed)  # progress
        return int(re.search(r"generator\s+result 0 after (\d+) cycles", results)[1])

    step = bench_cycles(4) - bench_cycles(3)
    assert step == machine.step(m, digit) <= machine.published_step(m, digit)


@pytest.mark.parametrize(
    ("machine", "m"),
    [
        pytest.param(MACHINES[0], 163, id="edwards163"),
        pytest.param(MACHINES[0], 233, id="edwards233", marks=long),
        pytest.param(MACHINES[2], 163, id="hessian163", marks=long),
        pytest.param(MACHINES[2], 233, id="hessian233", marks=long),
    ],
)
def test_a_preset_gives_the_known_answers_in_time(machine, m):
    core = simulated(machine.preset(m))
    curve, known = core.curve, products(core.curve.name)
    assert known
    for case in known:
        assert core.multiply(case.scalar, case.element).element == case.result
    scalars = (0, 1, curve.order - 1, curve.order)
    outside = curve.add(curve.generator, small_order_point(curve))
    outcomes = assert_right(core, [(3, outside), *((k, curve.generator) for k in scalars)])
    assert outcomes[0].status == "ok"
    assert outcomes[0].cycles <= machine.published_ladder(m)


def small_order_point(curve):
    return (1, 1) if curve.form == "edwards" else (0, 1)


@long
@pytest.mark.parametrize("m", DIGITS)
def test_nist_vectors_pass_through_the_edwards_cores(m):
    verification = curvesmith.verify(f"edwards{m}-hybrid", vectors=cavp_path())
    assert (verification.cases, verification.failures) == (50, ())


def refusal(design, directory, settings):
    done = commands.curvesmith("build", design, "-o", directory / "core", settings=settings)
    assert not (directory / "core").exists()
    return done.error


def changed_curve(directory, name, **changes):
    table = curve_to_table(load_curve(name))
    for key, value in changes.items():
        table[key] = table[key] | value if isinstance(value, dict) else value
    (path := directory / "curve.toml").write_text(tomli_w.dumps(table))
    return path


@pytest.mark.parametrize(
    ("name", "changes", "reason"),
    [
        ("edwards", {"coefficients": {"d2": "0x2"}}, "Tr(d2) = 0"),
        ("hessian", {"field": {"modulus": "0x43"}, "generator": ["0x0", "0x1"]}, "m = 6 is even"),
        (
            "hessian",
            {
                "coefficients": {"d": "0x0"},
                "order": "0x3",
                "cofactor": 43,
                "generator": ["0x0", "0x1"],
            },
            "d = 0",
        ),
    ],
)
def test_an_unfit_curve_is_refused_with_the_reason(name, changes, reason, tmp_path):
    path = changed_curve(tmp_path, f"toy-{name}-b7", **changes)
    assert reason in refusal(f"{name}163-hybrid", tmp_path, {"curve": path})


def test_a_field_with_no_normal_basis_is_refused_with_the_reason(tmp_path):
    path = changed_curve(
        tmp_path,
        "toy-edwards-b7",
        field={"modulus": "0x1009"},
        coefficients={"d1": "0x3", "d2": "0x200"},
        order=2027,
        generator=[2942, 2445],
    )
    message = refusal("edwards163-hybrid", tmp_path, {"curve": path})
    assert "units.pipo: GF(2^12) has no Gaussian normal basis of even type" in message


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"units.malu.count": 1}, "Use units of one basis"),
        ({"units.rotator.count": 0}, "none of them can"),
        ({"storage.kind": "shared-ram"}, "it takes two operands at once"),
        ({"constants": "loaded"}, 'needs constants = "wired"'),
        ({"units.hybrid.digit": 0}, "units.hybrid.digit"),
    ],
)
def test_an_unfit_machine_is_refused_with_the_reason(settings, reason, tmp_path):
    assert reason in refusal(TOY_EDWARDS[0], tmp_path, TOY_EDWARDS[1] | settings)


def test_an_edwards_generator_of_order_2_is_refused(tmp_path):
    curve = replace(load_curve("toy-edwards-b7"), order=2, cofactor=71, generator=(1, 1))
    settings = {"curve": curve_to_table(curve)}
    with pytest.raises(curvesmith.InputError, match="generator of odd order"):
        curvesmith.build(TOY_EDWARDS[0], tmp_path, settings=settings)
