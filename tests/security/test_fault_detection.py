"""`security.faults`. tests/measure/test_faults.py has the same campaigns on cores without it."""

import re
from pathlib import Path
from random import Random

import pytest

import curvesmith
from curvesmith.api.cores import locate_core
from curvesmith.folder.manifest import Command, Register, Result
from curvesmith.measure.asic.library import load_library
from curvesmith.measure.asic.mapping import MappedFolder
from curvesmith.simulate.bus import Bus
from curvesmith.simulate.model import Model
from curvesmith.simulate.rtl import Rtl
from tests.support import cells
from tests.support.cores import TOY_NAF, assert_verifies, editable, simulated
from tests.support.folders import succeed
from tests.support.secure import BINARY_41, PRIME_40, TOY_PROTECTED, TOY_SECURE, changed

FAULTS = {"security.faults": True}
IN_THE_CORE = {"storage.kind": "ram", "storage.external_inputs": False, "constants": "wired"}
UNITS = {
    "pipelined": ("p256-fast", {"curve": PRIME_40, "algorithm.table_bytes": 256}),
    "word by word": ("p256-small", {"curve": PRIME_40}),
    "folding": ("x25519", {"curve": "toy-montgomery-p241"}),
    "bit-serial": ("hecc81-lowpower", {"curve": "toy-g2-p127", **IN_THE_CORE}),
    "Booth": ("hecc81-lowpower-tuned", {"curve": "toy-g2-p127", **IN_THE_CORE}),
    "normal basis": ("edwards163-hybrid", {"curve": "toy-edwards-b7", **IN_THE_CORE}),
    "fast binary": ("b163-fast", {"curve": BINARY_41}),
}


def campaign(core, **options):
    return curvesmith.faults(core[0], settings=core[1], **{"jobs": 1, **options})


def assert_holds(report):
    assert report.wrong == 0, report.examples
    assert report.hung < report.runs / 100
    assert report.detected > report.runs / 10


def exposed(core):
    """Return a driver whose model's storage can be flipped."""
    driver = simulated(*core)
    driver.model = Model(Rtl.of_folder(driver.folder), with_state=True)
    driver.bus = Bus(driver.model, driver.manifest.bus, driver.manifest.address_bits)
    driver.reset()
    return driver


def test_no_flip_gives_a_wrong_answer():
    assert_holds(campaign(TOY_PROTECTED, runs=5000))


@pytest.mark.parametrize("seed", range(1, 9))
def test_no_power_up_state_raises_a_false_alert(seed):
    core = simulated(*TOY_PROTECTED, seed=seed)
    assert_verifies(core, count=1)
    assert core.zeroize().result is Result.OK and not core.model["alert"]


@pytest.mark.parametrize("ending", ["zeroize", "reset"])
@pytest.mark.parametrize("place", ["sequencer.pc", "slot_k_register.value", "malu0.result_shadow"])
def test_a_fault_erases_the_core_and_locks_it_until_it_is_acknowledged(place, ending):
    core = exposed(TOY_PROTECTED)
    point, model = core.curve.generator, core.model
    core.bus.write(Register.IRQ, 1)
    core.start("mul", 45, point)
    model.tick(150)
    assert any(value for name, value in model.state().items() if ".words[" in name)
    model.flip(next(each for each in model.storage() if each.name == f"core.{place}"), 0)
    model.tick(40)
    assert model["alert"] and model["irq"] and core.status()[:2] == (False, True)
    working = (".words[", "k_register", "malu0", "squarer0", "flag")
    assert not any(v for name, v in model.state().items() if any(w in name for w in working))

    core.abort()
    assert core.multiply(45, point).result is Result.FAULT and core.read_slot("x") == 0
    core.zeroize() if ending == "zeroize" else core.reset()
    assert not model["alert"]
    assert core.multiply(45, point).element == core.curve.multiply(45, point)


def test_a_flip_in_a_stored_output_shows_in_the_second_status():
    core = exposed(TOY_PROTECTED)
    assert core.multiply(45, core.curve.generator).result is Result.OK
    ram = next(each for each in core.model.storage() if each.name.endswith("words"))
    core.model.flip(ram, ram.bits)  # in the second word, which is the slot y
    assert core.status().result is Result.OK
    core.read_slot("y")
    assert core.status().result is Result.FAULT and core.read_slot("x") == 0
    core.bus.write(Register.COMMAND, Command.ZEROIZE)
    assert core.wait().result is Result.OK


@pytest.mark.parametrize(
    ("design", "settings", "cause"),
    [
        ("ecc163-superscalar", {}, 'issue = "static"'),
        ("p256-tiny", {}, "a word-serial core"),
        ("hecc83-8051", {}, 'issue = "static"'),
        ("b233", {"constants": "loaded"}, 'constants = "wired"'),
        ("b233", {"storage.kind": "shared-ram"}, "a shared RAM"),
        ("b233", {"storage.external_inputs": True}, "external_inputs = false"),
    ],
)
def test_it_is_refused_where_it_would_not_hold(design, settings, cause, tmp_path):
    with pytest.raises(curvesmith.InputError, match=f"security.faults: .*{cause}"):
        curvesmith.build(design, tmp_path / "core", settings={**settings, **FAULTS})


def test_the_folder_lints_and_passes_its_bench(tmp_path):
    assert "PASS" in succeed("make", "lint", "test", cwd=editable(*TOY_PROTECTED, tmp_path))


@pytest.mark.long
def test_the_asic_flow_keeps_every_twin_and_shadow(tmp_path):
    library = load_library(cells.tiny_library(tmp_path))
    netlist = MappedFolder(locate_core(*TOY_PROTECTED).path, library).core
    flops = [each.unit for each in netlist.instances if each.cell.storage]
    for twin in {unit for unit in flops if unit.endswith("_twin")} | {"microcode_twin"}:
        assert flops.count(twin) == flops.count(twin.removesuffix("_twin")) > 0
    stored = exposed(TOY_PROTECTED).model.storage()
    shadows = sum(each.bits for each in stored if re.fullmatch(r"core.malu0.\w+_shadow", each.name))
    assert flops.count("malu0") == 2 * shadows > 0


@pytest.mark.long
@pytest.mark.parametrize(
    ("core", "operation", "runs"), [(TOY_PROTECTED, "mul", 2000), (TOY_SECURE, "ecdsa_sign", 1000)]
)
def test_the_checks_survive_synthesis(core, operation, runs):
    assert_holds(campaign(core, operation=operation, netlist=True, runs=runs))


@pytest.mark.long
@pytest.mark.parametrize(
    ("files", "attribute"), [("twin_boundary", "keep_hierarchy, "), ("shadowed_*", "(* keep *)")]
)
def test_they_survive_only_because_of_their_attributes(files, attribute, tmp_path):
    folder = editable(*TOY_PROTECTED, tmp_path)
    for path in folder.glob(f"rtl/b233_{files}.v"):
        path.write_text(path.read_text().replace(attribute, ""))
    assert campaign((folder, None), netlist=True, runs=2000).wrong


@pytest.mark.long
@pytest.mark.parametrize("name", UNITS)
def test_every_kind_of_unit_takes_shadows(name, tmp_path):
    core = changed(UNITS[name], FAULTS)
    succeed("make", "lint", cwd=editable(*core, tmp_path))
    for seed in range(1, 5):  # for the state at power-up
        driver = simulated(*core, seed=seed)
        assert_verifies(driver, count=1)
        assert driver.zeroize().result is Result.OK and not driver.model["alert"]
    assert_holds(campaign(core, runs=3000))


@pytest.mark.long
@pytest.mark.parametrize(
    "core",
    [
        *(changed(TOY_PROTECTED, {"bus": bus}) for bus in ("apb", "ahb-lite", "wishbone")),
        changed(TOY_PROTECTED, {"storage.kind": "registers", "zeroize_pin": True}),
        changed(TOY_PROTECTED, {"storage.registered_read": True, "algorithm.blinding": "both"}),
        changed(TOY_PROTECTED, {"pipeline.control": 2, "pipeline.zero_test": 1}),
        changed(TOY_NAF, {**FAULTS, "storage.kind": "ram", "constants": "wired"}),
    ],
)
def test_it_holds_with_other_settings(core):
    assert_holds(campaign(core, runs=10_000, seed=Random(str(core[1])).getrandbits(16)))


@pytest.mark.long
def test_every_control_bit_in_every_cycle():
    core = changed(TOY_PROTECTED, {"curve": BINARY_41, "units.malu.digit": 14})
    assert_holds(campaign(core, exhaustive=True, jobs=2))


@pytest.mark.long
@pytest.mark.parametrize("operation", ["mul", "ecdsa_sign", "ecdsa_verify"])
def test_signatures_are_wrong_only_without_it(operation):
    plain = ("p256", {"curve": PRIME_40, "algorithm.table_bytes": 256})
    assert campaign(plain, operation=operation, runs=2000).wrong or operation == "ecdsa_verify"
    assert_holds(campaign(changed(plain, FAULTS), operation=operation, runs=2000))


@pytest.mark.long
@pytest.mark.parametrize("operation", ["ecdh", "ecdsa_sign", "ecdsa_verify"])
def test_it_holds_with_every_other_defence(operation):
    assert_holds(campaign(TOY_SECURE, operation=operation, runs=20_000, jobs=2))


def test_the_copies_of_an_extensions_outputs_raise_no_false_alert():
    curve = str(Path(__file__).parents[1] / "data/toy-ec-b5x2.toml")
    design, settings = TOY_PROTECTED
    core = simulated(design, settings | {"curve": curve})
    core.model.tick(4)
    assert not core.model["alert"]
    assert_verifies(core, count=1)
