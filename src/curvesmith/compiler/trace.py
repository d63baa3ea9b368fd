"""Records what a formula does, as a `Program`.

The formula runs once, on a `Tracer`. Its values are stand-ins, whose operators add nodes to a
graph, so `x * y + x` leaves a product and a sum there. The record is in the formula's own terms:
plain constants, and a conversion wherever a value passes between a slot, an integer and a field.
`recorder` has the control flow, and `lowering` then suits the record to the machine.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from curvesmith.algebra import Curve, Field, FieldElement
from curvesmith.compiler import primitives
from curvesmith.compiler.digits import BitOrder, ScalarBlinding
from curvesmith.compiler.extension import ExtensionFlow
from curvesmith.compiler.flow import Digit, Element, Flag, Flow, Integer, State, leaves, rebuild
from curvesmith.compiler.graph import INTEGER, MAIN, Constant, Kind, Node, Variable
from curvesmith.compiler.lowering import ENTER, ENTER_LENIENT, LEAVE, TO_INTEGER, Lowering, lower
from curvesmith.compiler.primitives import Effect, Primitive
from curvesmith.compiler.program import Program, Routine
from curvesmith.compiler.recorder import Recorder, Usage
from curvesmith.compiler.resources import BitReader, BlindedReader, NafReader, Resource, Rom
from curvesmith.compiler.traced import Traced
from curvesmith.folder.manifest import SCALAR, Result, mask_of
from curvesmith.support.errors import InputError

Formula = Callable[[Flow, Any], None]  # and a curve of the form that it is for

_NAF_STEPS = {primitives.NAF_NEGATIVE, primitives.NAF_MORE, primitives.NAF_NEXT}


def trace(
    formulas: Mapping[str, Formula],
    curve: Curve,
    scalar_bits: int,
    lowering: Lowering,
    kind: type[Tracer] | None = None,
) -> Program:
    """Return a lowered program with one operation for each formula."""
    tracer = (kind or Tracer)(scalar_bits, lowering)
    for name, formula in formulas.items():
        tracer.add_operation(name, formula, curve)
    return lower(tracer.traced, lowering)


class Tracer(Recorder):
    """A `Flow` that computes nothing and remembers everything."""

    def __init__(self, scalar_bits: int, lowering: Lowering) -> None:
        super().__init__(lowering)
        self.field = lowering.representation.field
        self.scalar_bits = self._slot_bits = scalar_bits
        self.squares_beat_sums = lowering.squares_beat_sums
        self.masks = lowering.masks
        self.loads_curve = lowering.held_constants
        self._program = self.traced.program
        self._main = MAIN  # the domain of `field`
        self._domains = {each.representation.field: name for name, each in lowering.domains.items()}
        self._wired: dict[object, Constant] = {}
        self._units: dict[object, str] = {}
        self._subroutine_readers: Counter[Resource] = Counter()

    def add_operation(self, name: str, formula: Formula, curve: Curve) -> None:
        routine = self._routine = self._program.operations[name] = Routine()
        self._usage, self._phase, self.scalar_bits = Usage(), name, self._slot_bits
        self._outputs: dict[str, Traced] = {}
        self._own_readers: Counter[Resource] = Counter()
        self._scalar_unit = ""
        with self._inside(routine.body):
            formula(self if curve.field == self.field else ExtensionFlow(self, curve.field), curve)
            nodes = {self._slot(slot): self.unwrap(value) for slot, value in self._outputs.items()}
            self._block.assignments.update(nodes)

        usage = self._usage
        _check_scalar_steps(name, usage.scalar_steps)
        routine.inputs = [slot for slot in dict.fromkeys(usage.inputs) if slot != SCALAR]
        routine.outputs = list(self._outputs)
        routine.uses_scalar = bool(usage.scalar_steps) or SCALAR in usage.inputs
        routine.lenient_inputs = set(usage.lenient)
        routine.random = list(dict.fromkeys(usage.random))
        routine.masked = list(dict.fromkeys(usage.masked))
        routine.integers = set(usage.integers)
        routine.domains = set(self._domains.values())

    # Values

    def apply(
        self, primitive: Primitive, *args: object, domain: str = MAIN, unit: str = ""
    ) -> Traced:
        """Return what `primitive` gives for `args`, on a unit of `domain` or on the one named."""
        nodes = tuple(map(self.unwrap, args))
        if any(node.kind is not primitive.operands for node in nodes):
            raise TypeError(f"{primitive.name} was given a flag for a value, or a value for a flag")
        make = self.graph.node if primitive.effect is Effect.NONE else self.graph.fresh
        node = make(primitive.name, nodes, primitive.result, self.origin(), domain, unit)
        if primitive.effect is not Effect.NONE:
            self._block.effects.append(node)
        return self.wrap(node)

    def _literal(self, value: object) -> Node:
        if isinstance(value, FieldElement):
            domain, number = self._domain_of(value.field), value.value
            if number == 1:
                return self.graph.ones[domain]
        elif type(value) is int and value >= 0:
            domain, number = INTEGER, value
        else:
            raise TypeError(f"a formula used {value!r} where it needs a field element or a flag")
        if number == 0:
            return self.graph.zeros[domain]
        if self._lowering.held_constants:
            raise TypeError("a core that loads its curve needs `flow.constant` around each value")
        unnamed = self._described(f"constant{len(self._wired)}", number)
        return self.graph.constant(self._wired.setdefault(value, unnamed), domain)

    def _described(self, name: str, value: int, what: str = "A value") -> Constant:
        origin = self.origin()
        meaning = f"{what}, from {origin.function} at {Path(origin.path).name}:{origin.line}"
        return Constant(name, value, self._lowering.held_constants, meaning)

    def _domain_of(self, field: Field) -> str:
        if field not in self._domains:
            raise TypeError(f"a formula used {field}, which is not among its operation's `moduli`")
        return self._domains[field]

    def _convert(self, op: str, value: Node, domain: str, name: str = "") -> Traced:
        origin = self.origin()
        if name:
            result = origin.result if origin.is_named else name
            origin = replace(origin, result=result, operands=(name,), is_named=True)
        return self.wrap(self.graph.node(op, (value,), Kind.FIELD, origin, domain))

    def _element(self, value: object) -> Node:
        node = self.unwrap(value)
        if node.kind is Kind.FLAG or node.domain == INTEGER:
            raise TypeError("a formula used a flag or an integer where it needs a field element")
        return node

    def _integer(self, value: object) -> Node:
        return self.unwrap(value, like=self.graph.zeros[INTEGER])

    def constant(self, name: str, value: FieldElement) -> Element:
        expression = next(iter(self.origin().operands), name)
        constant = self._described(name, value.value, f"The formula's `{expression}`")
        if constant.held:
            return self.wrap(self.graph.constant(constant, self._domain_of(value.field)))
        self._wired.setdefault(value, constant)
        return value

    def flag(self, value: bool) -> Flag:
        return self.wrap(self.graph.true if value else self.graph.false)

    def is_zero(self, value: Element | Integer) -> Flag:
        if not isinstance(value, Traced):
            return self.flag(not value)
        return self.apply(primitives.IS_ZERO, value, domain=value.node.domain)

    def is_below(self, value: Integer, field: Field) -> Flag:
        number, domain = self._integer(value), self._domain_of(field)
        if domain in self._lowering.binary:  # the datapath has no room for a larger number
            return self.flag(True)
        return ~self.apply(primitives.IS_UNREDUCED, self.wrap(number), domain=domain)

    def reduce(self, value: Integer, field: Field) -> Element:
        return self._convert(primitives.REDUCE.name, self._integer(value), self._domain_of(field))

    def from_integer(self, value: Integer) -> Element:
        return self._convert(ENTER, self._integer(value), self._main)

    def to_integer(self, value: Element) -> Integer:
        return self._convert(TO_INTEGER, self._element(value), INTEGER)

    def select(self, flag: Flag, if_set: State, if_clear: State) -> State:
        def choose(first: object, second: object) -> Traced:
            condition, node = self.unwrap(flag, like=self.graph.true), self.unwrap(first)
            other = self.unwrap(second, like=node)
            chosen = self.graph.select(condition, node, other, self.origin(), node.domain)
            if self.masks and chosen.op == "select" and chosen.kind is Kind.FIELD:
                rails = condition, self.graph.logic("not", (condition,), chosen.origin)
                op, args = primitives.CHOOSE.name, (*rails, node, other)
                chosen = self.graph.node(op, args, Kind.FIELD, chosen.origin, chosen.domain)
            return self.wrap(chosen)

        pairs = zip(leaves(if_set), leaves(if_clear), strict=True)
        return rebuild(if_set, (choose(*pair) for pair in pairs))

    def scrub(self) -> None:
        if self.masks:  # in a block of its own, where no unit is at work
            self._start_block()
            self.apply(primitives.SCRUB)
            self._start_block()

    def invert(self, value: Element) -> Element:
        with self.phase("inversion"):
            node = self._element(value)
            if by_products := self._lowering.domains[node.domain].invert:
                return by_products(self, value)
            if node.domain not in self._lowering.three_phase:
                return self._convert("inv", node, node.domain)
            with self.phase("unscaling"):
                plain = self._convert(LEAVE, node, node.domain)
            inverse = self._convert("inv", plain.node, node.domain)
            with self.phase("halving"):
                return self.apply(primitives.UNSCALE, inverse, domain=node.domain)

    def report(self, result: Result, flag: Flag) -> None:
        if result not in primitives.REPORTS:
            raise TypeError(f"a formula cannot report {result.label}")
        if self.unwrap(flag) is not self.graph.false:
            self.apply(primitives.REPORTS[result], flag)

    # Operands

    def _slot(self, name: str) -> Variable:
        return self._program.slots.setdefault(name, Variable(Kind.FIELD, slot=name))

    def _operand(self, slot: str) -> Node:
        self._usage.inputs.append(slot)
        if self._lowering.held_inputs or slot == SCALAR:
            return self.graph.constant(Constant(slot, 0, held=True), INTEGER)
        return self.graph.load(self._slot(slot), INTEGER)

    def integer(self, slot: str) -> Integer:
        self._usage.integers.append(slot)
        return self.wrap(self._operand(slot))

    def mask(self, slot: str) -> Integer:
        self._usage.masked.append(slot)
        return self.wrap(self.graph.constant(Constant(mask_of(slot), 0, held=True), INTEGER))

    def input(self, slot: str, *, lenient: bool = False) -> Element:
        number = self._operand(_not_the_scalar(slot))
        if lenient:
            self._usage.lenient.append(slot)
        else:
            self.report(Result.BAD_ELEMENT, ~self.is_below(self.wrap(number), self.field))
        return self._convert(ENTER_LENIENT if lenient else ENTER, number, self._main, slot)

    def random(self, slot: str) -> Element:
        self._usage.random.append(slot)
        return self.input(slot, lenient=True)

    def output(self, slot: str, value: Element | Integer) -> None:
        self._need_top_level("flow.output")
        node = self.unwrap(value)
        if node.domain != self._main:
            self._usage.integers.append(slot)
        if node.domain != INTEGER:
            node = self._convert(LEAVE, self._element(value), INTEGER, slot).node
        self._outputs[_not_the_scalar(slot)] = self.wrap(node)

    def _need_top_level(self, what: str) -> None:
        if len(self._scope) > 1:
            raise TypeError(f"`{what}` cannot be inside a loop, a branch or a call")

    # Digits and tables

    def _scalar(self, step: Primitive) -> Traced:
        self._usage.scalar_steps.append(step)
        return self.apply(step, unit=self._scalar_unit)

    def blind_scalar(self, blinding: ScalarBlinding) -> None:
        self._need_top_level("flow.blind_scalar")
        self._usage.random.append(blinding.slot)
        self._usage.lenient.append(blinding.slot)
        self._usage.masked += [SCALAR] * blinding.is_shared
        self._routine.scalar_blinding = blinding
        self.scalar_bits = blinding.blinded_bits(self.scalar_bits)
        self._scalar_unit = self._unit("blinded", BlindedReader(blinding))
        self._scalar(primitives.BLIND_SCALAR)

    def next_bit(self) -> Flag:
        return self._scalar(primitives.NEXT_BIT)

    def recode_naf(self) -> None:
        self._need_top_level("flow.recode_naf")
        self._scalar(primitives.RECODE_NAF)

    def next_naf_digit(self) -> Digit:
        return _next_digit(self._scalar)

    def read_bits(self, value: Integer, order: BitOrder) -> Callable[[], Flag]:
        if min(order.groups, order.size) < 1:
            raise TypeError("a reader needs at least one bit to read")
        step = self._reader(BitReader(order), value)
        return lambda: step(primitives.NEXT_BIT)

    def read_naf(self, value: Integer, bits: int) -> Callable[[], Digit]:
        step = self._reader(NafReader(bits), value)
        return lambda: _next_digit(step)

    def _reader(self, reader: Resource, value: Integer) -> Callable[[Primitive], Traced]:
        """Operations share readers, but a subroutine has its own, as any of them may call it."""
        taken = self._subroutine_readers if self._in_subroutine else self._own_readers
        taken[reader] += 1
        unit = self._unit("reader", reader, self._in_subroutine, taken[reader])
        self.apply(primitives.LOAD_DIGITS, self.wrap(self._integer(value)), unit=unit)
        scope = self._scope

        def step(primitive: Primitive) -> Traced:
            self._borrow(scope)
            return self.apply(primitive, unit=unit)

        return step

    def _unit(self, stem: str, resource: Resource, *distinction: object) -> str:
        name = self._units.setdefault((resource, *distinction), f"{stem}_{len(self._units)}")
        self._program.resources[name] = resource
        return name

    def look_up(self, name: str, table: Sequence[State], index: Sequence[Flag]) -> State:
        if self._lowering.held_constants:
            raise InputError(f'constants: the table {name} is wired in, so it needs "wired".')
        columns = list(zip(*map(leaves, table), strict=True))
        words = [word for column in columns for word in column]
        fields = {word.field if isinstance(word, FieldElement) else None for word in words}
        if len(table) != 1 << len(index) or len(fields) != 1 or None in fields:
            raise TypeError(f"the table {name} needs {1 << len(index)} constants of one field")
        domain = self._domain_of(words[0].field)
        rom = Rom(name, domain, tuple(word.value for word in words), len(table))
        unit = self._unit("table", rom)

        def read(column: int) -> Traced:
            upper = (column >> bit & 1 for bit in range(rom.address_bits - len(index)))
            address = [*reversed(index), *(self.flag(bool(bit)) for bit in upper)]
            return self.apply(primitives.LOOK_UP, *address, domain=domain, unit=unit)

        return rebuild(table[0], map(read, range(len(columns))))


def _next_digit(step: Callable[[Primitive], Traced]) -> Digit:
    negative, more = step(primitives.NAF_NEGATIVE), step(primitives.NAF_MORE)
    return Digit(step(primitives.NAF_NEXT), negative, more)


def _not_the_scalar(slot: str) -> str:
    if slot == SCALAR:
        raise InputError(
            f"algorithm: the slot {SCALAR} is the scalar's. Give this one another name."
        )
    return slot


def _check_scalar_steps(operation: str, steps: list[Primitive]) -> None:
    """The scalar's own readers go through it once, in one way."""
    prepared = {primitives.BLIND_SCALAR: {primitives.NEXT_BIT}, primitives.RECODE_NAF: _NAF_STEPS}
    if steps and steps[0] in prepared:
        allowed, steps = prepared[steps[0]], steps[1:]
    else:
        allowed = {primitives.NEXT_BIT}
    for step in steps:
        if step not in allowed:
            raise InputError(
                f"algorithm: {operation} has {step.name} out of turn. The scalar is blinded or "
                "recoded first, and read once. To read it again, use `flow.read_bits` or "
                f'`flow.read_naf` on `flow.integer("{SCALAR}")`.'
            )
