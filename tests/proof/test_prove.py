"""The command, on cores as they are generated."""

import pytest

from curvesmith import prove
from tests.support.commands import curvesmith
from tests.support.cores import TOY_NAF, editable
from tests.support.proofs import BINARY, PRIME, failures

SHELL = {"bus", "invariant", "zeroize", "registers", "sealing", "slots", "isolation"}
TOY_P256 = {"curve": "toy-ec-p251", "units.modmul.digit": 4}


def test_a_binary_core_is_proved_link_by_link():
    finished = curvesmith("prove", BINARY[0], "--json", settings=BINARY[1])
    found = finished.json
    assert (finished.status, found["proved"]) == (0, True), found
    names = {each["name"] for each in found["obligations"]}
    assert names >= {"program: mul", "formula: mul", "unit: malu0", "step: recovery"}
    assert names >= {f"shell: {name}" for name in SHELL}
    assert all(o["status"] == "proved" and o["seconds"] >= 0 for o in found["obligations"])
    assert len(found["assumptions"]) == 2


def test_a_prime_core_is_proved_and_names_the_theorem_that_it_needs():
    finished = curvesmith("prove", PRIME[0], settings=PRIME[1])
    assert finished.status == 0, finished.out
    assert "unit: divsteps0" in finished.out and "HOL Light" in finished.out
    assert finished.out.splitlines()[-1].startswith("proved: all ")


def test_what_no_method_fits_is_unproved_and_fails_the_command():
    finished = curvesmith("prove", "hecc83-8051", settings={"curve": "toy-g2-b7"})
    assert finished.status == 1
    assert "runs firmware on a host" in finished.out and "UNPROVED" in finished.out


def test_a_folder_with_no_hints_is_unproved(tmp_path):
    folder = editable(*BINARY, tmp_path)
    (folder / "proof_hints.json").unlink()
    assert failures(prove(folder)).keys() == {"netlist", "shell", "program", "units"}


def test_a_missing_source_is_bad_input(tmp_path):
    folder = editable(*BINARY, tmp_path)
    (folder / "rtl" / "b233_malu.v").unlink()
    assert "b233_malu.v" in curvesmith("prove", folder).error


@pytest.mark.long
def test_a_variable_time_program_is_unproved():
    reasons = failures(prove(TOY_NAF[0], settings=TOY_NAF[1]))
    assert "depends on its data" in reasons["program: mul"]
    assert reasons["shell: sealing"].startswith("it rests on program: mul")


@pytest.mark.long
@pytest.mark.parametrize(
    ("design", "settings"),
    [
        *((BINARY[0], BINARY[1] | {"bus": bus}) for bus in ("wishbone", "axi4-lite", "ahb-lite")),
        (BINARY[0], BINARY[1] | {"algorithm.blinding": "coordinates", "zeroize_pin": True}),
        ("b233-fast", {"curve": "toy-ec-b7"}),
        ("hecc83-compact-tuned", {"curve": "toy-g2-b7", "units.malu.digit": 3}),
        ("p256", TOY_P256),
        ("ed25519", {"curve": "toy-twisted-edwards-p109", "units.modmul.digit": 4}),
    ],
)
def test_other_small_cores_are_proved(design, settings):
    assert failures(prove(design, settings=settings)) == {}


@pytest.mark.long
@pytest.mark.parametrize(
    "preset",
    ["b233", "b233-fast", "hecc83-compact-tuned", "x25519", "p256", "secp256k1", "ed25519"],
)
def test_presets_are_proved_at_full_width(preset):
    assert failures(prove(preset)) == {}
