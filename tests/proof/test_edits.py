"""Faults, wrong hints and harmless edits in a built folder."""

import re

import pytest

from curvesmith import prove, verify
from tests.support import mutations
from tests.support.cores import editable
from tests.support.proofs import BINARY, HYBRID, PRIME, edit, edit_json, failures

WIDE = (
    "p256",
    {"curve": "secp112r1", "operations": [], "algorithm.add": False, "algorithm.scalar_bits": 8},
)
COMB = "p256", {"curve": "secp112r1", "operations": ["mul_base"], "algorithm.table_bytes": 32768}
RARE = "48'h5eed_0bad_c0de"
BACK_DOOR = """
    reg [1:0] knocks;
    always @(posedge clk)
        if (rst) knocks <= 2'd0;
        else if (host_request && host_write && knocks != 2'd3)
            knocks <= host_wdata == 32'h5eed0000 + knocks ? knocks + 2'd1 : 2'd0;
    assign host_rdata = knocks == 2'd3 ? {25'd0, slot_k} : sealed_rdata;
endmodule"""


def test_a_wrong_unit_is_named_with_its_microcode_word(tmp_path):
    folder = editable(*BINARY, tmp_path)
    edit(folder, "malu", "reduced ^ (load_c", "reduced ^ (multiplicand == 7'h55) ^ (load_c")
    proof = prove(folder)
    assert failures(proof).keys() == {"unit: malu0"}
    assert "microcode word" in proof.unproved[0].reason


@pytest.mark.long
@pytest.mark.parametrize(
    ("module", "old", "new"),
    [("gnb_piso", ">> SURPLUS :", ":"), ("gnb_sipo", ".b(b_turned)", ".b(b_turned | 7'd4)")],
    ids=["first product", "second product"],
)
def test_a_fault_in_either_half_of_a_double_product_is_unproved(module, old, new, tmp_path):
    folder = editable(*HYBRID, tmp_path)
    assert failures(prove(folder)).keys() == {"formula: mul"}
    edit(folder, module, old, new)
    assert "wrong result" in failures(prove(folder))["unit: hybrid0"]


def rare_value(folder):
    edit(folder, "digit_product", "held <= a[", f"held <= (a[47:0] == {RARE}) ^ a[")


def dropped_carry(folder):
    """Only a carry that would ripple through a whole lane is lost."""
    carry = "{{DIGIT{carry_in[GUARD-1]}}, carry_in}"
    edit(folder, "modmul", f"given + {carry}", f"given + (&given[DIGIT-1:0] ? 0 : {carry})")


def weak_ram(folder):
    old = "<= write_data[32*i +: BITS]"
    edit(folder, "ram", old, f"{old} ^ (write_data[47:0] == {RARE})")


def back_door(folder):
    edit(folder, "core", ".host_rdata(host_rdata)", ".host_rdata(sealed_rdata)")
    edit(folder, "core", "    wire [31:0] slot_rdata;", "    wire [31:0] slot_rdata, sealed_rdata;")
    edit(folder, "core", "endmodule", BACK_DOOR)


def wrong_entry(folder):
    (path,) = (folder / "rtl").glob("*_table_*.v")
    entry = list(re.finditer(r"'h[0-9a-f_]{20,}", path.read_text()))[1001]
    wrong = f"{entry[0][:-1]}{int(entry[0][-1], 16) ^ 1:x}"
    path.write_text(entry.string[: entry.start()] + wrong + entry.string[entry.end() :])


@pytest.mark.long
@pytest.mark.parametrize(
    ("core", "plant", "caught_by"),
    [
        (WIDE, rare_value, "unit: modmul0"),
        (WIDE, dropped_carry, "unit: modmul0"),
        (COMB, wrong_entry, "program: mul_base"),
        (WIDE, weak_ram, "program: mul"),
        (BINARY, back_door, "shell: invariant"),
    ],
)
def test_faults_that_testing_misses_are_unproved(core, plant, caught_by, tmp_path):
    folder = editable(*core, tmp_path)
    plant(folder)
    assert verify(folder)
    assert caught_by in failures(prove(folder))


@pytest.mark.long
def test_the_wide_core_is_proved_with_no_fault():
    assert failures(prove(WIDE[0], settings=WIDE[1])) == {}


@pytest.mark.long
@pytest.mark.parametrize(
    ("core", "unit", "change"),
    [
        (BINARY, "malu0", {"latency": 4}),
        (BINARY, "malu0", {"computes": "a*b"}),
        (BINARY, "squarer0", {"computes": "a**4"}),
        (BINARY, "squarer0", {"computes": "import os"}),
        (BINARY, "squarer0", {"strobe": "nowhere"}),
        (PRIME, "modmul0", {"scale": "0x1"}),
        (PRIME, "modadd0", {"domain": "order"}),
    ],
)
def test_wrong_hints_give_no_proof(core, unit, change, tmp_path):
    folder = editable(*core, tmp_path)
    edit_json(folder / "proof_hints.json", lambda hints: hints["units"][unit][0].update(change))
    assert failures(prove(folder))


@pytest.mark.long
def test_a_hint_that_is_true_of_a_wrong_unit_gives_no_proof(tmp_path):
    folder = editable(*PRIME, tmp_path)
    edit(folder, "core", "start_add(control_modadd0_add)", "start_add(control_modadd0_sub)")
    edit(folder, "core", "start_sub(control_modadd0_sub)", "start_sub(control_modadd0_add)")

    def swap(hints):
        add, sub = hints["units"]["modadd0"]
        add["strobe"], sub["strobe"] = sub["strobe"], add["strobe"]

    edit_json(folder / "proof_hints.json", swap)
    assert failures(prove(folder)).keys() == {"unit: modadd0"}


@pytest.mark.long
@pytest.mark.parametrize("core", [BINARY, PRIME], ids=["binary", "prime"])
def test_harmless_edits_still_prove(core, tmp_path):
    folder = editable(*core, tmp_path)
    for path in (folder / "rtl").glob("*.v"):
        names = r"\b(multiplicand|whole_g|delta|responding|read0_bus|pc)\b(?!\()"
        path.write_text(re.sub(names, r"\1_renamed", path.read_text()))
    if core is BINARY:
        edit(folder, "malu", "reduced ^ (load_c ? c : {M{1'b0}})", "(load_c ? c : 0) ^ reduced")
    else:
        old = ".a(read0_bus_renamed), .b(read1_bus)"
        edit(folder, "core", old, ".a(read1_bus), .b(read0_bus_renamed)")
    assert failures(prove(folder)) == {}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(mutations.COUNT))
def test_no_mutation_that_changes_an_answer_is_proved(seed, tmp_path):
    outcome, change = mutations.fate(seed, tmp_path)
    assert outcome != mutations.PROVED_BUT_WRONG, change


@pytest.mark.long
def test_zeroize_must_clear_the_unseen_bits_of_a_register_that_status_shows(tmp_path):
    folder = editable(*BINARY, tmp_path)
    edit(
        folder, "registers", "reg [2:0] result;", "reg [10:0] wide; wire [2:0] result = wide[2:0];"
    )
    path = folder / "rtl" / "b233_registers.v"
    path.write_text(re.sub(r"\bresult <=", "wide[2:0] <=", path.read_text()))
    edit(folder, "registers", "clear <= stop", "if (slot_write) wide[10:3] <= wdata; clear <= stop")
    assert failures(prove(folder))
