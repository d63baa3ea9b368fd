"""What `leakage` finds in cores that have no masking."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.api.cores import CoreFolder, Settings
from curvesmith.api.leakage import leakage
from curvesmith.studies.papers.figures import Measurement, Values
from curvesmith.studies.papers.measuring import on_core
from curvesmith.studies.papers.rows import Paper, Row

_BIT_SERIAL = {"units.malu.digit": 1, "asic.clock_gating": True}
_T_TEST = {"cycles": "Cycles", "flagged": "Cycles flagged", "t": "`max_t`", "most": "`threshold`"}
_ATTACK = {"bits": "Scalar's bits", "read": "Bits read from one trace"}


def _campaign(
    design: str, settings: Settings = None, *, traces: int = 128, control: bool = False
) -> Measurement:
    def run(core: CoreFolder) -> Values:
        report = leakage(core.path, traces=traces, control=control)
        return {
            "cycles": len(report.t),
            "flagged": report.cycles_flagged,
            "t": report.max_t,
            "most": report.threshold,
            "bits": report.spa.bits,
            "read": report.spa.bits_right or 0,
        }

    kind = f"{'control' if control else 'leakage'}:{traces}"
    return on_core(kind, design, settings, run, needs_synthesis=True)


def campaigns() -> Iterator[Row]:
    attacked = {
        "`hecc83-compact`, whose time varies": _campaign("hecc83-compact"),
        "`b233`": _campaign("b233"),
        "`b233`, bit-serial with gated clocks": _campaign("b233", _BIT_SERIAL, traces=64),
        "`hecc81-lowpower`": _campaign("hecc81-lowpower", traces=64),
    }
    tested = {
        "`b233`, blinded": _campaign("b233", {"algorithm.blinding": "both"}),
        "`hecc83-compact --control`": _campaign("hecc83-compact", control=True),
        "`b233 --control`": _campaign("b233", control=True),
    }
    for core, campaign in (attacked | tested).items():
        for value, column in (_T_TEST | _ATTACK if core in attacked else _T_TEST).items():
            yield Row(
                "A fixed scalar against random ones", core, None, campaign[value], column=column
            )


PAPER = Paper(
    number=11,
    authors="",
    title="What leaks without masking",
    summary="Each row is one run of [`leakage`](../power-and-leakage.md#leakage), with 128 traces, "
    "or 64 on the two bit-serial cores. The bit-serial `b233` has `units.malu.digit = 1` and "
    '`asic.clock_gating = true`, and the blinded one has `algorithm.blinding = "both"`.',
    tables=(campaigns,),
)
