"""Small cores with defences, as (design, settings)."""

from pathlib import Path

from tests.support.cores import TOY_LADDER

_DATA = Path(__file__).parents[1] / "data"
PRIME_40, BINARY_41 = _DATA / "ec-p40.toml", _DATA / "ec-b41.toml"

# On a bus whose adapter has state of its own.
TOY_PROTECTED = ("b233", {**TOY_LADDER[1], "security.faults": True, "bus": "axi4-lite"})
TOY_SECURE = (  # with a comb, which the preset leaves out for its area
    "p256-secure",
    {"curve": PRIME_40, "algorithm.table_bytes": 256, "compiler.effort": 0},
)
# Key slots alone, and with a cofactor.
TOY_KEYED = ("b233", {"curve": BINARY_41, "security.key_slots": 1, "security.entropy": "port"})
TOY_MASKED = ("b233", {"curve": BINARY_41, "units.malu.digit": 14, "security.masking": True})


def changed(core, settings):
    return core[0], {**core[1], **settings}
