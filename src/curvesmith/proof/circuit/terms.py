"""Terms over unsigned bit vectors. Every wire, in every cycle, is one of these.

Terms that are built alike are one object, so `is` shows two to be equal. It never shows them to
differ. Building a term folds constants and tidies slices, which is all that simulation needs: with
constant controls and symbolic data, what remains is the computation on the data.

    a, b = symbol("a", 8), symbol("b", 8)
    mux(TRUE, concat(a[:4], a[4:]) + b, b)    is    a + b
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from typing import Any


class Term:
    """`detail` is a constant's value, a symbol's name, or a slice's lowest bit.

    Beside `const`, `symbol`, `slice`, `concat` (lowest part first) and `mux`, `op` is a key of
    `_MEANINGS`. Results wrap at `width` bits.
    """

    __slots__ = ("args", "detail", "op", "value", "width")

    def __init__(self, op: str, width: int, args: tuple[Term, ...], detail: Any) -> None:
        self.op, self.width, self.args, self.detail = op, width, args, detail
        self.value: int | None = detail if op == "const" else None

    def __repr__(self) -> str:
        return f"<{self.op} of {self.width} bits: {self.detail}>"

    def __bool__(self) -> bool:
        raise TypeError("a term has no truth value")

    def __getitem__(self, bits: int | slice) -> Term:
        if isinstance(bits, int):
            bits = slice(bits % self.width, bits % self.width + 1)
        low, high, _ = bits.indices(self.width)
        return make("slice", high - low, (self,), low)

    def _with(self, op: str, other: Term | int, width: int | None = None) -> Term:
        other = const(other, self.width) if isinstance(other, int) else other
        assert other.width == self.width
        return make(op, width or self.width, (self, other))

    def __and__(self, other: Term | int) -> Term:
        return self._with("and", other)

    def __or__(self, other: Term | int) -> Term:
        return self._with("or", other)

    def __xor__(self, other: Term | int) -> Term:
        return self._with("xor", other)

    def __add__(self, other: Term | int) -> Term:
        return self._with("add", other)

    def __sub__(self, other: Term | int) -> Term:
        return self._with("sub", other)

    def __mul__(self, other: Term | int) -> Term:
        return self._with("times", other)

    def __invert__(self) -> Term:
        return make("not", self.width, (self,))

    def equals(self, other: Term | int) -> Term:
        return self._with("eq", other, 1)

    def below(self, other: Term | int) -> Term:
        if isinstance(other, int) and other >> self.width:
            return TRUE
        return self._with("below", other, 1)

    def implies(self, other: Term) -> Term:
        return ~self | other

    def resized(self, width: int, *, signed: bool = False) -> Term:
        if width <= self.width:
            return self[:width]
        extra = width - self.width
        return concat(self, *([self[-1]] * extra if signed else [const(0, extra)]))


def ones(width: int) -> int:
    return (1 << width) - 1


def put(width: int, vector: int, index: int, word: int, mask: int, *, word_bits: int) -> int:
    if (index + 1) * word_bits > width:
        return vector
    return vector & ~(mask << index * word_bits) | (word & mask) << index * word_bits


# From the result's width and the operands' values.
_MEANINGS: dict[str, Callable[..., int]] = {
    "not": lambda width, a: ~a,
    "and": lambda width, a, b: a & b,
    "or": lambda width, a, b: a | b,
    "xor": lambda width, a, b: a ^ b,
    "add": lambda width, a, b: a + b,
    "sub": lambda width, a, b: a - b,
    "times": lambda width, a, b: a * b,
    "eq": lambda width, a, b: a == b,
    "below": lambda width, a, b: a < b,
    "parity": lambda width, a: a.bit_count(),
    "shift": lambda width, a, places: a >> places,  # to the right, with zeros from above
    "pick": lambda width, vector, index: vector >> index * width,  # a word of a memory
    "put": put,  # a memory, with the masked bits of one word replaced
}

_symbols: dict[tuple[Hashable, int], Term] = {}
_built: dict[tuple[str, int, tuple[Term, ...], Any], Term] = {}


def symbol(name: Hashable, width: int) -> Term:
    """Return the unknown of this name and width."""
    if (name, width) not in _symbols:
        _symbols[name, width] = Term("symbol", width, (), name)
    return _symbols[name, width]


def const(value: int, width: int) -> Term:
    return make("const", width, (), value & (1 << width) - 1)


def concat(*parts: Term) -> Term:
    return make("concat", sum(part.width for part in parts), parts)


def mux(condition: Term, if_set: Term, if_clear: Term) -> Term:
    assert condition.width == 1 and if_set.width == if_clear.width
    return make("mux", if_set.width, (condition, if_set, if_clear))


def every(conditions: Iterable[Term]) -> Term:
    return reduce(Term.__and__, conditions, TRUE)


def some(conditions: Iterable[Term]) -> Term:
    return reduce(Term.__or__, conditions, FALSE)


def make(op: str, width: int, args: tuple[Term, ...], detail: Any = None) -> Term:
    key = op, width, args, detail
    term = _built.get(key)
    if term is None:
        simpler = _simplify(op, width, args, detail) if args else None
        term = _built[key] = Term(*key) if simpler is None else simpler
    return term


@contextmanager
def scratch() -> Iterator[None]:
    """Afterwards, stop remembering the terms that were built inside, to free their memory."""
    built, symbols = len(_built), len(_symbols)
    try:
        yield
    finally:
        while len(_built) > built:
            _built.popitem()
        while len(_symbols) > symbols:
            _symbols.popitem()


def _simplify(op: str, width: int, args: tuple[Term, ...], detail: Any) -> Term | None:
    if op == "slice":
        return _slice(args[0], detail, width)
    if op == "concat":
        return _concat(args)
    values = [arg.value for arg in args]
    if op == "mux":
        if values[0] is not None or args[1] is args[2]:
            return args[1] if values[0] else args[2]
        return args[0] if width == 1 and values[1:] == [1, 0] else None
    if None not in values:
        sizes = {"word_bits": args[2].width} if op == "put" else {}
        return const(_MEANINGS[op](width, *values, **sizes), width)
    if op in ("and", "or", "xor", "add", "times"):
        return _with_constant(op, *args) if values[0] is None else _with_constant(op, *args[::-1])
    if op == "sub" and values[1] == 0:
        return args[0]
    if op == "not" and args[0].op == "not":
        return args[0].args[0]
    if op == "eq":
        return _equality(*args)
    if op in ("shift", "pick") and values[1] is not None:
        low = values[1] * (width if op == "pick" else 1)
        return args[0][low : low + width].resized(width) if low < args[0].width else const(0, width)
    if op == "put":
        return _store(*args)
    return None


def _with_constant(op: str, term: Term, other: Term) -> Term | None:
    if other.value == 0:
        return other if op in ("and", "times") else term
    if other.value == 1 and op == "times":
        return term
    if other.value == ones(term.width) and op in ("and", "or", "xor"):
        return {"and": term, "or": other, "xor": ~term}[op]
    return None


def _equality(left: Term, right: Term) -> Term | None:
    """Two terms differ if a constant part of one differs from the other."""
    for whole, other in ((left, right), (right, left)):
        if whole.op == "concat" and other.value is not None:
            for low, part in parts_of(whole):
                if part.value not in (None, other.value >> low & ones(part.width)):
                    return FALSE
    return None


def _store(vector: Term, index: Term, word: Term, mask: Term) -> Term | None:
    if mask.value == 0:
        return vector
    if index.value is None or mask.value != ones(mask.width):
        return None
    low, high = index.value * word.width, (index.value + 1) * word.width
    if high > vector.width:
        return vector
    before = [vector[:low]] if low else []
    return concat(*before, word, *([vector[high:]] if high < vector.width else []))


def parts_of(term: Term) -> Iterator[tuple[int, Term]]:
    """Yield each part of a concatenation with its lowest bit. Any other term is its only part."""
    low = 0
    for part in term.args if term.op == "concat" else (term,):
        yield low, part
        low += part.width


def source_of(term: Term) -> tuple[Term, int]:
    """Return what a slice is cut from, and where. Any other term is a slice of itself."""
    return (term.args[0], term.detail) if term.op == "slice" else (term, 0)


def _slice(term: Term, low: int, width: int) -> Term | None:
    assert width > 0 and low + width <= term.width
    if width == term.width:
        return term
    if term.value is not None:
        return const(term.value >> low, width)
    if term.op == "slice":
        return make("slice", width, term.args, term.detail + low)
    if term.op == "xor" and term.args[1].value is not None:
        return term.args[0][low : low + width] ^ term.args[1][low : low + width]
    if term.op != "concat":
        return None
    pieces, at = [], -low
    for part in term.args:
        end = at + part.width
        if end > 0:
            pieces.append(part if at >= 0 and end <= width else part[max(0, -at) : width - at])
            if end >= width:
                break
        at = end
    return concat(*pieces)


def _concat(args: tuple[Term, ...]) -> Term | None:
    parts: list[Term] = []
    for arg in args:
        for part in arg.args if arg.op == "concat" else (arg,):
            joined = _join(parts[-1], part) if parts else None
            if joined is None:
                parts.append(part)
            else:
                parts[-1] = joined
    if len(parts) == 1:
        return parts[0]
    return None if tuple(parts) == args else concat(*parts)


def _join(lower: Term, upper: Term) -> Term | None:
    width = lower.width + upper.width
    if lower.value is not None and upper.value is not None:
        return const(lower.value | upper.value << lower.width, width)
    if (
        lower.op == upper.op == "slice"
        and lower.args[0] is upper.args[0]
        and lower.detail + lower.width == upper.detail
    ):
        return make("slice", width, lower.args, lower.detail)
    return None


FALSE, TRUE = const(0, 1), const(1, 1)


def in_order(roots: Iterable[Term], known: Mapping[Term, object] | None = None) -> list[Term]:
    """Return the roots and all that they depend on, operands first, but for those `known`."""
    order: list[Term] = []
    seen: set[Term] = set()
    pending = [(root, False) for root in roots]
    while pending:
        term, is_ready = pending.pop()
        if is_ready:
            order.append(term)
        elif term not in seen and not (known and term in known):
            seen.add(term)
            pending.append((term, True))
            pending += [(arg, False) for arg in term.args]
    return order


def symbols_in(*roots: Term) -> list[Term]:
    return [term for term in in_order(roots) if term.op == "symbol"]


class Substitution:
    """Call it on a term to replace some terms within it, all at once."""

    def __init__(self, replacements: Mapping[Term, Term]) -> None:
        self._done = dict(replacements)

    def __call__(self, root: Term) -> Term:
        done = self._done
        for term in in_order([root], done):
            args = tuple([done[arg] for arg in term.args])
            done[term] = make(term.op, term.width, args, term.detail) if args else term
        return done[root]
