"""The units that several curves share. The prover has no method for such a core's programs."""

import pytest

from curvesmith import prove
from tests.support.cores import editable
from tests.support.proofs import edit, failures
from tests.support.shared import MULTICURVE, TOY_SHARED

pytestmark = pytest.mark.long

BEYOND_IT = {"shell", "program", "loaded curves", "formulas"}


@pytest.mark.parametrize("design", [TOY_SHARED, MULTICURVE], ids=["toy", "multicurve"])
def test_the_units_are_proved_for_each_curve_that_is_built_in(design):
    proof = prove(design[0], settings=design[1])
    assert failures(proof).keys() == BEYOND_IT
    assert sum(each.name.startswith("unit: ") for each in proof.obligations) == 4


@pytest.mark.parametrize(
    ("module", "old", "new", "unit"),
    [
        ("negated_inverse", "left   <= left - 1'b1", "left   <= left >> 1", "modmul0"),
        ("shared_modmul", "start_mul}", "start_mul && !active[4]}", "modmul0"),
        ("shared_divsteps", "start_inv ? prime : order", "prime", "divsteps0"),
    ],
    ids=["a short set-up", "only a product that follows another", "the wrong modulus"],
)
def test_a_fault_in_a_shared_unit_is_found(module, old, new, unit, tmp_path):
    folder = editable(*TOY_SHARED, tmp_path)
    edit(folder, module, old, new)
    assert failures(prove(folder)).keys() == BEYOND_IT | {f"unit: {unit}"}
