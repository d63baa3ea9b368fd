"""Serial units modulo a prime m: quotients by divsteps, and Montgomery products a bit at a time.

Each is compared with an algorithm on integers, one step at a time. The unit may cut its numbers
into lanes, each a cycle behind the one below. A trial run shows which wires those are. That is only
a guess: with the terms of one step's numbers made unknowns, the SMT solver must find the next
step's right. Nearly all steps then ask the same question. A few last steps reduce the result.

Why the algorithms are right:

- Divsteps keep d b = f a and e b = g a modulo m, and f and g within m of 0. Once g is 0, f is 1 or
  -1, or else b and d are 0. Below, x <= k means that |x| <= k m. If delta is 0, then d <= 3,
  e <= 3 and e - d <= 5. If it is positive, d <= 3 and e <= 2. If negative, d <= 2 and e <= 3. Each
  step keeps these, so no sum passes 7m.
- A Montgomery pass of n steps gives d x / 2^n, which is below d + m.
- Moving a number of [-2km, 2km) towards 0 by k m brings it into [-km, km).

Ref: Bernstein and Yang, "Fast constant-time gcd computation and modular inversion", 2019.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import groupby
from random import Random

from curvesmith.proof.circuit.solver import Solver
from curvesmith.proof.circuit.terms import (
    FALSE,
    TRUE,
    Substitution,
    Term,
    concat,
    const,
    mux,
    parts_of,
    source_of,
    symbol,
)
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.units.timing import Timing, Window
from curvesmith.support.rounding import ceil_div

DIVSTEPS_THEOREM = (
    "From delta = 1/2 and 0 <= g <= f <= 2^n with f odd, (9437 n + 1) / 4096 divsteps, rounded up, "
    "bring g to 0 (DIVSTEP_ENDTOEND_BITS_SIMPLE in HOL Light's Divstep library)."
)

SUMS = "a+b", "a-b", "reduce(a)"  # only the last may have an operand that is not reduced

_DELTA = "delta"  # less 1/2. It is not cut into lanes
_TRIALS = 5

Numbers = dict[str, Term]  # signed
# What the numbers are in a cycle, from those a cycle earlier; and the operand's bit that it takes.
Step = tuple[Callable[[Numbers], Numbers], Term | None]


def _plus_or_minus(left: Term, right: Term, adds: Term, negates: Term) -> Term:
    term = mux(adds, right, const(0, right.width)) ^ negates.resized(right.width, signed=True)
    return left + term + negates.resized(right.width)


def _halved(number: Term, modulus: int = 0) -> Term:
    even = number + mux(number[0], const(modulus, number.width), const(0, number.width))
    return (even if modulus else number)[1:].resized(number.width, signed=True)


def divstep(modulus: int, now: Numbers) -> Numbers:
    f, g, d, e, delta = (now[name] for name in (*"fgde", _DELTA))
    swaps = g[0] & ~delta[-1]
    return {
        "f": mux(swaps, g, f),
        "g": _halved(_plus_or_minus(g, f, g[0], swaps)),
        "d": mux(swaps, e, d),
        "e": _halved(_plus_or_minus(e, d, g[0], swaps), modulus),
        _DELTA: mux(swaps, ~delta, delta) + 1,
    }


def _montgomery_step(modulus: int, bit: Term, now: Numbers) -> Numbers:
    d, e = now["d"], now["e"]
    return {"d": d, "e": _halved(e + mux(bit, d, const(0, d.width)), modulus)}


def _next_pass(now: Numbers) -> Numbers:
    return {"d": now["e"], "e": const(0, now["e"].width)}


def _sum(modulus: int, b: Term, now: Numbers) -> Term:
    return _plus_or_minus(now["e"] + b, const(modulus, b.width), TRUE, TRUE)


def _difference(b: Term, now: Numbers) -> Term:
    return _plus_or_minus(now["e"], b, TRUE, TRUE)


def _signed_quotient(now: Numbers) -> Term:
    return _plus_or_minus(const(0, now["d"].width), now["d"], TRUE, now["f"][-1])


def _narrowed(multiple: int, now: Numbers) -> Term:
    e = now["e"]
    return _plus_or_minus(e, const(multiple, e.width), TRUE, ~e[-1])


def _corrected(modulus: int, now: Numbers) -> Term:
    e = now["e"]
    return _plus_or_minus(e, const(modulus, e.width), e[-1], FALSE)


class SerialProof:
    """`computes` is `1/a`, `a*(1/b)`, `a*b` or one of `SUMS`. Words hold values times `scale`.

    A unit that several moduli share works at a `size`, and leaves a product in Montgomery's form.
    """

    def __init__(
        self, timing: Timing, window: Window, computes: str, prime: int, scale: int, size: int = 0
    ):
        self._timing, self._window, self._prime, self._scale = timing, window, prime, scale
        self._computes, self.divides = computes, "/" in computes
        self._bits = max(size, prime.bit_length())
        self._has_one_pass = bool(size) and scale == pow(2, self._bits, prime)
        self._divsteps = ceil_div(9437 * self._bits + 1, 4096)
        _, lowest = next(parts_of(timing.machine.outputs["result"]))
        self._lane = source_of(lowest)[0].width
        self._lanes = ceil_div(timing.machine.outputs["result"].width + 4, self._lane)
        self._span = self._lane * self._lanes
        self._begins = max(each.cycle or 0 for each in window.arrivals) + (
            2 if computes == "a*b" else 1
        )

    def _algorithm(
        self, operands: Mapping[str, Term], delta_bits: int
    ) -> tuple[Numbers, list[Step]]:
        prime, span = self._prime, self._span
        wide = {name: term.resized(span) for name, term in operands.items()}
        if self._computes in SUMS:
            return {"e": wide["a"]}, []
        if not self.divides:
            rescale = const(pow(4, self._bits, prime) * pow(self._scale, -1, prime) % prime, span)
            first, second = (
                [(partial(_montgomery_step, prime, x[at]), x[at]) for at in range(self._bits)]
                for x in (wide["b"], rescale)
            )
            rescaling: list[Step] = [] if self._has_one_pass else [(_next_pass, None), *second]
            return {"d": wide["a"], "e": const(0, span)}, [*first, *rescaling]
        if self._computes == "1/a":
            wide = {"a": const(self._scale**2 % prime, span), "b": wide["a"]}
        elif self._scale != 1:
            raise UnprovedError("the prover has no method for a quotient of scaled values")
        start = {"f": const(prime, span), "g": wide["b"], "d": const(0, span), "e": wide["a"]}
        return start | {_DELTA: const(0, delta_bits)}, [
            (partial(divstep, prime), None)
        ] * self._divsteps

    def _find_wires(self) -> dict[str, list[Term]]:
        """Return each number's lanes: wires that agree with the algorithm on a few operands."""
        machine = self._timing.machine
        if self._computes in SUMS:
            return {"e": [source_of(part)[0] for _, part in parts_of(machine.outputs["result"])]}
        wires = [wire for wire in dict.fromkeys(machine.wires.values()) if wire.value is None]
        wires.sort(key=lambda wire: wire not in machine.following)  # of equals, take a register
        least = self._divsteps.bit_length() + 1
        lanes = [wire for wire in wires if wire.width == self._lane]
        found = {
            (name, lane): lanes
            for name in "fgde"[0 if self.divides else 2 :]
            for lane in range(self._lanes)
        }
        if self.divides:
            found[_DELTA, 0] = [wire for wire in wires if least <= wire.width <= 2 * least]
        random = Random(0)
        for _ in range(_TRIALS):
            given = self._timing.operands(self._window)
            # Under a short modulus, reduced operands would leave only signs in the upper lanes.
            drawn = {t: const(random.getrandbits(t.width), t.width) for t in given.values()}
            operands = {name: drawn[term] for name, term in given.items()}
            now, steps = self._algorithm(operands, 2 * least)
            history = [now]
            for step, _ in steps:
                history.append(step(history[-1]))
            watched = [wire for candidates in found.values() for wire in candidates]
            cycles = range(-self._begins, len(history) + self._lanes)
            for cycle, simulator in zip(
                cycles, self._timing.replay(self._window, operands, watched), strict=False
            ):
                for (name, lane), candidates in found.items():
                    if 0 <= cycle - lane < len(history):
                        wanted = history[cycle - lane][name][lane * self._lane :]
                        found[name, lane] = [
                            w for w in candidates if simulator[w].value == wanted[: w.width].value
                        ]
            if all(len(candidates) <= 1 for candidates in found.values()):
                break
        numbers: dict[str, list[Term]] = {}
        for (name, lane), candidates in found.items():
            if not candidates:
                raise UnprovedError(
                    f"no wire has lane {lane} of the number {name} of its algorithm"
                )
            numbers.setdefault(name, []).append(candidates[0])
        return numbers

    def _history(
        self, wires: dict[str, list[Term]], operands: dict[str, Term]
    ) -> Iterator[Numbers]:
        """Yield the numbers before each step, with their lanes brought into line."""
        watched = [wire for lanes in wires.values() for wire in lanes]
        replay = self._timing.replay(self._window, operands, watched)
        seen = [{wire: simulator[wire] for wire in watched} for simulator in replay]
        for cycle in range(self._begins, len(seen) - self._lanes + 1):
            yield {
                name: concat(*(seen[cycle + lane][wire] for lane, wire in enumerate(lanes)))
                for name, lanes in wires.items()
            }

    def prove(self, result: Term) -> None:
        if 7 * self._prime >> self._span - 1:
            raise UnprovedError("its registers are too short for its algorithm")
        wires, operands = self._find_wires(), self._timing.operands(self._window)
        start, steps = self._algorithm(operands, wires[_DELTA][0].width if self.divides else 1)
        if sum(wire.width for wire in wires["e"]) != self._span:
            raise UnprovedError("its lanes are not those of its algorithm")
        history = list(self._history(wires, operands))
        if len(history) <= len(steps):
            raise UnprovedError(f"it takes fewer steps than the {len(steps)} that it needs")
        _require_equal(history[0], start, "it begins wrongly", set())
        proved: set[Term] = set()
        for number, (step, bit) in enumerate(steps):
            now, after = history[number : number + 2]
            cut = _as_unknowns(
                now, {} if bit is None or bit.value is not None else {bit: symbol("bit", 1)}
            )
            wanted, found = ({n: cut(t) for n, t in each.items()} for each in (step(now), after))
            _require_equal(found, wanted, f"its step {number} can be wrong", proved)
        self._prove_reduction(history, len(steps), result)

    def _prove_reduction(self, history: list[Numbers], begins: int, result: Term) -> None:
        """Each step here takes some cycles, in which e stays as it is."""
        prime, zero = self._prime, const(0, self._span)
        highest = result.width - self._bits if self._computes in SUMS else 1
        steps: list[Callable[[Numbers], Term]]
        steps = [partial(_narrowed, prime << shift) for shift in range(highest, -1, -1)]
        if self._computes in ("a+b", "a-b"):
            b = self._timing.operands(self._window)["b"].resized(self._span)
            steps = [partial(_sum, prime, b) if "+" in self._computes else partial(_difference, b)]
        steps.append(partial(_corrected, prime))
        if self.divides:
            steps[:0] = [lambda now: zero, _signed_quotient]
        # A product is never negative, and its unit may look at an old sign.
        products = history[: begins + 1] if self._computes == "a*b" else []
        signs = {now["e"][-1]: FALSE for now in products if now["e"][-1].args}
        states = [next(alike) for _, alike in groupby(history[begins:], lambda now: id(now["e"]))]
        if len(states) != len(steps) + 1:
            raise UnprovedError("it does not reduce its result by the steps of its algorithm")
        for step, now, after in zip(steps, states, states[1:], strict=False):
            cut = _as_unknowns(now, signs)
            _require_equal(
                {"e": cut(after["e"])}, {"e": cut(step(now))}, "it reduces wrongly", set()
            )
        if result is not states[-1]["e"][: result.width]:
            raise UnprovedError("its result is not that of its algorithm")


def _as_unknowns(numbers: Numbers, others: dict[Term, Term]) -> Substitution:
    """Whatever holds with any terms made unknowns holds with the terms themselves."""
    sources = dict.fromkeys(
        source_of(part)[0] for term in numbers.values() for _, part in parts_of(term)
    )
    computed = [source for source in sources if source.args]
    return Substitution(
        others | {each: symbol(("cut", at), each.width) for at, each in enumerate(computed)}
    )


def _require_equal(found: Numbers, wanted: Numbers, reason: str, proved: set[Term]) -> None:
    for name, term in wanted.items():
        if term is not found[name] and (claim := found[name].equals(term)) not in proved:
            Solver().require(claim, reason)
            proved.add(claim)
