"""The word-serial machine. The promises, the vectors and the walk have it among their cores too."""

import random
from pathlib import Path

import pytest

import curvesmith
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Manifest, Register, Result
from tests.support.cores import TOY_TINY, editable, replace_once, simulated
from tests.support.folders import attempt, succeed

long = pytest.mark.long

X25519 = {"curve": "curve25519", "name": "x25519-tiny"}
P256_CYCLES = {
    "mul": 1_105_025,
    "add": 86_591,
    "mul_base": 1_103_106,
    "ecdsa_sign": 1_202_706,
    "ecdsa_verify": 2_392_924,
    "decompress": 88_227,
}


@pytest.mark.parametrize(
    ("settings", "cycles"),
    [({}, P256_CYCLES), (X25519, {"mul": 1_064_118})],
    ids=["P-256", "X25519"],
)
def test_cycles(settings, cycles):
    core = compile_design(load_design("p256-tiny", settings))
    assert {name: core.fixed_cycles(name) for name in core.design.operations} == cycles


@pytest.mark.parametrize(
    "settings",
    [
        TOY_TINY[1],
        pytest.param(X25519, marks=long),
        # An order longer than the prime; a cofactor; and a top word that is nearly empty.
        *(pytest.param({"curve": c}, marks=long) for c in ("secp160r1", "secp128r2")),
        pytest.param({"curve": "P-521", "operations": "none", "algorithm.add": False}, marks=long),
        pytest.param({"algorithm.blinding": "coordinates", "curve": "secp112r1"}, marks=long),
    ],
    ids=str,
)
def test_every_operation_verifies(settings):
    assert curvesmith.verify("p256-tiny", settings=settings, count=3).failures == ()


def with_strict_sram(design, settings, directory):
    folder = editable(design, settings, directory)
    (memory,) = Manifest.read(folder).memories
    model = (Path(__file__).parents[1] / "data" / "strict_sram.v").read_text()
    (folder / "rtl" / f"{memory}.v").write_text(model.replace("MODULE_NAME", memory))
    return folder


@pytest.mark.parametrize(
    "settings", [TOY_TINY[1], pytest.param({"curve": "secp112r1"}, marks=long)], ids=str
)
def test_no_unknown_bit_of_a_strict_sram_reaches_the_bus(settings, tmp_path):
    """The folder's bench runs every operation, and fails on an X. P-256 would take 20 minutes."""
    folder = with_strict_sram("p256-tiny", settings, tmp_path)
    assert "PASS" in succeed("make", "test", "SIMULATOR=icarus", cwd=folder)


@long
def test_the_strict_sram_finds_a_core_that_leans_on_a_held_output(tmp_path):
    """This storage skips each read of the word that it read last, which the plain RAM allows."""
    plain, strict = editable(*TOY_TINY, tmp_path / "plain"), with_strict_sram(*TOY_TINY, tmp_path)
    skipping = """reg [32:0] held;
    always @(posedge clk) held <= clear || writes ? 0 : reads ? {1'b1, place} : held;
    wire wiped"""
    for folder, passes in ((plain, True), (strict, False)):
        path = folder / "rtl/p256_tiny_word_storage.v"
        replace_once(path, "wire                    wiped", skipping)
        replace_once(path, "wiping || reads ||", "wiping || (reads && held != {1'b1, place}) ||")
        assert ("PASS" in attempt("make", "test", "SIMULATOR=icarus", cwd=folder).stdout) == passes


@long
def test_the_preset_verifies_with_garbage_for_a_strict_srams_unknown_bits(tmp_path):
    folder = with_strict_sram("p256-tiny", {}, tmp_path)
    assert curvesmith.verify(folder, count=3).failures == ()


@pytest.mark.parametrize(
    ("settings", "strobes", "word"),
    [({}, [0b1111], 0xAABBCCDD), pytest.param({"bus": "wishbone"}, [4, 1], 0xBB00DD, marks=long)],
    ids=["words", "bytes"],
)
def test_what_the_host_leaves_out_of_a_slot_is_zero(settings, strobes, word):
    core, rng = simulated("p256-tiny", settings), random.Random(1)
    curve, slot = core.curve, core.manifest.slots["k"]
    assert core.multiply(rng.randrange(curve.order), curve.generator).result is Result.OK
    for strobe in strobes:
        core.bus.write(slot.offset + 4, 0xAABBCCDD, strobe)
    for name, value in zip("xy", curve.generator, strict=True):
        core.write_slot(name, value)
    core.bus.write(Register.COMMAND, core.manifest.operations["mul"].code)
    assert core.finish().element == curve.multiply(word << 32, curve.generator)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"algorithm.table_bytes": 8192}, "algorithm.table_bytes = 0"),
        ({"algorithm.blinding": "scalar"}, 'algorithm.blinding = "coordinates"'),
        ({"units.wordmac.count": 2}, "one wordmac"),
        ({"units.modadd.count": 1}, "one wordmac"),
        ({"storage.kind": "ram"}, 'storage.kind = "word-ram"'),
        ({"storage.external_inputs": True}, "storage.external_inputs"),
        ({"pipeline.control": 1}, "pipeline"),
        ({"issue": "dynamic"}, "storage|issue"),
        ({"constants": "loaded"}, "wired"),
        ({"curve": "toy-ec-b7"}, "prime"),
    ],
    ids=str,
)
def test_what_the_machine_lacks_is_refused_with_the_key_to_change(settings, message):
    with pytest.raises(curvesmith.InputError, match=message):
        compile_design(load_design("p256-tiny", {**TOY_TINY[1], **settings}))
