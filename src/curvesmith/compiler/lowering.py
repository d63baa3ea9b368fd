"""Puts a traced program's values in the form that the machine's units work in.

Tracing leaves plain constants, explicit conversions between slots, integers and fields, and
references from one block to values of an earlier one. This pass builds each block's graph again:

- Constants are encoded, and get names that nothing else has.
- A conversion becomes what it costs. For Montgomery multipliers, which hold x as x R, entering a
  field is a product by R^2 and leaving it a product by 1. For most other units it is nothing.
- A value that a later block needs is put in a variable, unless it is cheaper to name or make again.

So `flow.output("x", flow.input("x") ** 2)` becomes `x <- 1 * (x * r_squared) ** 2` on `modmul`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from itertools import count
from typing import NamedTuple

from curvesmith.compiler.flow import Element, Flow
from curvesmith.compiler.graph import (
    INTEGER,
    MAIN,
    STEERING,
    ZERO,
    Constant,
    Graph,
    Kind,
    Node,
    Origin,
    Variable,
)
from curvesmith.compiler.joined_tables import join_tables
from curvesmith.compiler.primitives import LOOK_UP, REDUCE
from curvesmith.compiler.program import Block, Program, When, While
from curvesmith.compiler.representation import Representation
from curvesmith.compiler.resources import Rom
from curvesmith.support.errors import InputError

# The conversions, beside the primitive `reduce`.
ENTER = "enter"  # a slot's value, which is checked to be below the modulus
ENTER_LENIENT = "enter_lenient"  # a slot's value, which is as long as the modulus
LEAVE = "leave"  # an element, for a slot
TO_INTEGER = "to_integer"

ONE = Constant("one", 1)
PLAIN_ONE = Constant("r_inverse", 1, meaning="A plain 1, by which a product leaves Montgomery form")
R_SQUARED = Constant("r_squared", 0)  # stands for its domain's, until lowering
CONSTANT_ROM = "constants"
_BUILT_IN = ("zero", "one", "true", "false", PLAIN_ONE.name)

Inversion = Callable[[Flow, Element], Element]


class Reduction(Enum):
    """How a domain's units can reduce a number of any size."""

    INSTRUCTION = "instruction"  # one of them has `reduce(a)`
    PRODUCT = "product"  # a multiplier takes an unreduced factor


class LoadedForm(NamedTuple):
    """Where a program keeps the constants of a modulus that is an operand."""

    one: Variable
    r_squared: Variable
    scale_bits: int  # R is 2 to this power


@dataclass(frozen=True)
class Domain:
    """How a machine computes modulo one number."""

    representation: Representation
    invert: Inversion | None = None  # takes the place of `1/a`, where no unit has that
    reduction: Reduction | None = None
    loaded_form: LoadedForm | None = None  # with one, `representation` is only an example


@dataclass(frozen=True)
class Lowering:
    """How a machine wants the formulas' arithmetic done. The first three are the main domain."""

    representation: Representation
    invert: Inversion | None = None
    reduction: Reduction | None = None
    moduli: Mapping[str, Domain] = field(default_factory=dict)  # the other domains
    # The curve's constants, or the operands, sit in registers that only the host writes.
    held_constants: bool = False
    held_inputs: bool = False
    taken_slots: Set[str] = frozenset()  # names that a held constant cannot have
    # What one operation makes of constants, such as a held operand in the Montgomery domain, is
    # made again in each block that needs it, and keeps no register in between.
    recomputes: bool = False
    unroll: int = 1  # passes of a counted loop that share one block, and so overlap
    squares_beat_sums: bool = False  # as in `Flow`
    # The domains that invert in three phases: out of Montgomery form, `1/a`, and `unscale`.
    three_phase: Set[str] = frozenset()
    masks: bool = False  # as in `Flow`
    # Constants are read from a table, as so many would swell the buses' multiplexers.
    constants_in_rom: bool = False

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return {MAIN: Domain(self.representation, self.invert, self.reduction), **self.moduli}

    @cached_property
    def binary(self) -> set[str]:
        fields = ((name, domain.representation.field) for name, domain in self.domains.items())
        return {name for name, each in fields if each.characteristic == 2}


@dataclass(frozen=True)
class Trace:
    """What tracing gives."""

    program: Program
    blocks: list[Block]  # in the order in which they were traced
    earlier: dict[Node, tuple[Block, Node]]  # what each node "earlier" stands for
    returned: set[Variable]  # subroutines' results, which the next call overwrites


def lower(traced: Trace, lowering: Lowering) -> Program:
    return _Lowerer(traced, lowering).run()


class _Constants:
    """Encodes constants, and names them so that no two differ only in case or in value."""

    def __init__(self, lowering: Lowering, slots: Iterable[str]) -> None:
        self._lowering = lowering
        self._slots = {name.lower() for name in (*slots, *lowering.taken_slots)}
        self._names = set(_BUILT_IN)
        self._encoded: dict[tuple[Constant, str], Constant] = {}
        self.ones = {domain: self._one(domain) for domain in lowering.domains}

    def is_scaled(self, domain: str) -> bool:
        """Say whether the domain's values carry a factor. That of a loaded prime may be any."""
        scale = self._lowering.domains[domain].representation.scale
        if domain in self._lowering.binary:
            return False
        is_loaded = self._lowering.held_constants or self._lowering.domains[domain].loaded_form
        return bool(is_loaded) or scale != scale.field.one

    def encode(self, constant: Constant, domain: str) -> Constant:
        if (constant, domain) not in self._encoded:
            value, meaning = constant.value, constant.meaning
            if domain != INTEGER:
                form = self._lowering.domains[domain].representation
                value = form.encode(form.field(value))
                if value != constant.value:
                    held_as = "in the normal basis" if form.basis else "times R"
                    meaning += f". It is {constant.value:#x}, and the core holds it {held_as}"
            name = self._fresh_name(constant.name, constant.held)
            self._encoded[constant, domain] = Constant(name, value, constant.held, meaning)
        return self._encoded[constant, domain]

    def r_squared(self, domain: str) -> Constant:
        scale = self._lowering.domains[domain].representation.scale
        name = "r_squared" if domain == MAIN else f"{domain}_r_squared"
        meaning = "R^2. A product by it takes x to x R, the Montgomery form that the units work in"
        held = self._lowering.held_constants
        encoded = self.encode(Constant(name, scale.value, held, meaning), domain)
        return replace(encoded, meaning=meaning)

    def _one(self, domain: str) -> Constant:
        form = self._lowering.domains[domain].representation
        name = ONE.name if domain == MAIN else self._fresh_name(f"{domain}_one", False)
        held = self._lowering.held_constants and self.is_scaled(domain)
        meaning = "1, in the form that the units work in"
        return Constant(name, form.encode(form.field.one), held, meaning)

    def _fresh_name(self, wanted: str, held: bool) -> str:
        stem = re.sub(r"\W", "_", wanted, flags=re.ASCII) or "constant"
        taken = self._names | self._slots if held else self._names
        candidates = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        name = next(name for name in candidates if name.lower() not in taken)
        self._names.add(name.lower())
        return name


class _Lowerer:
    def __init__(self, traced: Trace, lowering: Lowering) -> None:
        self._traced = traced
        self._lowering = lowering
        routines = traced.program.operations.values()
        slots = (name for each in routines for name in (*each.inputs, *each.outputs, *each.random))
        self._constants = _Constants(lowering, slots)
        self._lowered: dict[Node, Node] = {}
        self._exports: dict[Node, Variable] = {}
        self._addresses: dict[int, int] = {}  # of each value in the table of constants
        self._graph = self._new_graph()

    def run(self) -> Program:
        program, lowered = self._traced.program, self._lowered
        for block in self._traced.blocks:
            self._graph, effects = self._new_graph(), set(block.effects)
            for node in block.graph.nodes:
                lowered[node] = self._lower(node, node in effects)
            block.graph = self._graph
            block.assignments = {v: lowered[node] for v, node in block.assignments.items()}
            block.effects = [lowered[node] for node in block.effects]
        for statement in program.statements():
            if isinstance(statement, When | While):
                statement.condition = lowered[statement.condition]
        for name, resource in program.resources.items():
            if isinstance(resource, Rom) and resource.domain != INTEGER:
                form = self._lowering.domains[resource.domain].representation
                words = tuple(form.encode(form.field(word)) for word in resource.words)
                program.resources[name] = replace(resource, words=words)
        if self._lowering.constants_in_rom:
            constants = Rom(CONSTANT_ROM, INTEGER, tuple(self._addresses), entries=1)
            program.resources[CONSTANT_ROM] = constants
            join_tables(program, self._traced.blocks)
        return program

    def _word(self, constant: Constant, domain: str) -> Node:
        """Return the node that gives an encoded constant."""
        graph = self._graph
        if not self._lowering.constants_in_rom or constant.held or constant.value == 0:
            return graph.constant(constant, domain)
        address = self._addresses.setdefault(constant.value, len(self._addresses))
        bits = (address >> place & 1 for place in range(address.bit_length()))
        flags = tuple(graph.true if bit else graph.false for bit in bits)
        origin = Origin(result=constant.name, is_named=True)
        return graph.node(LOOK_UP.name, flags, Kind.FIELD, origin, INTEGER, CONSTANT_ROM)

    def _r_squared(self, domain: str) -> Node:
        if form := self._lowering.domains[domain].loaded_form:
            return self._graph.load(form.r_squared, domain)
        return self._word(self._constants.r_squared(domain), domain)

    def _new_graph(self) -> Graph:
        return Graph(self._constants.ones, self._lowering.binary)

    def _lower(self, node: Node, has_effect: bool) -> Node:
        graph, origin, domain = self._graph, node.origin, node.domain
        args = tuple(self._lowered[arg] for arg in node.args)
        match node.op:
            case "constant":
                return self._constant(node)
            case "load":
                assert node.variable is not None
                return graph.load(node.variable, domain)
            case "earlier":
                block, source = self._traced.earlier[node]
                return self._bring(block, self._lowered[source], origin.phase)
            case "add":
                return graph.add(args[0], args[1], origin, domain)
            case "sub":
                return graph.sub(args[0], args[1], origin, domain)
            case "mul" | "square":
                return graph.mul(args[0], args[-1], origin, domain)
            case "select":
                return graph.select(args[0], args[1], args[2], origin, domain)
            case op if op in STEERING:
                return graph.logic(op, args, origin)
            case op if op in (ENTER, ENTER_LENIENT, REDUCE.name):
                return self._enter(node, args[0])
            case op if op in (LEAVE, TO_INTEGER):
                return self._leave(node, args[0])
        make = graph.fresh if has_effect else graph.node
        return make(node.op, args, node.kind, origin, domain, node.unit)

    def _constant(self, node: Node) -> Node:
        constant, domain = node.constant, node.domain
        assert constant is not None and node.kind is not None
        is_operand = domain == INTEGER and constant.held
        if node.kind is Kind.FLAG or constant == ZERO or is_operand:
            return self._graph.constant(constant, domain, node.kind)
        if constant is R_SQUARED:
            return self._r_squared(domain)
        if constant is PLAIN_ONE:
            return self._word(constant, domain)
        if domain != INTEGER and (form := self._lowering.domains[domain].loaded_form):
            if constant != ONE:
                raise TypeError("a formula for a loaded curve has no constants but 0 and 1")
            return self._graph.load(form.one, domain)
        if constant == ONE and domain != INTEGER:
            return self._word(self._constants.ones[domain], domain)
        return self._word(self._constants.encode(constant, domain), domain)

    def _enter(self, node: Node, number: Node) -> Node:
        graph, origin, domain = self._graph, node.origin, node.domain
        reduces = node.op == REDUCE.name and domain not in self._lowering.binary
        if node.op == REDUCE.name:
            self._need_plain_basis(domain)
        if reduces:
            reduction = self._lowering.domains[domain].reduction
            if reduction is Reduction.INSTRUCTION:
                return graph.node(REDUCE.name, (number,), Kind.FIELD, origin, domain)
            if reduction is None:
                raise InputError(
                    f"units: none of them can reduce a number modulo the {domain}, which "
                    f"`{origin.text}` needs. Add a modmul for it."
                )
        if reduces or self._constants.is_scaled(domain):
            return graph.mul(number, self._r_squared(domain), origin, domain)
        if node.op == ENTER_LENIENT and domain not in self._lowering.binary:
            # It is below 2p, so whichever unit passes it on reduces it.
            return graph.node("copy", (number,), Kind.FIELD, origin, domain)
        # It is an element as it stands, so the domain's own units can copy it.
        if number.variable is not None:
            return graph.load(number.variable, domain)
        return number if number.constant is None else graph.constant(number.constant, domain)

    def _leave(self, node: Node, element: Node) -> Node:
        domain = node.args[0].domain
        if node.op == TO_INTEGER:
            self._need_plain_basis(domain)
        if not self._constants.is_scaled(domain):
            return element
        return self._graph.mul(self._word(PLAIN_ONE, domain), element, node.origin, domain)

    def _need_plain_basis(self, domain: str) -> None:
        if self._lowering.domains[domain].representation.basis:
            raise InputError(
                "units: in a normal basis, the core cannot tell which integer an element is. "
                "Use units of the polynomial basis, such as malu."
            )

    def _bring(self, block: Block, node: Node, phase: str) -> Node:
        """Return a node of the current block that has the value of `node`, of `block`."""
        graph = self._graph
        if node.constant is not None and node.kind is not None:
            return graph.constant(node.constant, node.domain, node.kind)
        if node.variable is not None and node.variable not in self._traced.returned:
            return graph.load(node.variable, node.domain)
        is_logic = node.op in STEERING and node.kind is Kind.FLAG
        of_constants = node.kind is Kind.FIELD and node.args and all(a.constant for a in node.args)
        if is_logic or (self._lowering.recomputes and of_constants):
            args = tuple(self._bring(block, arg, phase) for arg in node.args)
            origin = node.origin if is_logic else replace(node.origin, phase=phase)
            return graph.node(node.op, args, node.kind, origin, node.domain, node.unit)
        if node not in self._exports:
            assert node.kind is not None
            self._exports[node] = Variable(node.kind, name=node.origin.result)
            block.assignments[self._exports[node]] = node
        return graph.load(self._exports[node], node.domain)
