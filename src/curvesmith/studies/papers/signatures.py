"""The presets that sign and verify in the core: their targets, and two open cores that do too."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.design import load_design
from curvesmith.studies.papers.measuring import operation_cycles
from curvesmith.studies.papers.rows import Origin, Paper, Row

# The most cycles of each operation. None stands for no target.
_TARGETS: dict[str, dict[str, int | None]] = {
    "p256": {"mul_base": 8_000, "ecdsa_sign": 9_500, "ecdsa_verify": 35_000, "decompress": None},
    "secp256k1": {
        "mul_base": 8_500,
        "ecdsa_sign": 10_000,
        "ecdsa_verify": 36_000,
        "decompress": None,
    },
    "p384": {"mul_base": 18_000, "ecdsa_sign": 21_000, "ecdsa_verify": 80_000, "decompress": None},
    "p256-fast": {
        "mul_base": 5_500,
        "ecdsa_sign": 7_000,
        "ecdsa_verify": 19_000,
        "decompress": None,
    },
    "ed25519": {
        "mul_base": 7_000,
        "eddsa_commit": None,
        "eddsa_sign": None,
        "eddsa_verify": 32_000,
        "decompress": None,
    },
    "multicurve": {
        "ecdsa_sign": None,
        "ecdsa_verify": 55_000,
        "secp256k1_mul": 42_000,
        "secp256k1_ecdsa_verify": 57_000,
        "p384_mul": 90_000,
        "p384_ecdsa_verify": 120_000,
        "curve25519_mul": 36_000,
        "edwards25519_eddsa_verify": 50_000,
        "loaded256_mul": None,
        "loaded256_ecdsa_verify": None,
        "loaded384_mul": None,
        "loaded384_ecdsa_verify": None,
    },
}
# Ed25519 signs in several operations: those of each way, and the most cycles of all together.
_EDDSA_TARGETS = {
    "the key object": (("eddsa_commit", "eddsa_sign"), 7_500),
    "the seed": (("mul_base", "eddsa_commit", "eddsa_sign"), 15_000),
}

OTBN_CYCLES = {"ecdsa_sign": 704_126, "ecdsa_verify": 420_220}  # on P-256
_DEFENDED = (
    ", as its authors report it. It also defends against side channels, which costs cycles, and "
    "these presets do not."
)
_OTBN = f"OpenTitan's OTBN, a programmable core{_DEFENDED}"
_CALIPTRA = f"Caliptra's core{_DEFENDED}"
# By curve and operation.
_OPEN_CORES = {
    **{("P-256", name): (cycles, _OTBN) for name, cycles in OTBN_CYCLES.items()},
    ("P-384", "ecdsa_sign"): (736_978, _CALIPTRA),
    ("P-384", "ecdsa_verify"): (960_404, _CALIPTRA),
}


def operations() -> Iterator[Row]:
    for preset, targets in _TARGETS.items():
        curve = load_design(preset).curve.name
        for name, target in targets.items():
            theirs, source = _OPEN_CORES.get((curve, name), (None, ""))
            what, ours = f"{preset}, {name}", operation_cycles(preset, name)
            yield Row(
                "Cycles", what, theirs, ours, origin=Origin.REPORTED, target=target, caveat=source
            )


def eddsa_signing() -> Iterator[Row]:
    for start, (names, target) in _EDDSA_TARGETS.items():
        first, *rest = (operation_cycles("ed25519", name) for name in names)
        yield Row("Cycles", f"ed25519, signing from {start}", None, sum(rest, first), target=target)


PAPER = Paper(
    number=6,
    authors="",
    title="Whole signatures in the core, beside open cores",
    summary="Cycles are the core's, from the command to the result, with every check. They leave "
    "out the hash and the bus. The presets' areas and clock rates are under [presets](presets.md).",
    tables=(operations, eddsa_signing),
)
