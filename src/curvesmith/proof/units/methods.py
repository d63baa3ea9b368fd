"""Chooses how to prove a unit's results, from what its hints say that they are."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from curvesmith.algebra import Field
from curvesmith.folder.basis import Basis
from curvesmith.folder.hints import InstructionHint
from curvesmith.proof.circuit.evaluator import evaluator
from curvesmith.proof.circuit.solver import Solver
from curvesmith.proof.circuit.terms import Term, const, in_order, symbols_in
from curvesmith.proof.obligations import Ledger, UnprovedError
from curvesmith.proof.patterns import IS_ZERO, REDUCE, Pattern, read_pattern
from curvesmith.proof.subject import Subject
from curvesmith.proof.units.binary import prove_binary
from curvesmith.proof.units.divsteps import DIVSTEPS_THEOREM, SUMS, SerialProof
from curvesmith.proof.units.products import prove_product
from curvesmith.proof.units.residues import require_residue
from curvesmith.proof.units.timing import Timing, Window, field_of

_RANDOM_TRIES, _MOST_RARE_TESTS, _LARGEST_SEARCH = 4, 8, 200


@dataclass(frozen=True)
class _Claim:
    """That `result` is what the instruction computes, for all operands below their bounds."""

    instruction: InstructionHint
    field: Field
    basis: Basis
    result: Term
    operands: dict[str, Term]
    bounds: dict[Term, int]
    size: int  # the bits that a shared unit works at, or 0

    @property
    def pattern(self) -> Pattern:
        return read_pattern(self.instruction.computes)

    def is_right_for(self, values: Mapping[Term, int]) -> bool:
        field, scale = self.field, self.field(self.instruction.scale)
        factor = field.one if self.pattern.function == REDUCE else scale.inverse()
        elements = {
            name: field(self.basis.from_slot(values[term])) * factor
            for name, term in self.operands.items()
        }
        wanted = self.basis.to_slot((self.pattern.evaluate(elements) * scale).value)
        return bool(values[self.result] == wanted)


def prove_unit(subject: Subject, name: str, timing: Timing, ledger: Ledger) -> None:
    proved = set()
    results: dict[Window, Term] = {}
    for window, place in timing.windows.items():
        instruction = subject.hints.units[name][window.instruction]
        try:
            unbounded = window._replace(
                arrivals=tuple(a._replace(bound=0) for a in window.arrivals)
            )
            if unbounded not in results:
                results[unbounded] = timing.result(window)
            result, operands = results[unbounded], timing.operands(window)
            bounds = _bounds(subject, instruction, window, operands)
            key = window.instruction, result, *operands.values(), *bounds.values()
            if key not in proved:
                _prove(subject, instruction, result, operands, bounds, timing, window, ledger)
                proved.add(key)
        except UnprovedError as failure:
            reason = f"{name} computes {instruction.computes} for {place}, and {failure}"
            raise UnprovedError(reason, failure.values) from failure


def _bounds(
    subject: Subject, instruction: InstructionHint, window: Window, operands: dict[str, Term]
) -> dict[Term, int]:
    """Round the operands' bounds up, so that few claims differ."""
    bounds = {operands[each.operand]: 1 << operands[each.operand].width for each in window.arrivals}
    if read_pattern(instruction.computes).function:
        return bounds
    size = field_of(instruction, subject.fields).size
    all_reduced = all(each.bound <= size for each in window.arrivals)
    for each in window.arrivals:
        if each.bound <= size:
            term = operands[each.operand]
            bounds[term] = min(bounds[term], size if all_reduced or each.bound > 1 else 1)
    return bounds


def _prove(
    subject: Subject,
    instruction: InstructionHint,
    result: Term,
    operands: dict[str, Term],
    bounds: dict[Term, int],
    timing: Timing,
    window: Window,
    ledger: Ledger,
) -> None:
    pattern = read_pattern(instruction.computes)
    if pattern.is_test:
        operand = pattern.evaluate(operands)
        if pattern.function == IS_ZERO:
            wanted = operand.equals(0)
        else:
            wanted = ~operand.below(field_of(instruction, subject.fields).size)
        Solver().require(result.equals(wanted.resized(result.width)), "its answer can be wrong")
        return
    field = field_of(instruction, subject.fields)
    basis = Basis(subject.manifest.basis if field == subject.design.curve.field else None)
    modulus = subject.hints.moduli.get(instruction.domain or "")
    size = modulus.bits if modulus else 0
    claim = _Claim(instruction, field, basis, result, operands, bounds, size)
    try:
        _prove_arithmetic(claim, timing, window, ledger)
    except UnprovedError as failure:
        if values := _counterexample(claim):
            reason = "it gives a wrong result"
            if not set(symbols_in(result)) <= set(operands.values()):
                reason += " from some earlier state, which the prover cannot rule out"
            raise UnprovedError(reason, values) from failure
        raise


def _prove_arithmetic(claim: _Claim, timing: Timing, window: Window, ledger: Ledger) -> None:
    field, scale, result = claim.field, claim.instruction.scale, claim.result
    if field.kind == "binary" and scale == 1:
        return prove_binary(result, claim.pattern, claim.operands, field, claim.basis)
    if field.kind == "prime":
        prime, bounds = field.size, claim.bounds
        in_range = [term.below(bound) for term, bound in bounds.items()]
        a, b = (claim.operands.get(name, const(0, 1)) for name in "ab")
        sums = {"a": [(1, a)], "a+b": [(1, a), (1, b)], "a-b": [(1, a), (-1, b)]}
        sums |= {"b-a": [(-1, a), (1, b)]} | ({"reduce(a)": [(1, a)]} if scale == 1 else {})
        computes = claim.instruction.computes.replace(" ", "")
        is_reduced = max(bounds.values()) <= prime
        fits = scale == 1 and a.width == result.width if computes == "reduce(a)" else is_reduced
        if computes in SUMS and fits:
            with suppress(UnprovedError):  # if it works otherwise, the solver alone may yet do
                return SerialProof(timing, window, computes, prime, scale, claim.size).prove(result)
        if computes in sums:
            terms = [(sign, term, bounds.get(term, 1)) for sign, term in sums[computes]]
            return require_residue(result, terms, prime, in_range)
        if computes == "a*b" and any(term.op == "times" for term in in_order([result])):
            return prove_product(result, a, b, bounds, prime, scale)
        if computes in ("a*b", "1/a", "a*(1/b)") and is_reduced:
            serial = SerialProof(timing, window, computes, prime, scale, claim.size)
            if serial.divides:
                ledger.assume(DIVSTEPS_THEOREM)
            return serial.prove(result)
    raise UnprovedError("the prover has no method for that")


def _counterexample(claim: _Claim) -> dict[str, int]:
    """Try random operands, and then some that pass a test which random ones never would."""
    random, unknowns = Random(0), symbols_in(claim.result, *claim.operands.values())
    in_range = [term.below(bound) for term, bound in claim.bounds.items()]
    tests = [t for t in in_order([claim.result]) if t.op == "eq" and t.args[0].width > 8]
    tests = [test for test in tests if len(in_order([test])) < _LARGEST_SEARCH]
    roots = [claim.result, *claim.operands.values()]
    evaluate = evaluator(roots)
    for test in [None] * _RANDOM_TRIES + tests[:_MOST_RARE_TESTS]:
        values = {t: random.randrange(claim.bounds.get(t, 1 << t.width)) for t in unknowns}
        with suppress(UnprovedError, ZeroDivisionError):
            if test is not None and (solver := Solver()).is_possible(test, *in_range):
                values |= {term: solver.value(term) for term in symbols_in(test)}
            if not claim.is_right_for(dict(zip(roots, evaluate(values), strict=True))):
                return {name: values.get(term, 0) for name, term in claim.operands.items()}
    return {}
