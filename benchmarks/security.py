"""The campaigns against the defences, at full size.

    python -m benchmarks.security faults|leakage [--share 0.1] [--scheduler ADDRESS]

The campaigns take over an hour of CPU, and resume. `--share` runs that part of each. It exits
with 1 if a campaign misses its target.
"""

import argparse
import sys

import curvesmith

FAULTS, MASKING = {"security.faults": True}, {"security.masking": True}
# A design, its settings, an operation, and whether it is defended.
FLIPS = [
    ("b233", FAULTS, "mul", True),
    ("b233", {}, "mul", False),
    *(("p256-secure", {}, name, True) for name in ("ecdh", "ecdsa_sign", "ecdsa_verify")),
]
# The same, and the number of traces.
TRACES = [
    ("b233", {"curve": "B-163"} | MASKING, "mul", True, 20_032),
    ("b233", {"curve": "B-163"}, "mul", False, 64),
    *(("p256-secure", {}, name, True, 2_048) for name in ("ecdh", "ecdsa_sign")),
]


def table(*heads: str) -> None:
    row(*heads)
    print("|---" * len(heads) + "|")


def row(*cells: object) -> None:
    texts = (f"{cell:,}" if type(cell) is int else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def label(design: str, settings: dict[str, object]) -> str:
    return "`" + " ".join([design, *(f"{key}={value}" for key, value in settings.items())]) + "`"


def faults(share: float, scheduler: str | None) -> bool:
    table("Design", "Operation", "Runs", "Right", "Detected", "Hung", "Wrong")
    holds = True
    for design, settings, operation, is_defended in FLIPS:
        runs = max(1, round(20_000 * share))
        found = curvesmith.faults(
            design, settings=settings, operation=operation, runs=runs, scheduler=scheduler
        )
        counts = found.runs, found.right, found.detected, found.hung, found.wrong
        row(label(design, settings), f"`{operation}`", *counts)
        holds &= found.wrong == 0 and found.hung < runs / 100 if is_defended else found.wrong > 0
    return holds


def leakage(share: float, scheduler: str | None) -> bool:
    table("Design", "Operation", "Traces", "`max_t`", "`threshold`", "Replayed", "Changes read")
    holds = True
    for design, settings, operation, is_defended, traces in TRACES:
        options = {"settings": settings, "operation": operation, "scheduler": scheduler}
        batches = max(1, round(traces * share / 64))
        found = curvesmith.leakage(design, traces=64 * batches, **options)
        replayed = curvesmith.leakage(design, traces=64, replay=True, **options)
        read = found.changes.right / found.changes.changes
        figures = found.traces, found.max_t, found.threshold, replayed.max_t, f"{read:.1%}"
        row(label(design, settings), f"`{operation}`", *figures)
        holds &= replayed.flagged and found.flagged != is_defended
        holds &= read < 0.6 if is_defended else read > 0.9
    return holds


if __name__ == "__main__":
    campaigns = {"faults": faults, "leakage": leakage}
    parser = argparse.ArgumentParser()
    parser.add_argument("part", choices=campaigns)
    parser.add_argument("--share", type=float, default=1.0)
    parser.add_argument("--scheduler")
    arguments = parser.parse_args()
    if not campaigns[arguments.part](arguments.share, arguments.scheduler):
        sys.exit(1)
