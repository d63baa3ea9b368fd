"""Units over GF(2^m). Each bit of a term is worked out as a polynomial over GF(2), and compared.

A multiplier's bits have degree 2: a bit of one operand, the left one, times a bit of another. So a
polynomial is two masks, one over single bits and one over such pairs, and a sum is two XORs. A term
that needs any other monomial is refused.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from curvesmith.algebra import Field
from curvesmith.folder.basis import Basis
from curvesmith.proof.circuit.terms import (
    Substitution,
    Term,
    concat,
    const,
    in_order,
    ones,
    symbol,
    symbols_in,
)
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.patterns import Pattern, read_pattern

# In the first mask, bit 0 is the constant 1. Then come the left operand's bits, and the others'.
Bit = tuple[int, int]
_ZERO, _ONE = (0, 0), (1, 0)


class _NotBilinearError(UnprovedError):
    def __init__(self) -> None:
        super().__init__("its result is not a sum of products of two operands' bits")


def _xor(left: Bit, right: Bit) -> Bit:
    return left[0] ^ right[0], left[1] ^ right[1] if left[1] and right[1] else left[1] or right[1]


def _sum(bits: Iterable[Bit]) -> Bit:
    return reduce(_xor, bits, _ZERO)


class _Polynomials:
    def __init__(self, symbols: Sequence[Term]) -> None:
        """The first symbol is the left operand."""
        self._bits: dict[Term, list[Bit]] = {}
        at = 1
        for each in symbols:
            self._bits[each] = [(1 << at + place, 0) for place in range(each.width)]
            at += each.width
        self._left = symbols[0].width if symbols else 0

    def product(self, first: Bit, second: Bit) -> Bit:
        for constant, other in ((first, second), (second, first)):
            if constant in (_ZERO, _ONE):
                return other if constant[0] else _ZERO
        width = self._left
        if first[0] >> 1 + width:
            first, second = second, first
        if first[1] or second[1] or first[0] >> 1 + width or second[0] >> 1 & ones(width):
            raise _NotBilinearError
        single = (second[0] if first[0] & 1 else 0) ^ (first[0] & ~1 if second[0] & 1 else 0)
        pairs, rest = 0, second[0] >> 1 + width
        while rest:
            place = rest.bit_length() - 1
            pairs ^= first[0] >> 1 << place * width
            rest ^= 1 << place
        return single, pairs

    def of(self, root: Term) -> list[Bit]:
        if root in self._bits:
            return self._bits[root]
        return next(bits for term, bits in self.work_out([root]) if term is root)

    def work_out(self, roots: Iterable[Term]) -> Iterator[tuple[Term, list[Bit]]]:
        """Give the bits of the roots and of each term within them, operands first."""
        order, bits = in_order(roots, self._bits), dict(self._bits)
        readers = Counter(arg for term in order for arg in term.args)
        for term in order:
            bits[term] = self._node(term, [bits[arg] for arg in term.args])
            yield term, bits[term]
            for arg in term.args:  # a wide unit's masks would not all fit in memory
                readers[arg] -= 1
                if not readers[arg]:
                    del bits[arg]

    def _node(self, term: Term, args: list[list[Bit]]) -> list[Bit]:
        match term.op:
            case "const":
                return [(term.detail >> place & 1, 0) for place in range(term.width)]
            case "slice":
                return args[0][term.detail : term.detail + term.width]
            case "concat":
                return [bit for part in args for bit in part]
            case "not":
                return [_xor(bit, _ONE) for bit in args[0]]
            case "xor":
                return list(map(_xor, *args))
            case "and":
                return list(map(self.product, *args))
            case "or":
                return [_sum([a, b, self.product(a, b)]) for a, b in zip(*args, strict=True)]
            case "mux":
                pairs = zip(args[1], args[2], strict=True)
                return [_xor(b, self.product(args[0][0], _xor(a, b))) for a, b in pairs]
            case "parity":
                return [_sum(args[0])]
        raise _NotBilinearError


@dataclass(frozen=True)
class _Element:
    """The specification's side: an element, by its coefficients in the polynomial basis."""

    polynomials: _Polynomials
    field: Field
    bits: list[Bit]

    def _reduced(self, bits: list[Bit]) -> _Element:
        degree = self.field.bits
        taps = [tap for tap in range(degree) if self.field.modulus >> tap & 1]
        while len(bits) > degree:
            top = bits.pop()
            for tap in taps:
                bits[len(bits) - degree + tap] = _xor(bits[len(bits) - degree + tap], top)
        return _Element(self.polynomials, self.field, bits)

    def __add__(self, other: _Element) -> _Element:
        return self._reduced(list(map(_xor, self.bits, other.bits)))

    __sub__ = __add__

    def __mul__(self, other: _Element) -> _Element:
        bits = [_ZERO] * (2 * len(self.bits))
        for i, first in enumerate(self.bits):
            for j, second in enumerate(other.bits):
                bits[i + j] = _xor(bits[i + j], self.polynomials.product(first, second))
        return self._reduced(bits)

    def __pow__(self, exponent: int) -> _Element:
        if exponent % 2:
            if exponent > 1:
                raise _NotBilinearError
            return self
        return self._reduced([each for bit in self.bits for each in (bit, _ZERO)]) ** (
            exponent // 2
        )

    def inverse(self) -> _Element:
        raise _NotBilinearError


def _change_basis(bits: Sequence[Bit], rows: Sequence[int]) -> list[Bit]:
    """Each row is where one of the bits goes in the new basis."""
    pairs = list(zip(bits, rows, strict=True))
    return [_sum(bit for bit, row in pairs if row >> i & 1) for i in range(len(rows))]


def _element(polynomials: _Polynomials, term: Term, field: Field, basis: Basis) -> _Element:
    rows = [basis.from_slot(1 << place) for place in range(field.bits)]
    return _Element(polynomials, field, _change_basis(polynomials.of(term), rows))


def prove_binary(
    result: Term, pattern: Pattern, operands: Mapping[str, Term], field: Field, basis: Basis
) -> None:
    if any(term.width != field.bits for term in (result, *operands.values())):
        raise UnprovedError("its words are not as wide as the field")
    given = [term for term in operands.values() if term.value is None]
    if pattern is read_pattern("a*b*c") and len(set(given)) == 3 and set(operands) == set("abc"):
        result, product = _name_first_product(result, operands["a"], operands["b"], field, basis)
        rest = {"a": product, "b": operands["c"]}
        return prove_binary(result, read_pattern("a*b"), rest, field, basis)
    # Any operand may be the one that every product has a bit of.
    for first in [[term] for term in given] or [[]]:
        polynomials = _Polynomials(list(dict.fromkeys([*first, *given, *symbols_in(result)])))
        element = partial(_element, polynomials, field=field, basis=basis)
        try:
            wanted = pattern.evaluate({name: element(term) for name, term in operands.items()})
        except _NotBilinearError:
            continue
        pairs = zip(element(result).bits, wanted.bits, strict=True)
        if (wrong := next((i for i, (a, b) in enumerate(pairs) if a != b), None)) is not None:
            raise UnprovedError(f"the coefficient of x^{wrong} in its result is wrong")
        return
    raise UnprovedError("the prover has no method for it")


def _name_first_product(
    result: Term, a: Term, b: Term, field: Field, basis: Basis
) -> tuple[Term, Term]:
    """Return the result with a new unknown in place of the bits of a*b, and that unknown.

    That takes a*b*c from degree 3 to 2, and what holds for any value of the unknown holds for a*b.
    """
    polynomials, product = _Polynomials([a, b]), symbol(("product", a, b), field.bits)
    wanted = _element(polynomials, a, field, basis) * _element(polynomials, b, field, basis)
    rows = [basis.to_slot(1 << place) for place in range(field.bits)]
    names = {bit: product[place] for place, bit in enumerate(_change_basis(wanted.bits, rows))}
    names |= {_ZERO: const(0, 1), _ONE: const(1, 1)}

    from_a_and_b = {a, b}
    for term in in_order([result]):
        if term.op != "symbol" and from_a_and_b.issuperset(term.args):
            from_a_and_b.add(term)
    replacements = {
        term: concat(*(names[bit] for bit in bits))
        for term, bits in polynomials.work_out(from_a_and_b)
        if all(bit in names for bit in bits)
    }
    return Substitution(replacements)(result), product
