"""`security.key_slots` and the entropy port, with a CPU that does whatever the bus allows."""

import ctypes
from random import Random

import pytest

import curvesmith
from curvesmith.algebra import ecdsa
from curvesmith.catalog.key_forms import key_sizes
from curvesmith.folder.manifest import KeyCommand, KeyUse, Register, Result
from curvesmith.folder.vectors import odd_elements, suspect_elements
from curvesmith.measure.faults.host import Verdict
from curvesmith.simulate import slots
from curvesmith.simulate.bus import Bus
from curvesmith.simulate.flips import Action, Replay, Transfer
from curvesmith.simulate.model import Model
from curvesmith.simulate.protocols import Protocols
from curvesmith.simulate.rtl import Rtl
from tests.support.cores import built, editable, replace_once, simulated
from tests.support.folders import succeed
from tests.support.secure import TOY_KEYED, TOY_SECURE, changed

KEY, DIGEST, BOTH = 0x12_3456_789B, 0x55_1234_ABCD, KeyUse.SIGN | KeyUse.AGREE
CORES = [TOY_SECURE, pytest.param(TOY_KEYED, marks=pytest.mark.long)]


@pytest.fixture(params=CORES, ids=["secure", "keyed"])
def core(request):
    return simulated(*request.param)


def give(core, command, slot=0, uses=0, **inputs):
    for name, value in inputs.items():
        core.write_slot(name, value)
    core.bus.write(Register.COMMAND, command.word(slot, uses))


def answer(core, *names):
    """Return the result, and the slots' values."""
    return core.wait().result, *map(core.read_slot, names)


def write_key(core, uses=BOTH, key=KEY, slot=0):
    give(core, KeyCommand.WRITE, slot, uses, k=key)
    return answer(core, "x", "y")


def public(core, slot=0):
    give(core, KeyCommand.PUBLIC, slot)
    return answer(core, "x", "y")


def sign(core, **planted):
    give(core, KeyCommand.SIGN, e=DIGEST, **planted)
    return answer(core, "r", "s")


def agree(core, peer):
    give(core, KeyCommand.AGREE, x=peer[0], y=peer[1])
    result, x, share = answer(core, "x", "share")
    return result, (core.curve.field(x) + core.curve.field(share)).value, share


def key_pair(core, key=KEY):
    return Result.OK, *core.curve.multiply(key, core.curve.generator)


def load_key(core, key, uses, withdrawn_after=None):
    """Play the key manager."""
    model, order, words = core.model, core.curve.order, core.manifest.slots["k"].words
    mask = 0x9_8765_4321 * core.manifest.security.masking
    offered = (key - mask) % order | mask << 32 * words
    model["key_valid"], model["key_use"], model["key_data"] = 1, uses, offered & 0xFFFF_FFFF
    give(core, KeyCommand.LOAD)
    for _ in range(withdrawn_after or 200):
        model["key_data"] = offered >> 32 * model["key_index"] & 0xFFFF_FFFF
        model.tick()
    model["key_valid"] = model["key_data"] = 0
    return answer(core, "x", "y")


def test_keys_are_generated_written_and_loaded_and_then_used(core):
    curve = core.curve
    give(core, KeyCommand.GENERATE, 0, BOTH)
    result, *generated = answer(core, "x", "y")
    assert result is Result.OK and public(core) == (result, *generated)
    assert ecdsa.verifies(curve, tuple(generated), DIGEST, *sign(core)[1:])
    peer = curve.multiply(77, curve.generator)
    assert agree(core, peer)[:2] == (Result.OK, curve.multiply(77, tuple(generated))[0])

    assert write_key(core) == public(core) == key_pair(core)
    assert load_key(core, KEY + 1, KeyUse.AGREE) == public(core) == key_pair(core, KEY + 1)
    _, secret, share = agree(core, peer)
    assert secret == curve.multiply(KEY + 1, peer)[0]
    assert (share != agree(core, peer)[2]) == core.manifest.security.masking
    assert core.bus.read(Register.CYCLES) == core.manifest.operations["ecdh"].cycles


def test_a_key_serves_only_its_uses(core):
    nothing = Result.NO_KEY, 0, 0
    assert public(core) == sign(core) == agree(core, core.curve.generator) == nothing
    write_key(core, KeyUse.SIGN)
    assert agree(core, core.curve.generator) == nothing and sign(core)[0] is Result.OK
    load_key(core, KEY, KeyUse.AGREE)
    assert sign(core) == nothing
    beyond = core.manifest.security.key_slots
    for word in (
        KeyCommand.SIGN.word(beyond),
        KeyCommand.LOAD.word(0, 1),
        KeyCommand.WRITE.word(0),
    ):
        core.bus.write(Register.COMMAND, word)
        assert core.wait().result is Result.BAD_COMMAND


def test_a_key_is_committed_whole_or_not_at_all(core):
    order, too_wide = core.curve.order, KEY | 1 << core.manifest.scalar_bits
    for key, refusal in ((0, "identity"), (order, "bad_scalar"), (too_wide, "bad_scalar")):
        write_key(core)
        assert write_key(core, key=key)[0].label == refusal
        assert public(core)[0] is Result.NO_KEY
    assert load_key(core, KEY, BOTH, withdrawn_after=1)[0] is Result.NO_KEY
    assert load_key(core, KEY, 0)[0] is public(core)[0] is Result.NO_KEY
    midway = core.manifest.operations["mul_base"].cycles // 2
    for cycles in (*range(24), midway):
        write_key(core) if cycles in (0, midway) else None
        give(core, KeyCommand.WRITE, 0, BOTH, k=KEY ^ 1)
        core.model.tick(cycles)
        core.zeroize() if cycles % 2 else core.abort()
        core.wait()
        assert public(core)[0] is Result.NO_KEY


def test_slots_outlive_the_zeroize_command_and_nothing_else():
    core = simulated(*TOY_SECURE)

    def pulse():
        core.model["zeroize"] = 1
        core.model.tick()
        core.model["zeroize"] = 0
        core.wait()

    def erase():
        give(core, KeyCommand.ERASE)
        assert answer(core, "x", "y") == (Result.OK, 0, 0)

    for wipe, survives in (
        (core.zeroize, (1, 1)),
        (erase, (0, 1)),
        (pulse, (0, 0)),
        (core.reset, (0, 0)),
    ):
        write_key(core), write_key(core, key=KEY + 1, slot=3)
        wipe()
        for slot, key, kept in zip((0, 3), (KEY, KEY + 1), survives, strict=True):
            assert public(core, slot) == (key_pair(core, key) if kept else (Result.NO_KEY, 0, 0))


def test_the_cpu_cannot_choose_or_repeat_a_nonce(core):
    write_key(core)
    everything = {name: 1 for name in core.manifest.slots if name != "e"}
    signatures = [sign(core, **everything) for _ in range(2)]
    for cycles in (*range(0, 40, 3), core.manifest.operations["ecdsa_sign"].cycles // 2):
        give(core, KeyCommand.SIGN, e=DIGEST)
        core.model.tick(cycles)
        core.write_slot("k", 1)
        assert core.status().busy and core.status().refused
        core.abort()
        assert answer(core, "r", "s") == (Result.ABORTED, 0, 0)
        signatures.append(sign(core))
    core.reset()
    write_key(core)
    signatures.append(sign(core))
    assert len({r for _, r, _ in signatures}) == len(signatures)
    assert all(
        ecdsa.verifies(core.curve, key_pair(core)[1:], DIGEST, r, s) for _, r, s in signatures
    )


def test_a_chosen_point_gets_nothing(core):
    write_key(core)
    curve = core.curve
    outside = [curve.random_element(Random(seed), subgroup=False) for seed in range(6)]
    points = [*odd_elements(curve), *suspect_elements(curve), *outside, (1, 1)]
    bad = [each for each in points if not ecdsa.is_public_key(curve, each) and max(each) < 1 << 64]
    assert len(bad) > 2
    assert {agree(core, point) for point in bad} == {(Result.BAD_ELEMENT, 0, 0)}


def transcript(core, key, seed):
    """Return all that a CPU reads, if it does anything but let a key command run to its end."""
    rng, manifest, bus = Random(seed), core.manifest, core.bus
    assert load_key(core, key, BOTH)[0] is Result.OK
    core.zeroize()
    addresses = [at for name in manifest.slots for at in slots.slot_addresses(manifest, name)]
    seen = []

    def meddle():
        for _ in range(rng.randrange(6)):
            address = rng.choice(addresses)
            bus.write(address, rng.getrandbits(7)) if rng.random() < 0.3 else None
            seen.extend(map(bus.read, (address, Register.STATUS)))

    for _ in range(40):
        meddle()
        give(core, rng.choice([KeyCommand.SIGN, KeyCommand.AGREE, KeyCommand.PUBLIC]))
        meddle()
        core.model.tick(rng.choice([0, 1, 2, 3, 5, 8, 13, 3000]))
        core.abort()
        core.wait()
        # Any operation may now be given only its public operands, or the low word of a secret.
        name, operation = rng.choice(list(manifest.operations.items()))
        for slot, value in zip("xye", (*core.curve.generator, DIGEST), strict=True):
            core.write_slot(slot, value)
        for slot in ("k", "d"):
            bus.write(manifest.slots[slot].offset, 5) if rng.random() < 0.7 else None
        copies = rng.random() < 0.2 and manifest.security.key_slots > 1
        bus.write(Register.COMMAND, KeyCommand.WRITE.word(1, BOTH) if copies else operation.code)
        seen += [name, core.wait().result, *map(bus.read, addresses)]
    assert Result.OK in [each for each in seen if isinstance(each, Result)]
    return seen


@pytest.mark.parametrize("design", CORES, ids=["secure", "keyed"])
def test_nothing_that_the_cpu_reads_depends_on_the_key(design):
    first, second = (transcript(simulated(*design), key, seed=1) for key in (KEY, 0xAB_CDEF_0123))
    assert first == second


@pytest.mark.long
def test_that_comparison_finds_a_key_that_outlives_an_abort(tmp_path):
    folder = editable(*TOY_KEYED, tmp_path)
    replace_once(folder / "rtl/b233_registers.v", "clear <= stop ||", "clear <= rst ||")
    first, second = (transcript(simulated(folder), key, seed=1) for key in (KEY, 0xAB_CDEF_0123))
    assert first != second


def test_a_stuck_or_silent_generator_is_an_error(core):
    write_key(core)
    core.model["entropy_valid"] = 0
    give(core, KeyCommand.SIGN, e=DIGEST)
    core.model.tick(1000)
    core.model["entropy_valid"] = 1
    assert core.wait().result is Result.OK  # a wait is no error, and is not counted
    assert core.bus.read(Register.CYCLES) == core.manifest.operations["ecdsa_sign"].cycles

    core.model["entropy_valid"] = 0
    give(core, KeyCommand.SIGN, e=DIGEST)
    core.model.tick(core.manifest.security.entropy_timeout - 10)
    assert core.status().busy
    assert answer(core, "r", "s") == (Result.NO_ENTROPY, 0, 0)

    core.model.detach_entropy()
    core.model["entropy_valid"], core.model["entropy_data"] = 1, 0x1234
    assert sign(core) == (Result.NO_ENTROPY, 0, 0)
    give(core, KeyCommand.GENERATE, 0, BOTH)
    assert core.wait().result is Result.NO_ENTROPY and public(core)[0] is Result.NO_KEY


@pytest.mark.parametrize("design", CORES, ids=["secure", "keyed"])
def test_the_drivers_calls(design):
    curve = simulated(*design).curve
    calls = Protocols(built(*design), key_sizes(curve))
    calls.random, sizes = lambda size: None, calls.sizes

    def call(name, *arguments, output=sizes.public_key):
        return calls.call(f"key_{name}", calls.device, *arguments, output=output)

    def halves(reply):
        assert reply.ok, reply.status
        half = len(reply.output) // 2
        return int.from_bytes(reply.output[:half]), int.from_bytes(reply.output[half:])

    def scalar(value):
        return value.to_bytes(sizes.private_key)

    generated = halves(call("generate", 0, BOTH))
    assert halves(call("public", 0)) == generated
    signing = "sign", 0, b"\x05", ctypes.c_size_t(1)
    assert ecdsa.verifies(curve, generated, 5, *halves(call(*signing, output=sizes.signature)))

    shares = (scalar(KEY - 9), scalar(9)) if design is TOY_SECURE else (scalar(KEY), None)
    assert halves(call("write", 0, KeyUse.AGREE, *shares)) == curve.multiply(KEY, curve.generator)
    peer = b"".join(each.to_bytes(sizes.secret) for each in generated)
    first, second = map(curve.field, halves(call("agree", 0, peer, output=2 * sizes.secret)))
    assert (first + second).value == curve.multiply(KEY, generated)[0]
    assert call(*signing, output=sizes.signature) == ("no_key", bytes(sizes.signature))

    assert call("write", 0, BOTH, scalar(0), None).status == "bad_scalar"
    assert call("load", 0).status == "no_key"
    assert call("public", 256).status == call("generate", 0, 4).status == "argument"
    assert call("generate", 0, BOTH).ok and calls.call("key_erase", calls.device, 0).ok
    assert call("public", 0).status == "no_key"
    calls.core.model.detach_entropy()
    assert call("generate", 0, BOTH).status == "random"


@pytest.mark.parametrize(
    ("design", "settings", "cause"),
    [
        ("p256", {"security.key_slots": 2}, "chooses the nonce"),
        ("p256", {"security.entropy": "port"}, "nothing in this core takes random bits"),
        ("p256-secure", {"constants": "loaded"}, "a weak curve"),
        ("p256-secure", {"storage.kind": "shared-ram"}, "a shared RAM"),
        ("x25519", {"security.key_slots": 1, "security.entropy": "port"}, "Weierstrass"),
    ],
)
def test_it_is_refused_where_it_would_not_hold(design, settings, cause, tmp_path):
    with pytest.raises(curvesmith.InputError, match=cause):
        curvesmith.build(design, tmp_path / "core", settings=settings)


@pytest.mark.long
@pytest.mark.parametrize("bus", ["apb", "axi4-lite", "ahb-lite", "wishbone"])
def test_every_bus_takes_key_commands_and_passes_the_bench(bus, tmp_path):
    design = changed(TOY_KEYED, {"bus": bus, "security.faults": True})
    core = simulated(*design)
    assert write_key(core) == key_pair(core)
    assert ecdsa.verifies(core.curve, key_pair(core)[1:], DIGEST, *sign(core)[1:])
    assert "PASS" in succeed("make", "lint", "test", cwd=editable(*design, tmp_path))


@pytest.mark.long
def test_erasing_clears_the_store_itself():
    core = simulated(*TOY_SECURE)
    core.model = Model(Rtl.of_folder(core.folder), with_state=True)
    core.bus = Bus(core.model, core.manifest.bus, core.manifest.address_bits)
    core.reset()
    for wipe in (core.reset, lambda: give(core, KeyCommand.ERASE)):
        write_key(core)
        assert any(v for name, v in core.model.state().items() if "store.words" in name)
        wipe()
        core.model.tick(20)
        assert not any(v for name, v in core.model.state().items() if "store.words" in name)


@pytest.mark.long
def test_no_flip_in_the_feeder_or_the_store_spoils_a_signature():
    core = simulated(*TOY_SECURE)
    manifest, model = core.manifest, Model(Rtl.of_folder(core.folder), with_state=True)
    core.model, core.bus = model, Bus(model, manifest.bus, manifest.address_bits)
    core.reset()
    write_key(core)
    writes = [*slots.slot_writes(manifest, "e", DIGEST), (Register.COMMAND, KeyCommand.SIGN)]
    reads = [at for name in "rs" for at in slots.slot_addresses(manifest, name)]
    wait = Transfer(Action.WAIT, Register.STATUS)
    script = [Transfer(Action.WRITE, *each) for each in writes]
    script += [wait, *(Transfer(Action.READ, at) for at in reads), wait]
    replay, rng, verdicts = Replay(core.bus, script, pause=6, limit=10**5), Random(1), []
    storage = [each for each in model.storage() if each.name.startswith("core.feeder.")]
    for _ in range(2000):
        each = rng.choice(storage)
        readings = replay.flip(rng.randrange(50), each, rng.randrange(each.size))
        if readings != replay.clean:
            assert readings[-1] >> 8 == Result.FAULT and not any(readings[-5:-1]), each.name
        verdicts.append(Verdict.RIGHT if readings == replay.clean else Verdict.DETECTED)
    assert verdicts.count(Verdict.DETECTED) > 500
