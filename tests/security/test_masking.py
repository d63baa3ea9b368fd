"""`security.masking`: the answers, and then the leakage."""

import ctypes
from random import Random

import pytest

import curvesmith
from curvesmith.api.cores import locate_core
from curvesmith.catalog.key_forms import key_sizes
from curvesmith.compiler.evaluate import Evaluator
from curvesmith.compiler.signals import Signal
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Result, mask_of
from curvesmith.simulate.answers import perform
from curvesmith.simulate.protocols import Protocols
from tests.support import cells
from tests.support.cores import TOY_LADDER, built, simulated
from tests.support.netlist import secrets_that_reach_timing
from tests.support.secure import TOY_MASKED, TOY_SECURE, changed

SECRETS = {"mul": "k", "mul_base": "k", "ecdh": "k", "ecdsa_sign": "dk"}
MASKED_SIGNER = changed(TOY_MASKED, {"operations": "ecdsa_sign,ecdh"})


def split(operation, inputs, rng):
    """Return the inputs with each secret as one share, and the masks by their slots."""
    order = operation.curve.order
    masks = {name: rng.randrange(order) for name in SECRETS[operation.name]}
    shares = {name: (inputs[name] - mask) % order for name, mask in masks.items()}
    hidden = {"mul": "xy", "ecdh": "x"}.get(operation.name, "")
    masks |= {name: rng.getrandbits(operation.curve.field.bits) for name in hidden}
    return {**inputs, **shares}, masks


@pytest.mark.parametrize("curve", ["toy-ec-p251", "toy-ec-b7"])
@pytest.mark.parametrize("name", SECRETS)
def test_the_formulas_are_right_for_every_scalar_in_any_shares(curve, name):
    operation, rng = (
        load_design("p256-secure", {"curve": curve}).operations[name],
        Random(1),
    )
    for scalar in [*range(operation.curve.order)] * 3:
        inputs = {**operation.random_inputs(rng), "k": scalar}
        shares, masks = split(operation, inputs, rng)
        random = {slot: rng.getrandbits(8) for slot in ("blind_k", "blind_s", "blind_z")}
        given = {**shares, **random, **{mask_of(slot): mask for slot, mask in masks.items()}}
        field, bits = operation.curve.field, operation.scalar_bits
        flow = Evaluator(field, scalar=shares["k"], scalar_bits=bits, inputs=given)
        flow.masks = True
        operation.formula(flow)
        outputs = operation.unmask(flow.outputs, masks) if flow.result is Result.OK else None
        assert operation.expect(inputs).accepts(flow.result, outputs)


@pytest.mark.parametrize("core", [TOY_SECURE, TOY_MASKED])
def test_it_verifies_with_no_masks_written(core):
    assert curvesmith.verify(core[0], settings=core[1], count=3).failures == ()


def test_the_blinding_reaches_the_lowest_bit_of_the_scalar_whatever_the_cofactor():
    design = load_design(*TOY_MASKED)
    assert design.curve.cofactor % 2 == 0
    assert design.method.shared_blinding(design.curve).multiple % 2 == 1


def test_mul_refuses_a_point_outside_the_subgroup():
    core = simulated(*changed(TOY_MASKED, TOY_LADDER[1]))
    curve = core.curve
    for point in filter(None, curve.elements()):
        outcome = core.multiply(3, point)
        if curve.multiply(curve.order, point) is None:
            assert outcome.element == curve.multiply(3, point)
        else:
            assert outcome.result is Result.BAD_ELEMENT


@pytest.mark.parametrize("name", SECRETS)
def test_the_verilog_takes_and_gives_shares(name):
    core, rng = simulated(*TOY_SECURE), Random(1)
    operation = core.design.operations[name]
    for trial in operation.random_trials(8, seed=1):
        shares, masks = split(operation, trial.inputs, rng)
        assert sorted(masks) == sorted(core.manifest.operations[name].masked)
        for slot, mask in masks.items():
            core.write_slot(mask_of(slot), mask)
        outputs = perform(core, name, shares).outputs
        assert operation.unmask(outputs, masks) == trial.outputs
        assert (outputs != trial.outputs) == ("x" in masks)


def test_the_driver_takes_shares():
    located = locate_core(*TOY_SECURE)
    curve, calls = located.curve, Protocols(located.path, key_sizes(located.curve))
    mul = ctypes.byref(ctypes.c_char.in_dll(calls._library, "p256_secure_mul"))

    def joined(*values):
        return b"".join(value.to_bytes(5) for value in values)

    arguments = joined(1000), joined(*curve.generator), ctypes.c_size_t(10)
    masks = joined(234, 7, 8), ctypes.c_size_t(15)
    assert calls.call("start_masked", calls.device, mul, *arguments, *masks).ok
    x, y = curve.multiply(1234, curve.generator)
    assert calls.core.finish().element == (x - 7, y - 8)


@pytest.mark.parametrize("masking", [True, False])
def test_no_address_follows_a_flag(masking):
    design = load_design(TOY_MASKED[0], {**TOY_MASKED[1], "security.masking": masking})
    words = compile_design(design).fixed_schedule().words
    addresses = (s for word in words for name, s in word.controls.items() if "address" in name)
    assert any(isinstance(s, Signal) and s.op == "select" for s in addresses) != masking


@pytest.mark.parametrize(
    ("design", "settings", "cause"),
    [
        ("p256", {"algorithm.blinding": "scalar"}, "rests on blinding"),
        ("p256", {"storage.read_ports": 1}, "reads both of its choices"),
        ("p256", {"storage.kind": "registers"}, "tested only with"),
        ("x25519", {}, "Weierstrass"),
        ("hecc83-compact", {}, "security.masking"),
    ],
)
def test_it_is_refused_where_it_would_not_hold(design, settings, cause, tmp_path):
    with pytest.raises(curvesmith.InputError, match=cause):
        curvesmith.build(design, tmp_path / "core", settings={**settings, "security.masking": True})


@pytest.mark.long
def test_no_secret_has_a_path_to_the_timing(tmp_path):
    assert not secrets_that_reach_timing(built(*MASKED_SIGNER), tmp_path)


def leakage(core, **options):
    return curvesmith.leakage(core[0], settings=core[1], liberty=cells.real_library(), **options)


@pytest.mark.long
@pytest.mark.parametrize(
    ("core", "operation"),
    [
        (TOY_MASKED, "mul"),
        (MASKED_SIGNER, "ecdsa_sign"),
        (TOY_SECURE, "ecdh"),
        (TOY_SECURE, "ecdsa_sign"),
    ],
)
def test_no_cycle_is_flagged_unless_the_randomness_is_replayed(core, operation):
    report = leakage(core, operation=operation, traces=4096)
    assert not report.flagged and bool(report.public_cycles) == (operation == "ecdsa_sign")
    # Short values make little noise. benchmarks/security.py holds full-size cores to 60%.
    assert report.changes.right < 0.65 * report.changes.changes
    assert leakage(core, operation=operation, replay=True).flagged


@pytest.mark.long
def test_blinding_alone_is_flagged_and_gives_the_ladder_away():
    report = leakage(changed(TOY_MASKED, {"security.masking": False, "algorithm.blinding": "both"}))
    assert report.flagged and report.changes.right > 0.9 * report.changes.changes
