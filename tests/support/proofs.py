"""Small cores for the prover's tests, and edits of their folders."""

import json

from curvesmith.api.cores import locate_core
from curvesmith.proof.obligations import SURPRISE
from tests.support.cores import replace_once

BINARY = ("b233", {"curve": "toy-ec-b7", "units.malu.digit": 2, "algorithm.add": False})
PRIME = (
    "x25519",
    {"curve": "toy-montgomery-p241", "units.modmul.digit": 4, "units.divsteps.carry_bits": 6},
)
HYBRID = (
    "hessian163-hybrid",
    {"curve": "toy-hessian-b7", "units.hybrid.digit": 3, "units.pipo.digit": 3},
)


def edit(folder, module, old, new):
    """Edit the Verilog of a module, named without the core's prefix."""
    replace_once(folder / "rtl" / f"{locate_core(folder).manifest.top}_{module}.v", old, new)


def edit_json(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


def failures(proof):
    """Return each unproved obligation's reason, by name. None may be an accident."""
    reasons = {each.name: each.reason for each in proof.unproved}
    assert not any(SURPRISE in reason for reason in reasons.values()), reasons
    assert proof.proved == (not reasons)
    return reasons
