"""Whether a core's switching activity gives its secrets away. A simulation is no certificate."""

from __future__ import annotations

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from curvesmith.algebra.chains import CHAINS
from curvesmith.folder.elements import by_slot
from curvesmith.folder.manifest import (
    DEFAULT_OPERATION,
    PUBLIC_PHASE,
    SCALAR,
    Manifest,
    Result,
    SlotType,
)
from curvesmith.folder.trials import Values
from curvesmith.formulas.blinding import Ladder
from curvesmith.formulas.operation import Operation
from curvesmith.measure.activity import batches, welch
from curvesmith.measure.activity.batches import Found, Gates, Lane, Sums, TraceJob
from curvesmith.measure.activity.changes import Run, Score, read_changes
from curvesmith.measure.activity.gates import LANES, Trace
from curvesmith.measure.activity.spa import Turn, read_scalar
from curvesmith.measure.asic.library import Library
from curvesmith.simulate import HardwareError, slots
from curvesmith.support import progress
from curvesmith.support.cache import cached_directory
from curvesmith.support.errors import InputError
from curvesmith.support.rounding import ceil_div
from curvesmith.support.runner import Runner

_CAVEAT = (
    "A simulation is no certificate: it has no glitches, wires, coupling or noise, "
    "and a core that passes here may leak on silicon."
)

_HALF = LANES // 2
_BATCHES_A_JOB = 4
TRACES_A_JOB = _BATCHES_A_JOB * LANES
_VICTIMS = 8  # of the attack on a ladder's changes, each attacked alone


@dataclass(frozen=True)
class Attack:
    """What simple power analysis made of one trace. Guessing gets about half of the bits."""

    scalar: int
    recovered: int | None  # None if the core has no loop that takes one digit in each turn
    bits: int
    turns: list[Turn] = field(repr=False)
    trace_pj: NDArray[np.float32] = field(repr=False, compare=False)

    @property
    def bits_right(self) -> int | None:
        if self.recovered is None:
            return None
        return self.bits - ((self.scalar ^ self.recovered) % (1 << self.bits)).bit_count()

    def to_dict(self) -> dict[str, object]:
        return {
            "scalar": hex(self.scalar),
            "recovered": None if self.recovered is None else hex(self.recovered),
            "bits": self.bits,
            "bits_right": self.bits_right,
        }


@dataclass(frozen=True)
class LeakageReport:
    """A t-test between two groups of traces, and an attack on one trace."""

    max_t: float
    threshold: float
    traces: int  # in both groups together
    control: bool  # both groups had random scalars
    spa: Attack
    library: str
    t: NDArray[np.float64] = field(repr=False, compare=False)  # by cycle
    caveat: str = _CAVEAT
    operation: str = DEFAULT_OPERATION
    changes: Score | None = None  # None if no loop of a fixed length takes the scalar's bits
    public_cycles: int = 0  # the last ones, left out of `t`, in which a masked core publishes

    @property
    def flagged(self) -> bool:
        return self.max_t > self.threshold

    @property
    def cycles_flagged(self) -> int:
        return int((np.abs(self.t) > self.threshold).sum())

    def to_dict(self) -> dict[str, object]:
        """Return the JSON that `curvesmith leakage` prints."""
        return {
            "max_t": self.max_t,
            "threshold": self.threshold,
            "traces": self.traces,
            "flagged": self.flagged,
            "cycles": len(self.t),
            "cycles_flagged": self.cycles_flagged,
            "public_cycles": self.public_cycles,
            "control": self.control,
            "spa": self.spa.to_dict(),
            "operation": self.operation,
            "changes": self.changes and self.changes._asdict(),
            "library": self.library,
            "caveat": self.caveat,
        }


class _Attacks(NamedTuple):
    spa: Attack
    changes: Score | None
    public_cycles: int


class Plan(NamedTuple):
    """Which traces to take."""

    operation: Operation[Any]
    traces: int
    control: bool  # both groups have random secrets
    replay: bool  # every trace has the same random bits
    seed: int

    def check(self) -> None:
        if self.traces < LANES or self.traces % LANES:
            raise InputError(
                f"--traces: {self.traces} is no multiple of {LANES}, which is how many run at "
                f"once. Try {max(1, self.traces // LANES + 1) * LANES}."
            )
        if not self._secrets:
            raise InputError(f"--operation: {self.operation.name} takes no secret to leak.")

    def batches(self) -> Iterator[list[Lane]]:
        """Yield batches whose first half has one fixed secret. Other operands never change."""
        drawn, seeds = self._inputs(), Random(f"{self.seed} for blinding")
        fixed, replayed = next(drawn), seeds.getrandbits(64)
        for _ in range(self.traces // LANES):
            lanes = []
            for index, inputs in enumerate(islice(drawn, LANES)):
                varied = self._secrets if self.control or index >= _HALF else ()
                seed = replayed if self.replay else seeds.getrandbits(64)
                own = {**fixed, **{name: inputs[name] for name in varied}}
                lanes.append(Lane(own, seed, self.operation.curve.order))
            yield lanes

    @property
    def _secrets(self) -> list[str]:
        return [n for n, each in self.operation.inputs().items() if each.type is SlotType.SCALAR]

    def _inputs(self) -> Iterator[Values]:
        operation, rng = self.operation, Random(self.seed)
        if operation.name != DEFAULT_OPERATION:
            return (operation.random_inputs(rng) for _ in count())
        point = by_slot(list(operation.outputs()), operation.curve.generator)
        top = operation.scalar_bits - 1
        return ({SCALAR: 1 << top | rng.getrandbits(top), **point} for _ in count())


def measure_leakage(runner: Runner, gates: Gates, library: Library, plan: Plan) -> LeakageReport:
    """Compare runs on one fixed secret with runs on random ones, and attack single traces."""
    spa, changes, public = _cached_attacks(gates, plan)  # first, so that the core is mapped once
    every, name = plan.batches(), plan.operation.name
    groups = iter(lambda: list(islice(every, _BATCHES_A_JOB)), [])
    results = runner.run(enumerate(TraceJob(gates, name, group) for group in groups))
    doing, jobs = f"Simulating {plan.traces:,} traces", ceil_div(plan.traces, TRACES_A_JOB)
    totals = batches.add_up(
        _checked_sums(plan.operation, found) for _, found in progress.track(results, doing, jobs)
    )
    t = welch.t_statistic(totals[0], totals[1], plan.traces // 2)
    t = t[: len(t) - public]
    return LeakageReport(
        max_t=round(float(np.abs(t).max()), 2),
        threshold=round(welch.threshold(len(t), plan.traces // 2), 2),
        traces=plan.traces,
        control=plan.control,
        spa=spa,
        library=library.name,
        t=t,
        operation=name,
        changes=changes,
        public_cycles=public,
    )


def _checked_sums(operation: Operation[Any], found: Found) -> Sums:
    for answer in found["answers"]:
        result = Result(answer["result"])
        given = dict(zip(operation.outputs(), answer["outputs"], strict=True))
        outputs = operation.unmask(given, answer["masks"])
        trial = operation.expect(answer["inputs"])
        if not trial.accepts(result, outputs if result is Result.OK else None):
            raise HardwareError(
                f"the gates give a wrong answer ({result.label}) to {operation.name}. "
                "`curvesmith verify` shows whether the Verilog does too."
            )
    return batches.sums_in(found)


def _cached_attacks(gates: Gates, plan: Plan) -> _Attacks:
    lanes = next(plan.batches())

    def fill(entry: Path) -> None:
        (entry / "attacks.pickle").write_bytes(pickle.dumps(_attacks(gates, plan.operation, lanes)))

    entry = cached_directory("attacks", [gates.digest, plan.operation.name, repr(lanes)], fill)
    attacks: _Attacks = pickle.loads((entry / "attacks.pickle").read_bytes())
    return attacks


def _attacks(gates: Gates, operation: Operation[Any], lanes: Sequence[Lane]) -> _Attacks:
    """Attack the first lanes, after learning from those of the random half that ran to a result."""
    core, name = batches.mapped(gates), operation.name
    manifest, kept = core.manifest, (*range(_VICTIMS), *range(_HALF, LANES))
    pieces: dict[int, list[Trace]] = {lane: [] for lane in kept}
    watched = []
    with progress.step("Simulating traces to attack"):
        for part in batches.simulate(core, name, lanes):
            watched.append(part.watched[:, kept])
            for lane in kept:
                pieces[lane].append(part.lane(lane))
    traces = {lane: Trace.join(pieces.pop(lane)) for lane in kept}
    refused = {lane for lane, (result, _) in core.answers(name).items() if result is not Result.OK}
    known = [lane for lane in range(_HALF, LANES) if lane not in refused]
    scalars = [lane.inputs.get(SCALAR, 0) for lane in lanes]

    recode, victim = CHAINS.get(manifest.chain or "", CHAINS["binary"]), traces[0].energy
    examples = [(traces[lane], recode(scalars[lane])) for lane in known]
    recovered, turns = read_scalar(victim, examples) or (None, [])
    spa = Attack(scalars[0], recovered, manifest.scalar_bits, turns, victim)
    if manifest.operations[name].cycles is None:
        return _Attacks(spa, None, 0)

    addresses, runs = np.concatenate(watched), {}
    for column, lane in enumerate(kept):
        scalar, bits = _ladder_scalar(manifest, operation, lanes[lane])
        runs[lane] = Run(traces[lane].energy, addresses[:, column], scalar)
    victims = [runs[lane] for lane in range(_VICTIMS)]
    changes = read_changes(traces[0].pc, bits, [runs[lane] for lane in known], victims)
    public = [address for address, phase in core.mapped.phases.items() if phase == PUBLIC_PHASE]
    is_public = np.logical_or.accumulate(np.isin(traces[0].pc, public))
    return _Attacks(spa, changes, int(is_public.sum()) if manifest.security.masking else 0)


def _ladder_scalar(manifest: Manifest, operation: Operation[Any], lane: Lane) -> tuple[int, int]:
    """Return the number whose bits the ladder takes, and how many it takes."""
    record = manifest.operations[operation.name]
    words = dict([*lane.writes(manifest, operation.name), *lane.drawn(manifest, operation.name)])

    def slot(name: str) -> int:
        return slots.read_slot(manifest, name, lambda address: words.get(address, 0))

    method, curve = operation.method, operation.curve
    blinding = method.scalar_blinding(curve)
    if SCALAR in record.masked and isinstance(method, Ladder):
        blinding = method.shared_blinding(curve)
    if blinding is None or blinding.slot not in (*record.random, *record.drawn):
        return slot(SCALAR), manifest.scalar_bits
    factor = blinding.factor(slot(blinding.slot))
    bits = blinding.blinded_bits(manifest.scalar_bits)
    mask = lane.masks(manifest, operation.name).get(SCALAR, 0)
    return slot(SCALAR) + mask + factor * blinding.multiple, bits
