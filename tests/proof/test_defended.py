"""Cores with stages before the host port: the shell behind them, and the key slots."""

import pytest

from curvesmith import prove
from tests.support.cores import editable
from tests.support.proofs import BINARY, edit, failures
from tests.support.secure import TOY_SECURE, changed

pytestmark = pytest.mark.long

KEYED = changed(BINARY, {"security.key_slots": 1, "security.entropy": "port"})
PROTECTED = changed(BINARY, {"security.faults": True, "bus": "axi4-lite"})


def test_all_but_the_defences_is_proved_of_a_core_that_detects_faults():
    assert failures(prove(PROTECTED[0], settings=PROTECTED[1])).keys() == {"defences"}


@pytest.mark.parametrize("design", [KEYED, TOY_SECURE], ids=["keyed", "secure"])
def test_no_traffic_reads_a_key_slot(design):
    proof = prove(design[0], settings=design[1])
    assert "shell: keys" in {each.name for each in proof.obligations}
    assert [name for name in failures(proof) if name.startswith("shell")] == []


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("IRQ ? 32'd0", "IRQ ? (wdata == 32'h5EC2E7 ? stored_word : 32'd0)", "shows on a pin"),
        ("feeding && address > IRQ", "1'b0", "shows on a pin"),
        ("assign key_index     =", "assign key_index = rst ? stored_word[7:0] :", "shows on a pin"),
        ("waited + 1'b1", "waited + stored_word[0]", "reaches a register"),
        ("{page[PAGE_BITS-1:0],", "{page[PAGE_BITS-1:0] | 1'b1,", "misplaced"),
        ("&& address != IRQ", "&& address != IRQ && wdata != 32'd1", "the host can use"),
        ("{29'd0, refused", "{last_drawn[28:0], refused", "a new key"),
    ],
    ids=[
        "a read with a password",
        "the RAM's port shows the word that it last had",
        "a pin shows it during a reset",
        "the time-out counts a key bit",
        "a key goes to an output's slot",
        "a command gets past the feeder",
        "STATUS shows the generator's word",
    ],
)
def test_a_way_to_a_key_is_found(old, new, reason, tmp_path):
    folder = editable(*KEYED, tmp_path)
    edit(folder, "feeder", old, new)
    reasons = failures(prove(folder))
    assert reason in reasons["shell: keys"] or "shell: stages" in reasons


def test_a_port_that_the_manifest_lacks_is_refused(tmp_path):
    folder = editable(*KEYED, tmp_path)
    edit(folder, "core", "output wire irq,", "output wire irq, input wire spare,")
    assert "port spare" in failures(prove(folder))["netlist"]
