"""Traces operations on several curves as one program, for units whose moduli are set at run time.

Each curve has a domain for its field and one for its order, and the units declare an instruction
for each, with that size's timing. So the later passes see nothing new. What differs is here:

- An operation begins by loading its curve's prime, order and size into the units.
- A range test is a comparison with a number, and an inverse is a division of R^2.
- The moduli of a loaded curve are operands, so the core works out their R^2 itself.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

from curvesmith.algebra import Curve, Field
from curvesmith.compiler import primitives
from curvesmith.compiler.digits import BitOrder
from curvesmith.compiler.flow import Element, Flag, Integer
from curvesmith.compiler.graph import Constant
from curvesmith.compiler.lowering import PLAIN_ONE, R_SQUARED
from curvesmith.compiler.trace import Formula, Tracer
from curvesmith.compiler.traced import Traced

_SKIPPED_AT_ONCE = 8  # bits


class Modulus(NamedTuple):
    domain: str
    slot: str | None = None  # that gives it, for a loaded curve


class SharingTracer(Tracer):
    def add_operation(self, name: str, formula: Formula, curve: Curve) -> None:
        self.field = curve.field
        super().add_operation(name, formula, curve)

    def use_curve(self, moduli: Mapping[Field, Modulus], size: int) -> None:
        """Begin an operation. `moduli` has its curve's field, and then the order if it needs it."""
        self.field = next(iter(moduli))
        if moduli[self.field].domain != self._main:
            # No curve calls another's subroutines, so this one's can take over their readers.
            self._subroutines.clear()
            self._subroutine_readers.clear()
        self._main, self.loads_curve = moduli[self.field].domain, bool(moduli[self.field].slot)
        self._domains = {field: modulus.domain for field, modulus in moduli.items()}
        self._numbers: dict[Field, Integer] = {
            field: self.integer(slot) if slot else self._number(domain, field.size)
            for field, (domain, slot) in moduli.items()
        }
        prime, order, *_ = *self._numbers.values(), 0
        with self.phase("setup"):
            self.apply(primitives.LOAD_SIZE, self._number(f"size_{size}", size))
            self.apply(primitives.LOAD_MODULI, prime, order)
            self._start_block()  # which waits until the units are ready
            for modulus in moduli.values():
                self._derive_form(modulus.domain)

    def narrow_scalar(self, bits: int) -> None:
        """Pass over the bits of the scalar's slot that only a larger curve has."""
        self._pass_over(self.scalar_bits - bits, self.next_bit)
        self.scalar_bits = bits

    def read_bits(self, value: Integer, order: BitOrder) -> Callable[[], Flag]:
        """A smaller curve borrows the largest one's plain reader, to save a wide multiplexer."""
        surplus = self._slot_bits - order.groups
        if order != BitOrder(order.groups) or not 0 < surplus <= order.groups:
            return super().read_bits(value, order)
        next_bit = super().read_bits(value, BitOrder(self._slot_bits))
        self._pass_over(surplus, next_bit)
        return next_bit

    def _pass_over(self, bits: int, next_bit: Callable[[], Flag]) -> None:
        def skip(count: int) -> tuple[()]:
            for _ in range(count):
                next_bit()
            return ()

        passes, rest = divmod(bits, _SKIPPED_AT_ONCE)
        with self.phase("setup"):
            self.repeat(passes, lambda _: skip(_SKIPPED_AT_ONCE), skip(rest), overlap=False)

    def is_wider(self, value: Integer, bits: int) -> Flag:
        return self.apply(primitives.IS_AT_LEAST, value, self._number(f"two_to_{bits}", 1 << bits))

    def is_below(self, value: Integer, field: Field) -> Flag:
        self._domain_of(field)
        number = self.wrap(self._integer(value))
        return ~self.apply(primitives.IS_AT_LEAST, number, self._numbers[field])

    def invert(self, value: Element) -> Element:
        with self.phase("inversion"):
            domain = self._element(value).domain
            r_squared = self.wrap(self.graph.constant(R_SQUARED, domain))
            return self.apply(primitives.DIVIDE, r_squared, value, domain=domain)

    def _number(self, name: str, value: int) -> int:
        self._wired.setdefault(value, Constant(name, value, meaning="A plain number"))
        return value

    def _derive_form(self, domain: str) -> None:
        """Find a loaded domain's R^2 and R. Each product divides by R, so 1 cubed is 1 / R^2."""
        if form := self._lowering.domains[domain].loaded_form:
            plain_one = self.wrap(self.graph.constant(PLAIN_ONE, domain))
            r_squared = self.apply(
                primitives.DIVIDE, plain_one, plain_one**2 * plain_one, domain=domain
            )
            values: tuple[Traced, Traced] = r_squared * plain_one, r_squared
            self._block.assignments.update(
                zip((form.one, form.r_squared), map(self.unwrap, values), strict=True)
            )
            self._start_block()
