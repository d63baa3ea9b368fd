"""`p256-secure`: its targets, and what each of its defences costs alone."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.studies.papers.measuring import ONE_RECIPE, area, cycles, operation_cycles
from curvesmith.studies.papers.rows import Origin, Paper, Row
from curvesmith.studies.papers.signatures import OTBN_CYCLES

_PRESET = "p256-secure"
_MOST_CYCLES, _MOST_LUTS = 70_000, 16_000
_OTBN = "OpenTitan's OTBN, a programmable core with its own defences, as its authors report it."

_UNDEFENDED: dict[str, object] = {
    "algorithm.blinding": "none",
    "security.entropy": "bus",
    "security.faults": False,
    "security.key_slots": 0,
    "security.masking": False,
}
# The preset's settings that each defence keeps: its own, and those that it needs.
_DEFENCES = {
    "No defence": (),
    "Blinding": ("algorithm.blinding",),
    "Blinding from the entropy port": ("algorithm.blinding", "security.entropy"),
    "Four key slots, with the port": ("security.key_slots", "security.entropy"),
    "Masking, with blinding": ("security.masking", "algorithm.blinding"),
    "Fault detection": ("security.faults",),
}


def preset() -> Iterator[Row]:
    table = "With every defence"
    yield Row(table, "mul, cycles", None, cycles(_PRESET))
    for name in ("ecdh", "ecdsa_sign", "ecdsa_verify"):
        theirs = OTBN_CYCLES.get(name)
        yield Row(
            table,
            f"{name}, cycles",
            theirs,
            operation_cycles(_PRESET, name),
            origin=Origin.REPORTED,
            target=None if name == "ecdsa_verify" else _MOST_CYCLES,
            caveat=_OTBN if theirs else "",
        )
    used = area(_PRESET, "xc7", every_recipe=False)
    yield Row(table, "LUTs on xc7", None, used.lut, target=_MOST_LUTS)
    yield Row(table, "Flip-flops", None, used.ff)
    yield Row(table, "DSP blocks", None, used.dsp)
    yield Row(table, "Block RAMs", None, used.bram)


def each_alone() -> Iterator[Row]:
    for defence, kept in _DEFENCES.items():
        settings = {key: value for key, value in _UNDEFENDED.items() if key not in kept}
        signing = operation_cycles(_PRESET, "ecdsa_sign", settings)
        used = area(_PRESET, "xc7", settings, every_recipe=False)
        yield Row("Each defence alone: cycles to sign", defence, None, signing)
        yield Row("Each defence alone: LUTs on xc7", defence, None, used.lut)
        yield Row("Each defence alone: flip-flops", defence, None, used.ff)


PAPER = Paper(
    number=8,
    authors="",
    title="What the defences cost",
    summary="Every core here is [`p256-secure`](../security.md), with all of its defences or with "
    "only those that the row names. It has no table of the generator's multiples, so it signs more "
    "slowly than `p256` even with no defence. " + ONE_RECIPE,
    tables=(preset, each_alone),
)
