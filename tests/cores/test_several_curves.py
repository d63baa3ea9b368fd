"""A core with `curves`, on the Verilog: each curve's answers, and what may not pass among them."""

import json
from itertools import product
from random import Random

import pytest
import tomli_w

import curvesmith as api
from curvesmith.algebra import PrimeField
from curvesmith.catalog import curve_to_table, load_curve
from curvesmith.design import compile_design, load_design
from curvesmith.folder.manifest import Register, Result, SlotType
from curvesmith.formulas.weierstrass.loaded import parameters
from curvesmith.simulate import perform, slots
from tests.support.commands import curvesmith
from tests.support.cores import built, simulated
from tests.support.shared import MULTICURVE, TOY_SHARED
from tests.support.toy_curves import every_curve, toy_curve

long = pytest.mark.long
TOY = TOY_SHARED[1]
LOADED = toy_curve(PrimeField(211), 5, 9)


@pytest.fixture
def core():
    return simulated(*TOY_SHARED)


def success(operation, seed=0):
    return next(each for each in operation.random_trials(100, seed) if each.result is Result.OK)


@pytest.mark.parametrize(
    "settings",
    [
        TOY,
        pytest.param({}, marks=long),
        pytest.param(TOY | {"pipeline.control": 2, "compiler.unroll": 2}, marks=long),
        pytest.param(TOY | {"units.modmul.digit": 2, "units.modmul.count": 2}, marks=long),
        pytest.param(
            TOY | {"units.modmul.digit": 64, "storage.registered_read": False}, marks=long
        ),
        pytest.param(TOY | {"operations": "none", "loaded_curve_bits": "none"}, marks=long),
        pytest.param({"curves": "secp112r2,secp160r1", "loaded_curve_bits": 161}, marks=long),
    ],
    ids=str,
)
def test_verify_covers_every_operation_of_every_curve(settings):
    found = api.verify("multicurve", settings=settings, count=3)
    assert found.failures == ()
    assert list(found.operations) == list(load_design("multicurve", settings).operations)


def test_curves_alternate_and_leave_nothing_in_each_others_slots(core):
    """Each operation follows each other one, whose numbers may be longer than its own."""
    trials = [success(operation) for operation in core.design.operations.values()]
    nothing = dict.fromkeys(core.manifest.slots, 0)
    for earlier, later in product(trials, repeat=2):
        perform(core, earlier.operation, earlier.inputs)
        assert perform(core, later.operation, later.inputs).outputs == later.outputs
        assert {name: core.read_slot(name) for name in nothing} == nothing | later.outputs


@pytest.mark.parametrize("stride", [24, pytest.param(1, marks=long)])
def test_no_bit_above_a_smaller_curves_value_is_ignored(core, stride):
    tried = 0
    for operation in core.design.operations.values():
        usual = success(operation).inputs
        for name, (_, bits) in operation.inputs().items():
            for bit in range(bits, 32 * core.manifest.slots[name].words, stride):
                trial = operation.expect({**usual, name: usual[name] | 1 << bit})
                answer = perform(core, trial.operation, trial.inputs)
                assert trial.accepts(answer.result, answer.outputs), trial
                tried += trial.result is not Result.OK
    assert tried > 1000 // stride


def test_a_partly_loaded_curve_never_gives_ok(core):
    """The words that are left out are mostly 0, so the rest would be a good curve."""
    manifest, flaws = core.manifest, 0
    for name in (name for name in manifest.operations if name.startswith("loaded")):
        trial, record = success(core.design.operations[name]), manifest.operations[name]
        values = [trial.inputs[slot] for slot in record.inputs]
        writes = slots.operand_writes(manifest, trial.inputs.get("k"), values, name)
        of_curve = (slot for slot in record.inputs if manifest.slots[slot].type is SlotType.CURVE)
        addresses = [at for slot in of_curve for at in slots.slot_addresses(manifest, slot)]
        for flawed, strobes in product(addresses, (0b0000, 0b0111, 0b1110)):
            assert perform(core, name, trial.inputs).outputs == trial.outputs
            for address, word in writes:
                core.bus.write(address, word, strobes if address == flawed else 0b1111)
            core.bus.write(Register.COMMAND, record.code)
            assert core.wait().result in (Result.BAD_ELEMENT, Result.BAD_SCALAR)
            flaws += 1
    assert flaws == 3 * 2 * (3 + 6 + 6)


@long
@pytest.mark.parametrize("prime", [5, 7, 13])
def test_every_curve_of_a_tiny_field_can_be_loaded(core, prime):
    rng, signed = Random(prime), 0
    for curve in every_curve(PrimeField(prime)):
        given, order = parameters(curve), curve.order
        for point, k in product(curve.elements()[1:], range(order + 2)):
            answer = perform(core, "loaded34_mul", {**given, "k": k, "x": point[0], "y": point[1]})
            assert (answer.outputs and tuple(answer.outputs.values())) == curve.multiply(k, point)
        for d, k in product(range(1, order), repeat=2):
            e, (x, y) = rng.randrange(2 * order), curve.multiply(d, curve.generator)
            r = curve.multiply(k, curve.generator)[0] % order
            s = (e + r * d) * pow(k, -1, order) % order
            answer = perform(core, "loaded34_ecdsa_sign", {**given, "d": d, "k": k, "e": e})
            assert answer.outputs == ({"r": r, "s": s} if r and s else None)
            for tried in (s, rng.randrange(order)):
                inputs = {**given, "x": x, "y": y, "e": e, "r": r, "s": tried}
                trial = core.design.operations["loaded34_ecdsa_verify"].expect(inputs)
                assert perform(core, trial.operation, inputs).result is trial.result
                assert tried != s or (trial.result is Result.OK) == bool(r and s)
            signed += bool(r and s)
    assert signed


@long
def test_the_model_agrees_on_a_loaded_curve(core):
    inputs = {**parameters(LOADED), "d": 3, "k": 5, "e": 7}
    answer = perform(core, "loaded34_ecdsa_sign", inputs)
    run = compile_design(core.design).model("loaded34_ecdsa_sign", inputs.pop("k"), inputs)
    assert (run.result, run.outputs, run.cycles) == (Result.OK, answer.outputs, answer.cycles)


class TestChoosingTheCurve:
    @pytest.fixture(autouse=True)
    def _folder(self):
        self.folder = built(*TOY_SHARED)

    @pytest.mark.parametrize("name", [None, *TOY["curves"].split(",")])
    def test_run_takes_the_named_curve_or_the_first(self, name):
        curve = load_curve(name or "toy-ec-p251")
        ran = curvesmith(
            "run", self.folder, "--scalar=5", "--json", *["--curve", name] * bool(name)
        )
        assert ran.json["element"] == list(map(hex, curve.answer(5, curve.generator)))

    def test_another_curve_is_loaded(self, tmp_path):
        path = tmp_path / "mine.toml"
        path.write_text(tomli_w.dumps(curve_to_table(LOADED)))
        assert api.run(self.folder, 5, curve=path).element == LOADED.multiply(5, LOADED.generator)
        found = api.verify(self.folder, curve=path, count=3)
        assert found.passed and list(found.operations) == ["mul", "ecdsa_sign", "ecdsa_verify"]

    def test_a_curve_that_the_core_lacks_is_an_error(self):
        for design, curve in (
            (self.folder, "P-256"),
            (self.folder, "toy-ec-b7"),
            ("b233", "B-163"),
        ):
            assert (
                "does not compute on"
                in curvesmith("run", design, "--scalar=1", "--curve", curve).error
            )

    def test_the_manifest_and_the_datasheet_list_them(self):
        curves = json.loads((self.folder / "manifest.json").read_text())["curves"]
        assert [each["name"] for each in curves] == [*TOY["curves"].split(","), None]
        assert "`sw/multicurve_toyecp251_protocols.h`" in (self.folder / "README.md").read_text()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"curves": "P-256,B-233"}, "B-233 cannot share a core"),
        ({"curves": "P-256,secp256r1"}, "two of them would be p256"),
        ({"curves": "P-256,nothing"}, "curves: "),
        ({"curves": "curve25519,curve448"}, "top bits of u"),
        ({"curves": "P-256", "curve": "P-256"}, "takes the place of `curve`"),
        ({"curve": "P-256", "loaded_curve_bits": 256}, "it goes with `curves`"),
        ({"operations": "ecdsa_sgn"}, "none of the curves has"),
        ({"algorithm.weierstrass.blinding": "both"}, 'blinding = "none"'),
        ({"constants": "loaded"}, "needs constants = wired"),
        ({"storage.kind": "registers"}, "needs storage.kind = ram"),
        ({"security.faults": True}, "for a core with one curve"),
        ({"units.montmul.count": 1}, "cannot serve several curves"),
        ({"units.divsteps.count": 0}, "needs a divsteps"),
        ({"units.modmul.reduction": "folding"}, "cannot fold"),
    ],
)
def test_what_cannot_work_is_refused(settings, message):
    chosen = {"operations": "none"} | ({} if "curve" in settings else TOY) | settings
    with pytest.raises(api.InputError, match=message):
        compile_design(load_design("multicurve", chosen))


def test_curve_and_curves_replace_each_other():
    assert load_design("multicurve", {"curve": "curve25519"}).file.curves is None
    assert "p384_ecdsa_sign" in load_design("p256", {"curves": "P-256,P-384"}).operations


@long
def test_the_presets_cycles():
    operations = simulated(*MULTICURVE).manifest.operations
    cycles = {
        "mul": 35_079,
        "ecdsa_verify": 47_158,
        "secp256k1_mul": 35_079,
        "secp256k1_ecdsa_verify": 47_142,
        "p384_mul": 69_210,
        "p384_ecdsa_verify": 94_395,
        "curve25519_mul": 31_827,
        "edwards25519_eddsa_verify": 42_338,
    }
    assert {name: operations[name].cycles for name in cycles} == cycles
