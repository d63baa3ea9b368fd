"""The half of the tracer that records control flow: blocks, loops, branches and subroutines.

A body is run once on stand-ins. Its state goes into variables before it, and comes out of them
after it. A value of an earlier block is referred to as "earlier", and lowering then links the two.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from curvesmith.compiler.flow import Flag, Flow, State, leaves, rebuild
from curvesmith.compiler.graph import Graph, Kind, Node, Origin, Variable
from curvesmith.compiler.lowering import ONE, Lowering, Trace
from curvesmith.compiler.origins import current_origin
from curvesmith.compiler.primitives import Primitive
from curvesmith.compiler.program import Block, Call, Program, Repeat, Statement, When, While
from curvesmith.compiler.traced import Traced

# The bodies that lie around a block, outermost first. The first is its operation's.
Scope = tuple[int, ...]


@dataclass
class Usage:
    """What some code takes from its operation. Whoever calls a subroutine takes that too."""

    inputs: list[str] = field(default_factory=list)
    lenient: list[str] = field(default_factory=list)
    random: list[str] = field(default_factory=list)
    masked: list[str] = field(default_factory=list)
    integers: list[str] = field(default_factory=list)
    scalar_steps: list[Primitive] = field(default_factory=list)
    borrowed: list[Scope] = field(default_factory=list)  # where values that it uses were made

    def include(self, other: Usage) -> None:
        for name, items in vars(other).items():
            getattr(self, name).extend(items)


@dataclass(frozen=True)
class _Carried:
    """A state in variables."""

    shape: Any
    variables: list[Variable]
    types: list[Node]  # for each, a node of its kind and domain


@dataclass(frozen=True)
class _Subroutine:
    body: list[Statement]
    parameters: _Carried
    results: _Carried
    usage: Usage


class Recorder(Flow):
    def __init__(self, lowering: Lowering) -> None:
        self.traced = Trace(Program(), [], {}, set())
        self._lowering = lowering
        self._subroutines: dict[object, _Subroutine] = {}
        self._scopes: dict[Block, Scope] = {}
        self._scope: Scope = ()
        self._in_subroutine = False
        self._usage = Usage()
        self._phase = ""
        self._body: list[Statement] = []

    @property
    def graph(self) -> Graph:
        return self._block.graph

    def origin(self) -> Origin:
        return current_origin(self._phase)

    def wrap(self, node: Node) -> Traced:
        return Traced(self, self._block, node)

    def unwrap(self, value: object, like: Node | None = None) -> Node:
        """Return the node for `value` in the current block. Its type must be that of `like`."""
        node = self._bring(value) if isinstance(value, Traced) else self._literal(value)
        if like is not None and _type(node) != _type(like):
            raise TypeError(f"a formula used {_type(node)} where it needs {_type(like)}")
        return node

    @abstractmethod
    def _literal(self, value: object) -> Node:
        """Return the node for a value that is known now."""

    def _bring(self, value: Traced) -> Node:
        node = value.node
        if value.block is self._block:
            return node
        if node.constant is not None and node.kind is not None:
            return self.graph.constant(node.constant, node.domain, node.kind)
        self._borrow(self._scopes[value.block])
        if node not in self._brought:
            stand_in = self.graph.fresh("earlier", (), node.kind, Origin(self._phase), node.domain)
            self._brought[node], self.traced.earlier[stand_in] = stand_in, (value.block, node)
        return self._brought[node]

    def _borrow(self, scope: Scope) -> None:
        if not self._is_inside(scope):
            raise TypeError("a value can leave a loop, a branch or a call only in its state")
        self._usage.borrowed.append(scope)

    def _is_inside(self, scope: Scope) -> bool:
        return self._scope[: len(scope)] == scope

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        outer, self._phase = self._phase, name
        try:
            yield
        finally:
            self._phase = outer

    def _start_block(self) -> None:
        ones = dict.fromkeys(self._lowering.domains, ONE)
        self._block = Block(Graph(ones, self._lowering.binary))
        self._brought: dict[Node, Node] = {}
        self._scopes[self._block] = self._scope
        self._body.append(self._block)
        self.traced.blocks.append(self._block)

    @contextmanager
    def _inside(self, body: list[Statement]) -> Iterator[None]:
        outer = self._body, self._scope
        self._body, self._scope = body, (*self._scope, len(self.traced.blocks))
        self._start_block()
        yield
        self._body, self._scope = outer

    def _close(self, statement: Statement) -> None:
        self._body.append(statement)
        self._start_block()

    def _assign(self, carried: _Carried, state: object) -> None:
        pairs = zip(leaves(state), carried.types, strict=True)
        nodes = [self.unwrap(leaf, like) for leaf, like in pairs]
        self._block.assignments.update(zip(carried.variables, nodes, strict=True))

    def _store(self, state: object) -> _Carried:
        nodes = [self.unwrap(leaf) for leaf in leaves(state)]
        pairs = zip(nodes, _labels(state), strict=True)
        variables = [
            Variable(n.kind or Kind.FLAG, name=name or n.origin.result) for n, name in pairs
        ]
        carried = _Carried(state, variables, nodes)
        self._assign(carried, state)
        return carried

    def _load(self, carried: _Carried) -> Any:
        pairs = zip(carried.variables, carried.types, strict=True)
        return rebuild(carried.shape, (self.wrap(self.graph.load(v, n.domain)) for v, n in pairs))

    def _condition(self, flag: Flag) -> Node:
        node = self.unwrap(flag, like=self.graph.true)
        if not all(source.is_free for source in node.sources()):
            raise TypeError("a loop's condition must be logic on the flags of its state")
        return node

    def settle(self, state: State) -> State:
        carried = self._store(state)
        self._start_block()
        settled: State = self._load(carried)
        return settled

    def repeat(
        self, count: int, body: Callable[[State], State], state: State, *, overlap: bool = True
    ) -> State:
        def unrolled(times: int, state: State) -> State:
            for _ in range(times):
                state = body(state)
            return state

        together = self._lowering.unroll if overlap else 1
        passes, rest = divmod(count, together)
        if passes < 2:
            return unrolled(count, state)
        carried, loop = self._store(unrolled(rest, state)), Repeat(passes, [])
        with self._inside(loop.body):
            self._assign(carried, unrolled(together, self._load(carried)))
        self._close(loop)
        after: State = self._load(carried)
        return after

    def repeat_while(
        self, condition: Callable[[State], Flag], body: Callable[[State], State], state: State
    ) -> State:
        carried = self._store(state)
        statements: list[Statement] = []
        with self._inside(statements):
            current = self._load(carried)
            loop = While(self._condition(condition(current)), statements)
            self._assign(carried, body(current))
        self._close(loop)
        after: State = self._load(carried)
        return after

    def when(self, flag: Flag, body: Callable[[State], State], state: State) -> State:
        carried = self._store(state)
        statements: list[Statement] = []
        with self._inside(statements):
            branch = When(self._condition(flag), statements)
            self._assign(carried, body(self._load(carried)))
        self._close(branch)
        after: State = self._load(carried)
        return after

    def call(self, function: Callable[[Flow, Any], State], argument: Any) -> State:
        types = tuple(_type(self.unwrap(leaf)) for leaf in leaves(argument))
        # All that the function can see of its caller, but for values that it closes over.
        key = function, types, self.scalar_bits
        subroutine = self._subroutines.get(key)
        if subroutine and all(map(self._is_inside, subroutine.usage.borrowed)):
            self._assign(subroutine.parameters, argument)
        else:
            subroutine = self._subroutines[key] = self._trace_subroutine(function, argument)
        self._usage.include(subroutine.usage)
        self._close(Call(getattr(function, "__name__", "subroutine"), subroutine.body))
        returned: State = self._load(subroutine.results)
        return returned

    def _trace_subroutine(self, function: Callable[[Flow, Any], Any], argument: Any) -> _Subroutine:
        parameters, usage = self._store(argument), Usage()
        statements: list[Statement] = []
        outer = self._usage, self._in_subroutine
        self._usage, self._in_subroutine = usage, True
        with self._inside(statements):
            results = self._store(function(self, self._load(parameters)))
        self._usage, self._in_subroutine = outer
        usage.borrowed = [scope for scope in set(usage.borrowed) if self._is_inside(scope)]
        self.traced.returned.update(results.variables)
        return _Subroutine(statements, parameters, results, usage)


def _labels(state: object, path: str = "") -> list[str]:
    """Return where each leaf is in a state's named tuples, such as `doubled.x`."""
    if not isinstance(state, tuple):
        return [path.strip(".")]
    fields = getattr(state, "_fields", [""] * len(state))
    parts = zip(state, fields, strict=True)
    return [label for part, name in parts for label in _labels(part, f"{path}.{name}")]


def _type(node: Node) -> str:
    return "a flag" if node.kind is Kind.FLAG else f"a value of the domain {node.domain!r}"
