"""Finds the ways in which one instruction can compute a node.

The pattern `a*b+c` matches the node for `z + x*y` with a = x, b = y and c = z. It also matches a
bare product, with c = 0, and a bare sum, with b = 1.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import product

from curvesmith.compiler.graph import Graph, Node
from curvesmith.compiler.patterns import Pattern

Binding = dict[str, Node]
Term = tuple[int, Node]  # a sign, and what it applies to

_SIGNS = {"add": (1, 1), "sub": (1, -1), "neg": (-1,)}
_MOST_TERMS = 6  # regrouping a sum takes time exponential in its terms


class Matcher:
    """Matches up to the order of sums and products, padding unused operands with 0 and 1.

    It does not look inside the `kept` nodes: those are computed once, for all their readers.
    Nor does it look inside nodes of any domain but its own.
    """

    def __init__(self, graph: Graph, kept: Set[Node], domain: str) -> None:
        self._graph = graph
        self._domain = domain
        self._zero, self._one = graph.zeros[domain], graph.ones.get(domain, graph.one)
        self._kept = kept
        self._sizes: dict[Node, int] = {}  # during one call of `matches`, as `kept` may change

    def matches(self, pattern: Pattern, node: Node) -> Iterator[Binding]:
        """Yield the operands from which `pattern` gives `node`, each simpler than it."""
        if node.op == "copy":
            source = node.args[0]
            bindings = Matcher(self._graph, {source}, self._domain)._match(pattern, source, None)
            yield from bindings
            return
        self._sizes.clear()
        size = max(2, self._size(node, node))  # -(-a) is one term, and still more than a
        for binding in self._match(pattern, node, node):
            if all(op is not node and self._operand_size(op) < size for op in binding.values()):
                yield binding

    def shape(self, node: Node, root: Node | None) -> object:
        """Return a key that is equal whenever the matches for `node` are."""
        if not self._is_open(node, root):
            return node
        return (node, *(self.shape(arg, None) for arg in node.args))

    def inspected(self, node: Node, root: Node | None) -> Iterator[Node]:
        """Yield the nodes below `node` that make its shape, kept or not."""
        for arg in node.args if self._is_open(node, root) else ():
            yield arg
            yield from self.inspected(arg, None)

    def _is_open(self, node: Node, root: Node | None) -> bool:
        closed = node.is_free or node in self._kept or node.domain != self._domain
        return node is root or not closed

    def _operand_size(self, node: Node) -> int:
        if node not in self._sizes:
            self._sizes[node] = self._size(node, None)
        return self._sizes[node]

    def _size(self, node: Node, root: Node | None) -> int:
        if not self._is_open(node, root):
            return 1
        if node.op in _SIGNS:
            terms = self._terms(node, root)
            negated = all(sign < 0 for sign, _ in terms)
            return sum(self._operand_size(term) + 1 for _, term in terms) - 1 + negated
        return 2 + sum(self._operand_size(arg) for arg in node.args)

    def _terms(self, node: Node, root: Node | None) -> list[Term]:
        if node is self._zero:
            return []
        if node.op not in _SIGNS or not self._is_open(node, root):
            return [(1, node)]
        direct = list(zip(_SIGNS[node.op], node.args, strict=True))
        flat = [(s * t, term) for s, arg in direct for t, term in self._terms(arg, None)]
        return flat if len(flat) <= _MOST_TERMS else direct

    def _sum(self, terms: Sequence[Term], like: Node) -> Node:
        total = self._zero
        for sign, term in sorted(terms, key=lambda term: (-term[0], term[1].serial)):
            combine = self._graph.add if sign > 0 else self._graph.sub
            total = combine(total, term, like.origin.regrouped, self._domain)
        return total

    def _match(self, pattern: Pattern, node: Node, root: Node | None) -> Iterator[Binding]:
        if pattern.op == "operand":
            yield {pattern.name: node}
            return
        options: list[Sequence[Node]] = []
        is_open = self._is_open(node, root)
        if pattern.op == "sum":
            options += self._groupings(pattern.signs, node, root)
        elif pattern.op == "mul" and node is self._zero:
            options.append((node, node))
        elif pattern.op == "mul":
            if is_open and node.op in ("mul", "square"):
                options += [(node.args[0], node.args[-1]), (node.args[-1], node.args[0])]
            options += [(node, self._one), (self._one, node)]
        elif is_open and node.op == pattern.op:
            options.append(node.args)
        elif pattern.op == "square" and node in (self._zero, self._one):
            options.append((node,))
        for args in dict.fromkeys(map(tuple, options)):
            pairs = zip(pattern.args, args, strict=True)
            for parts in product(*(list(self._match(p, arg, root)) for p, arg in pairs)):
                yield {name: operand for part in parts for name, operand in part.items()}

    def _groupings(
        self, signs: tuple[int, ...], node: Node, root: Node | None
    ) -> Iterator[list[Node]]:
        """Deal the terms of `node` into one group for each sign, at most one of them a sum."""
        terms = self._terms(node, root)
        whole = terms[0][1] if [sign for sign, _ in terms] == [1] else node  # of -(-a), it is a
        for places in product(range(len(signs)), repeat=len(terms)):
            groups = [
                [(sign * s, term) for (s, term), at in zip(terms, places, strict=True) if at == i]
                for i, sign in enumerate(signs)
            ]
            # Making a value from its own negative would go round in circles.
            circular = any(s > 0 for s, _ in terms) and [(-s, t) for s, t in terms] in groups
            if sum(len(group) > 1 for group in groups) <= 1 and not circular:
                yield [whole if group == terms else self._sum(group, node) for group in groups]
