"""The operations on keys, `mul_base` and `decompress`, and what they share with signatures."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from random import Random

from curvesmith.algebra import BinaryQuadraticField, Curve, PrimeField, WeierstrassCurve
from curvesmith.algebra.point_encoding import COMPRESSED, decode_point
from curvesmith.compiler.flow import Element, Flow
from curvesmith.folder.manifest import SCALAR, Operand, Result, SlotType
from curvesmith.folder.trials import Values
from curvesmith.folder.vectors import odd_elements, suspect_elements
from curvesmith.formulas.blinding import Ladder
from curvesmith.formulas.comb import DEFAULT_TABLE_BYTES
from curvesmith.formulas.masking import publish
from curvesmith.formulas.operation import Operation, Titled
from curvesmith.formulas.points import Point, write_point
from curvesmith.formulas.weierstrass.binary_group import BinaryGroup
from curvesmith.formulas.weierstrass.group import XYZ, Group
from curvesmith.formulas.weierstrass.method import WeierstrassLadder, generator
from curvesmith.formulas.weierstrass.prime_group import PrimeGroup
from curvesmith.support.errors import InputError

ORDER = "order"


class KeyOperation(Operation[WeierstrassCurve]):
    @classmethod
    def serves(cls, curve: Curve) -> bool:
        is_extension = isinstance(curve.field, BinaryQuadraticField)
        return isinstance(curve, WeierstrassCurve) and not is_extension

    @cached_property
    def group(self) -> Group:
        kind = BinaryGroup if self.curve.is_binary else PrimeGroup
        return kind(self.curve, self.method.table_bytes or DEFAULT_TABLE_BYTES)

    @property
    def point(self) -> dict[str, Operand]:
        return dict.fromkeys(self.curve.coordinates, self.field_value)


class OrderOperation(KeyOperation):
    """One that computes modulo the order."""

    @cached_property
    def scalars(self) -> PrimeField:
        return PrimeField(self.curve.order)

    @cached_property
    def ladder(self) -> WeierstrassLadder:
        """The design's own method if that is one of our ladders, or else one that blinds alike."""
        method = self.method
        if isinstance(method, WeierstrassLadder):
            return method
        if isinstance(method, Ladder):
            return self.group.ladder(
                table_bytes=method.table_bytes,
                blinding=method.blinding,
                blinding_bits=method.blinding_bits,
            )
        return self.group.ladder(table_bytes=method.table_bytes)

    def moduli(self) -> dict[str, PrimeField]:
        return {ORDER: self.scalars}

    def check(self) -> None:
        curve, bits = self.curve, self.scalars.bits
        if curve.order in (2, curve.field.size):
            raise InputError(
                f"it needs an odd order that is not the field's size, unlike {curve.name}."
            )
        if self.scalar_bits != bits:
            raise InputError(f"it needs scalars of {bits} bits. Leave algorithm.scalar_bits out.")

    def generator(self, flow: Flow) -> Point:
        return generator(flow, self.curve)

    def public_times_generator(self, flow: Flow, factor: Element) -> XYZ:
        """Return the generator times a number modulo the order, which may be 0."""
        if self.method.table_bytes != 0:
            return self.group.times_generator(flow, factor)
        # The ladder would report the identity, so it gets 1 in place of 0.
        is_zero, field = flow.is_zero(factor), self.curve.field
        number = flow.to_integer(flow.select(is_zero, self.scalars.one, factor))
        point = self.ladder.times_number(flow, self.curve, self.generator(flow), number)
        return flow.select(is_zero, XYZ(field.zero, field.one, field.zero), XYZ(*point, field.one))

    def secret_times_generator(self, flow: Flow) -> Point:
        """Return the scalar times the generator, and report `identity` if it is that.

        A comb reads its table at addresses that follow the scalar, and has no random values. So a
        design that asks for blinding uses its ladder, as does one that has no table.
        """
        if flow.masks:
            base = flow.settle(self.generator(flow))
            return publish(flow, self.ladder.fractions(flow, self.curve, base))
        if self.ladder.blinding != "none" or self.method.table_bytes == 0:
            return self.ladder.times_scalar(flow, self.curve, flow.settle(self.generator(flow)))
        total = self.group.times_generator(flow, flow.reduce(flow.integer(SCALAR), self.scalars))
        with flow.phase("recovery"):
            flow.report(Result.IDENTITY, flow.is_zero(total.z))
            return self.group.to_affine(flow, total)

    def edge_scalars(self) -> list[int]:
        order, top = self.curve.order, 1 << self.scalar_bits
        around_order = range(order - 3, order + 3)
        scalars = [0, 1, 2, 3, *around_order, order // 2, order // 2 + 1, top - 1, top]
        return list(dict.fromkeys(scalars))


class MultiplyBase(OrderOperation):
    name = "mul_base"
    summary = "The scalar times the generator"
    rank = 1

    def inputs(self) -> dict[str, Operand]:
        return {SCALAR: self.scalar}

    def outputs(self) -> dict[str, Operand]:
        return self.point

    def formula(self, flow: Flow) -> None:
        write_point(flow, self.secret_times_generator(flow))

    def reference(self, inputs: Values) -> Result | Values:
        product = self.curve.multiply(inputs[SCALAR], self.curve.generator)
        return Result.IDENTITY if product is None else dict(zip("xy", product, strict=True))

    def edge_inputs(self) -> Iterator[Titled]:
        return (("an extreme scalar", {SCALAR: scalar}) for scalar in self.edge_scalars())


class Decompress(KeyOperation):
    name = "decompress"
    summary = "The point with this x and SEC 1's bit for y"
    rank = 4

    def inputs(self) -> dict[str, Operand]:
        return {"x": self.field_value, "sign": Operand(SlotType.INTEGER, 1)}

    def outputs(self) -> dict[str, Operand]:
        return self.point

    def formula(self, flow: Flow) -> None:
        x, sign = flow.input("x"), ~flow.is_zero(flow.integer("sign"))
        write_point(flow, Point(x, self.group.solve_for_y(flow, x, sign)))

    def reference(self, inputs: Values) -> Result | Values:
        octets = bytes([COMPRESSED | inputs["sign"]]) + inputs["x"].to_bytes(
            self.curve.field.octets
        )
        try:
            return dict(zip("xy", decode_point(self.curve, octets) or (), strict=True))
        except ValueError:
            return Result.BAD_ELEMENT

    def random_inputs(self, rng: Random) -> Values:
        return {"x": self.curve.random_element(rng, subgroup=False)[0], "sign": rng.getrandbits(1)}

    def edge_inputs(self) -> Iterator[Titled]:
        curve, size = self.curve, self.curve.field.size
        points = (curve.generator, *odd_elements(curve), *suspect_elements(curve))
        for x in dict.fromkeys((*(point[0] for point in points), 2, 3, size - 1, size)):
            for sign in (0, 1):
                yield "an extreme x", {"x": x, "sign": sign}
        yield "a sign of 2", {"x": curve.generator[0], "sign": 2}
