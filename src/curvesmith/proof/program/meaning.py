"""Reads a run's terms as words and flags of the algebra.

A unit's output is taken to be what its hint says. Each time, that is noted as a `Use`, with the
cycles and the operands' ranges, and `units` must then prove it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from functools import reduce
from typing import TypeVar

from curvesmith.algebra import Field
from curvesmith.folder.hints import Hints, InstructionHint, OperandHint
from curvesmith.proof.circuit.terms import Term, const, make, parts_of
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.patterns import IS_ZERO, REDUCE, read_pattern
from curvesmith.proof.program.logic import ALWAYS, NEVER, Guard
from curvesmith.proof.program.run import Output, Run
from curvesmith.proof.program.values import Algebra, Unknown, Word, bound_of
from curvesmith.proof.units.timing import Arrival, Use, field_of

_MOST_CASES = 1 << 14

Cases = dict[Term, Guard]
Case = TypeVar("Case")


class Meaning:
    """`known` gives the symbols for the slots and for the shell's flags their meanings.

    With `computes` off, only tests are followed, and any other result is an unknown number. That
    asks nothing of the operands' ranges.
    """

    def __init__(
        self,
        algebra: Algebra,
        run: Run,
        hints: Hints,
        fields: Mapping[str, Field],
        known: Mapping[Term, Word],
        *,
        computes: bool,
    ) -> None:
        self.uses: list[Use] = []
        # The first instruction to be given a value that the formula, run earlier, never made.
        self.suspect = ""
        self._algebra, self._logic, self._run = algebra, algebra.logic, run
        self._hints, self._fields, self._computes = hints, fields, computes
        self._words: dict[Term, Word | None] = dict(known)
        self._cases: dict[Term, Cases] = {}
        self._bits: dict[tuple[Term, int], Guard] = {}
        self._starts = {name: self._find_starts(name) for name in hints.units}
        self._reader = "an output"  # for messages

    def word(self, term: Term) -> Word:
        both = self._logic.both
        return self._algebra.merge(
            (number, both(guard, inner))
            for case, guard in self._split(term).items()
            for number, inner in self._whole(case).items()
        )

    def _whole(self, term: Term) -> Word:
        if term.value is not None:
            return {term.value: ALWAYS}
        if term.op == "concat" and len(term.args) == 2 and term.args[1].value == 0:
            return self._whole(term.args[0])
        if term not in self._words and isinstance(term.detail, Output):
            self._words[term] = None
            self._words[term] = self._result(term.detail, term.width)
        if (word := self._words.get(term)) is not None:
            return word
        if self._computes or term.op == "symbol":
            what = "is stale or undefined" if term.op == "symbol" else "is not a whole word"
            raise UnprovedError(f"{self._reader} takes a value that {what}")
        return {Unknown(object(), 1 << term.width): ALWAYS}

    def _split(self, term: Term) -> Cases:
        """Return the terms that `term` becomes once every multiplexer and address is settled."""
        if term not in self._cases:
            self._cases[term] = self._split_anew(term)
        return self._cases[term]

    def _split_anew(self, term: Term) -> Cases:
        algebra, both = self._algebra, self._logic.both
        if not term.args:
            return {term: ALWAYS}
        if term.width == 1:
            return self._numbers(term)
        if term.op == "mux":
            flag = self.bit(term.args[0], 0)
            if flag in (NEVER, ALWAYS):
                return self._split(term.args[2 - flag])
            return algebra.select(flag, *map(self._split, term.args[1:]))
        if term.op in ("pick", "shift"):
            return algebra.merge(
                (case, both(guard, inner))
                for index, guard in self._numbers(term.args[1]).items()
                for case, inner in self._split(
                    make(term.op, term.width, (term.args[0], index))
                ).items()
            )
        rows: list[tuple[tuple[Term, ...], Guard]] = [((), ALWAYS)]
        for arg in term.args:
            cases = self._split(arg).items()
            longer = (((*row, case), both(guard, g)) for row, guard in rows for case, g in cases)
            rows = self._few([row for row in longer if row[1] != NEVER])
        return algebra.merge((make(term.op, term.width, row, term.detail), g) for row, g in rows)

    def _numbers(self, term: Term) -> Cases:
        """Return each constant that a narrow term can be."""
        logic, values = self._logic, [(0, ALWAYS)]
        for place in range(term.width):
            flag = self.bit(term, place)
            sides = (1 << place, flag), (0, logic.negation(flag))
            longer = ((v | bit, logic.both(g, side)) for v, g in values for bit, side in sides)
            values = self._few([value for value in longer if value[1] != NEVER])
        return {const(value, term.width): guard for value, guard in values}

    def _few(self, cases: list[Case]) -> list[Case]:
        if len(cases) > _MOST_CASES:
            raise UnprovedError(f"{self._reader} takes a value that is not a whole word")
        return cases

    def bit(self, term: Term, place: int) -> Guard:
        if term.value is not None:
            return term.value >> place & 1
        if (term, place) not in self._bits:
            self._bits[term, place] = self._bit_anew(term, place)
        return self._bits[term, place]

    def _bit_anew(self, term: Term, place: int) -> Guard:
        logic, args = self._logic, term.args
        match term.op:
            case "symbol":
                return self._algebra.bit(self._whole(term), place)
            case "slice":
                return self.bit(args[0], term.detail + place)
            case "concat":
                low, part = next(each for each in parts_of(term) if place < each[0] + each[1].width)
                return self.bit(part, place - low)
            case "not":
                return logic.negation(self.bit(args[0], place))
            case "and" | "or" | "xor":
                gate = {"and": logic.both, "or": logic.either, "xor": logic.differ}[term.op]
                return gate(self.bit(args[0], place), self.bit(args[1], place))
            case "mux":
                flag = self.bit(args[0], 0)
                if flag in (NEVER, ALWAYS):
                    return self.bit(args[2 - flag], place)
                return logic.choose(flag, self.bit(args[1], place), self.bit(args[2], place))
            case "eq":
                return logic.negation(logic.some(self._all_bits(args[0] ^ args[1])))
            case "parity":
                return reduce(logic.differ, self._all_bits(args[0]))
            case "pick" | "shift":
                return logic.some(
                    logic.both(guard, self.bit(make(term.op, term.width, (args[0], index)), place))
                    for index, guard in self._numbers(args[1]).items()
                )
            case "below" | "add" | "sub" | "times":
                rights = self._numbers(args[1]).items()
                return logic.some(
                    logic.both(guard, inner)
                    for left, guard in self._numbers(args[0]).items()
                    for right, inner in rights
                    if make(term.op, term.width, (left, right))[place].value
                )
        raise UnprovedError(f"{self._reader} reads a memory that was written at an unknown address")

    def _all_bits(self, term: Term) -> list[Guard]:
        return [self.bit(term, place) for place in range(term.width)]

    # The units

    def _port(self, unit: str, port: str) -> list[Term]:
        if port not in self._run.ports[unit]:
            raise UnprovedError(f"a hint names the port {port}, which {unit} does not have")
        return self._run.ports[unit][port]

    def _find_starts(self, unit: str) -> list[tuple[int, int]]:
        """Return, in order, when each result is first there, and which instruction's it is."""
        return sorted(
            (cycle + instruction.latency, number)
            for number, instruction in enumerate(self._hints.units[unit])
            for cycle in range(self._run.cycles)
            if instruction.strobe is None or self._port(unit, instruction.strobe)[cycle].value
        )

    def _arrival(self, unit: str, operand: OperandHint, start: int, read: int) -> int | None:
        earliest = start + (operand.latest if operand.strobe is None else operand.earliest)
        for cycle in range(min(start + operand.latest, read), max(earliest, 0) - 1, -1):
            if operand.strobe is None or self._port(unit, operand.strobe)[cycle].value:
                return cycle
        return None

    def _result(self, output: Output, width: int) -> Word:
        unit, read = output
        starts, instructions = self._starts[unit], self._hints.units[unit]
        if not (latest := bisect_right(starts, (read, len(instructions)))):
            raise UnprovedError(f"{self._run.where(read)}, {unit} is read before it has a result")
        ready, number = starts[latest - 1]
        instruction = instructions[number]
        if not (self._computes or read_pattern(instruction.computes).is_test):
            return {Unknown(output, 1 << width): ALWAYS}
        start, outer = ready - instruction.latency, self._reader
        self._reader = reader = f"{unit}, started {self._run.where(start)},"
        operands: dict[str, Word] = {}
        arrivals = []
        for name, operand in instruction.operands.items():
            cycle = self._arrival(unit, operand, start, read)
            term = const(0, 1) if cycle is None else self._port(unit, operand.port)[cycle]
            operands[name] = self.word(term)
            arrivals.append(Arrival(name, operand.port, cycle, max(map(bound_of, operands[name]))))
        self._reader = outer
        in_range = ALWAYS
        if size := self._operand_limit(instruction, arrivals):
            in_range = self._logic.every(self._algebra.is_below(w, size) for w in operands.values())
            arrivals = [each._replace(bound=min(each.bound, size)) for each in arrivals]
        self.uses.append(Use(unit, number, start, read, tuple(arrivals)))
        familiar = len(self._algebra.atoms.keys), self._logic.variables
        result = self._compute(instruction, operands)
        if familiar != (len(self._algebra.atoms.keys), self._logic.variables):
            self.suspect = self.suspect or f"{reader} takes a value that the formula does not have"
        if in_range == ALWAYS:
            return result
        return self._algebra.select(in_range, result, {Unknown(output, 1 << width): ALWAYS})

    def _operand_limit(self, instruction: InstructionHint, arrivals: list[Arrival]) -> int | None:
        """A sum of two numbers is asked to be right only if both are reduced, as one may not be.

        Otherwise it is an unknown, on which the formula's outputs and result must not depend.
        """
        is_sum = instruction.computes.replace(" ", "") in ("a+b", "a-b", "b-a")
        if not is_sum or any(each.bound <= 1 for each in arrivals):
            return None
        size = field_of(instruction, self._fields).size
        return size if any(each.bound > size for each in arrivals) else None

    def _compute(self, instruction: InstructionHint, operands: dict[str, Word]) -> Word:
        algebra, pattern = self._algebra, read_pattern(instruction.computes)
        if pattern.function == IS_ZERO:
            return algebra.select(
                algebra.is_zero(pattern.evaluate(operands)), {1: ALWAYS}, {0: ALWAYS}
            )
        field = field_of(instruction, self._fields)
        if pattern.is_test:
            is_below = algebra.is_below(pattern.evaluate(operands), field.size)
            return algebra.select(is_below, {0: ALWAYS}, {1: ALWAYS})
        scale = field(instruction.scale)
        factor = field.one if pattern.function == REDUCE or scale.value == 1 else scale.inverse()
        values = {name: algebra.residue(field, word) * factor for name, word in operands.items()}
        return algebra.word(pattern.evaluate(values) * scale)
