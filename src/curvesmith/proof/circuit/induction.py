"""Proves claims about every cycle after a reset, by an invariant that it finds for itself.

The caller sorts states into modes, and names some one-bit registers as landmarks. For each mode
the invariant says which bits are constant, and which equal a landmark. It begins as "no state at
all". Random steps weaken it, and so does each step out of it that the solver finds, until there is
none. Only that last answer matters to the proof.

Ref: Flanagan and Leino, "Houdini, an annotation assistant for ESC/Java", 2001.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from random import Random

from curvesmith.proof.circuit.evaluator import evaluator
from curvesmith.proof.circuit.netlist import Machine
from curvesmith.proof.circuit.simulator import State
from curvesmith.proof.circuit.solver import Solver
from curvesmith.proof.circuit.terms import (
    Substitution,
    Term,
    concat,
    const,
    every,
    in_order,
    ones,
    parts_of,
    some,
    source_of,
    symbol,
)
from curvesmith.proof.obligations import UnprovedError

_VARIATIONS = 30
_PATIENCE = 600  # random steps that teach nothing, before the solver is asked again

_Step = tuple[int, dict[Term, int]]  # a mode, and values for all that is free
Stimulus = Callable[[Random], dict[Term, int]]  # likely values for some of the inputs


@dataclass
class _Seen:
    """What the states of one mode have had in common. Each mask is over all registers' bits."""

    first: int
    varied: int
    alike: list[int]  # for each landmark, the bits that have always equalled it
    holds: Term | None = None


class Induction:
    def __init__(
        self,
        machine: Machine,
        *,
        reset: Term,
        mode: Term,
        landmarks: Sequence[Term],
        stimulus: Stimulus,
        ignored: Container[Term] = (),
    ) -> None:
        """Nothing is sought of the registers that are `ignored`."""
        self._machine, self._reset, self._mode = machine, reset, mode
        self._stimulus = stimulus
        self._registers = [each for each in machine.following if each not in machine.memories]
        offsets = accumulate((each.width for each in self._registers), initial=0)
        self._offsets = dict(zip(self._registers, offsets, strict=False))
        self._landmarks = {each: self._offsets[each] for each in landmarks}
        self._packed = symbol(("model", "state"), sum(each.width for each in self._registers))
        self._found: list[_Step] = []
        # To keep the search short, only flags are compared with the landmarks. A number is either
        # constant as a whole or unknown, and nothing is sought of one that comes from outside.
        self._flags, self._foreign, self._numbers = 0, 0, []
        for register, at in self._offsets.items():
            mask, sources = ones(register.width) << at, _sources(machine.following[register])
            if register in ignored:
                self._foreign |= mask
            elif not sources - {register}:
                self._flags |= mask
            elif sources.isdisjoint(machine.inputs.values()):
                self._numbers.append(mask)
            else:
                self._foreign |= mask
        self._free = [*machine.inputs.values(), *machine.unknowns, *machine.memories]
        self._seen: dict[int, _Seen] = {}
        self._random = Random(0)
        # A term's value a cycle later, if it is over the registers alone; and a cycle earlier.
        self.later = Substitution(machine.following)
        self.earlier = Substitution(
            {
                each: symbol(("earlier", each.detail), each.width)
                for each in (*self._registers, *self._free)
            }
        )
        self._unrolled = Substitution({r: self.earlier(t) for r, t in machine.following.items()})

    def close(self, allowed: Term) -> None:
        """Find the invariant for all runs from a reset whose every cycle is `allowed`."""
        self._solver = Solver()
        state = concat(*self._registers)
        unpacked = Substitution(
            {r: self._packed[at:][: r.width] for r, at in self._offsets.items()}
        )
        roots = allowed, self._mode, self.later(self._mode), self.later(state)
        self._evaluate = evaluator([unpacked(root) for root in roots])
        while True:
            inside = self.invariant()
            if not self._solver.is_possible(inside | self._reset, allowed, ~self.later(inside)):
                break
            step = {each: self._solver.value(each) for each in self._free}
            step[self._packed] = self._solver.value(state)
            _, mode, *after = self._evaluate(step)
            self._note(*after)
            self._found.append((mode, step))
            for _ in range(_VARIATIONS):
                self._try_step(self._found[-1])
            tries = 0
            while tries < _PATIENCE:
                like = self._random.choice(self._found) if tries % 2 else None
                tries = 0 if self._try_step(like) else tries + 1
        self._solver = Solver()  # for the claims, which know the cycle before
        self._solver.assume(
            self.earlier((inside | self._reset) & allowed) & self._unrolled(allowed)
        )

    def invariant(self) -> Term:
        for mode, seen in self._seen.items():
            if seen.holds is None:
                facts = (place.equals(value) for place, value in self._facts(seen))
                seen.holds = self._mode.equals(mode) & every(facts)
        return some(seen.holds for seen in self._seen.values() if seen.holds is not None)

    def state_in(self, mode: int) -> State | None:
        """Return one symbolic state that covers all those of a mode, if it has any."""
        if mode not in self._seen:
            return None
        state = {register: register for register in self._machine.following}
        for place, value in self._facts(self._seen[mode]):
            overlay(state, place, value)
        return state

    def require(self, claim: Term, reason: str, given: Sequence[Term] = ()) -> None:
        """Prove `claim` for every cycle after a reset. It and `given` may look one cycle back."""
        self._require(self._unrolled(claim), reason, [*map(self._unrolled, given)])

    def require_of_one_word(self, claim: Term, reason: str, given: Sequence[Term]) -> None:
        """As `require`, but quicker where `given` settles the addresses of the memories."""
        claim, given = self._unrolled(claim), [*map(self._unrolled, given)]
        addresses = [term.args[1] for term in in_order([claim]) if term.op in ("pick", "put")]
        if addresses and self._solver.is_possible(*given):
            guesses = {each: const(self._solver.value(each), each.width) for each in addresses}
            claim = Substitution(self._true_among(guesses, given))(claim)
        self._require(claim, reason, given)

    def true_among(self, guesses: dict[Term, Term], given: Sequence[Term]) -> dict[Term, Term]:
        """Return those terms that do have the value guessed for them, in every such cycle."""
        unrolled = {self._unrolled(term): value for term, value in guesses.items()}
        true = self._true_among(unrolled, [*map(self._unrolled, given)])
        return {t: value for t, value in guesses.items() if true.get(self._unrolled(t)) is value}

    def _require(self, claim: Term, reason: str, given: Sequence[Term]) -> None:
        if self._solver.is_possible(*given, ~claim):
            inputs = self._machine.inputs.items()
            raise UnprovedError(reason, {name: self._solver.value(port) for name, port in inputs})

    def _true_among(self, guesses: dict[Term, Term], given: Sequence[Term]) -> dict[Term, Term]:
        while self._solver.is_possible(*given, ~every(t.equals(v) for t, v in guesses.items())):
            guesses = {t: v for t, v in guesses.items() if self._solver.value(t) == v.value}
        return guesses

    def _try_step(self, like: _Step | None) -> bool:
        """Step from a random state of the invariant, and say whether that weakened it.

        `like` is a step that the solver found, whose mode and inputs to take.
        """
        random = self._random
        seen = self._seen.get(like[0] if like else -1) or random.choice([*self._seen.values()])
        bits, free = seen.first ^ random.getrandbits(self._packed.width) & seen.varied, seen.varied
        for mask, at in zip(seen.alike, self._landmarks.values(), strict=True):
            bits = bits | mask & free if bits >> at & 1 else bits & ~(mask & free)
            free &= ~mask
        given = {each: random.getrandbits(each.width) for each in self._free}
        if like:
            given |= {each: value for each, value in like[1].items() if random.random() < 0.9}
        else:
            given |= self._stimulus(random)
        is_allowed, mode, *after = self._evaluate(given | {self._packed: bits})
        return bool(is_allowed) and self._seen.get(mode) is seen and self._note(*after)

    def _note(self, mode: int, bits: int) -> bool:
        if mode not in self._seen:
            self._seen[mode] = _Seen(bits, self._foreign, [self._flags] * len(self._landmarks))
        seen = self._seen[mode]
        varied = seen.varied | bits ^ seen.first
        for register in self._numbers if varied != seen.varied else ():
            varied |= register if varied & register else 0
        pairs = zip(seen.alike, self._landmarks.values(), strict=True)
        alike = [mask & bits if bits >> at & 1 else mask & ~bits for mask, at in pairs]
        if (varied, alike) == (seen.varied, seen.alike):
            return False
        seen.varied, seen.alike, seen.holds = varied, alike, None
        return True

    def _facts(self, seen: _Seen) -> Iterator[tuple[Term, Term]]:
        """Yield bits of registers, each with what it equals."""
        equal: dict[int, Term] = {}
        for mask, landmark in zip(seen.alike, self._landmarks, strict=True):
            mask &= seen.varied
            while mask:
                equal.setdefault(mask.bit_length() - 1, landmark)
                mask ^= 1 << mask.bit_length() - 1
        for register, at in self._offsets.items():
            varied = seen.varied >> at
            for varies, run in groupby(range(register.width), lambda bit: varied >> bit & 1):  # noqa: B023
                bits = list(run)
                if varies:
                    yield from ((register[b], equal[at + b]) for b in bits if at + b in equal)
                else:
                    low, width = bits[0], len(bits)
                    yield register[low : low + width], const(seen.first >> at + low, width)


def _sources(root: Term) -> set[Term]:
    """Return the words of more than one bit that a term chooses among, or is cut from."""
    sources, seen, pending = set(), set(), [root]
    while pending:
        term = pending.pop()
        if term.width > 1 and term.value is None and term not in seen:
            seen.add(term)
            if term.op in ("mux", "slice", "concat"):
                pending += term.args
            else:
                sources.add(term)
    return sources


def overlay(state: State, place: Term, value: Term) -> None:
    """Give `value` to the registers' bits that `place` joins."""
    for at, part in parts_of(place):
        register, low = source_of(part)
        old, high = state[register], low + part.width
        below = [old[:low]] if low else []
        above = [old[high:]] if high < old.width else []
        state[register] = concat(*below, value[at : at + part.width], *above)
