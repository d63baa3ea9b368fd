"""ECDSA, whole in the core. The digest e is its leftmost bits, and need not be reduced.

Ref: SEC 1 version 2, sections 4.1.3 and 4.1.4.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from curvesmith.algebra import Coordinates, ecdsa
from curvesmith.compiler.flow import Element, Flow
from curvesmith.folder.manifest import PUBLIC_PHASE, SCALAR, Operand, Result, SlotType
from curvesmith.folder.trials import Values
from curvesmith.folder.vectors import odd_elements, suspect_elements
from curvesmith.formulas.masking import random_factor, scaled_secrets
from curvesmith.formulas.operation import Titled
from curvesmith.formulas.weierstrass.keys import OrderOperation

_SEARCHED = 64  # values of x tried, for a point whose x is above the order


class _Ecdsa(OrderOperation):
    @property
    def digest(self) -> Operand:
        return Operand(SlotType.INTEGER, self.scalars.bits)

    @property
    def signature(self) -> dict[str, Operand]:
        return dict.fromkeys("rs", Operand(SlotType.SIGNATURE, self.scalars.bits))

    def read_in_range(self, flow: Flow, slot: str, refusal: Result) -> Element:
        """Return a slot's number, reporting `refusal` unless it is from 1 to the order less 1."""
        with flow.phase("checks"):
            number = flow.integer(slot)
            flow.report(refusal, flow.is_zero(number) | ~flow.is_below(number, self.scalars))
            return flow.reduce(number, self.scalars)

    def edge_digests(self) -> list[int]:
        top = 1 << self.scalars.bits
        return [0, self.curve.order, top - 1, top]

    def points_above_order(self) -> Iterator[Coordinates]:
        """Yield a point of the subgroup whose x needs reducing, if one is easy to find."""
        curve = self.curve
        for x in range(curve.order + 1, min(curve.order + _SEARCHED, curve.field.size)):
            for point in curve.points_with_x(x):
                if ecdsa.is_public_key(curve, point):
                    yield point
                    return


class Sign(_Ecdsa):
    name = "ecdsa_sign"
    summary = "The signature of the digest e, under the key d and the nonce k"
    rank = 2

    def inputs(self) -> dict[str, Operand]:
        return {"d": self.scalar, SCALAR: self.scalar, "e": self.digest}

    def outputs(self) -> dict[str, Operand]:
        return self.signature

    def formula(self, flow: Flow) -> None:
        if flow.masks:
            self._masked_formula(flow)
            return
        point = self.secret_times_generator(flow)
        key = self.read_in_range(flow, "d", Result.BAD_SCALAR)
        nonce = self.read_in_range(flow, SCALAR, Result.BAD_SCALAR)
        with flow.phase("signature"):
            digest = flow.reduce(flow.integer("e"), self.scalars)
            r = flow.reduce(flow.to_integer(point.x), self.scalars)
            s = (digest + r * key) * flow.invert(nonce)
            flow.report(Result.DEGENERATE, flow.is_zero(r) | flow.is_zero(s))
            flow.output("r", r)
            flow.output("s", s)

    def _masked_formula(self, flow: Flow) -> None:
        """The key, the nonce and the digest are all scaled by one random factor, which cancels."""
        scalars, base = self.scalars, flow.settle(self.generator(flow))
        point, _ = self.ladder.x_multiples(flow, self.curve, base, None)
        with flow.phase("signature"):
            factor = flow.settle(random_factor(flow, scalars))
            key, nonce = scaled_secrets(flow, ("d", SCALAR), factor, scalars)
            digest = flow.reduce(flow.integer("e"), scalars) * factor
            hidden = flow.settle((key, nonce, digest, point.x, flow.invert(point.z)))
        with flow.phase(PUBLIC_PHASE):
            key, nonce, digest, x, inverse = hidden
            r = flow.reduce(flow.to_integer(x * inverse), scalars)
            s = (digest + r * key) * flow.invert(nonce)
            flow.report(Result.DEGENERATE, flow.is_zero(r) | flow.is_zero(s))
            flow.output("r", r)
            flow.output("s", s)

    def reference(self, inputs: Values) -> Result | Values:
        if not all(0 < inputs[name] < self.curve.order for name in ("d", SCALAR)):
            return Result.BAD_SCALAR
        r, s = ecdsa.sign(self.curve, inputs["d"], inputs[SCALAR], inputs["e"])
        return {"r": r, "s": s} if r and s else Result.DEGENERATE

    def random_inputs(self, rng: Random) -> Values:
        key, nonce = (rng.randrange(1, self.curve.order) for _ in range(2))
        return {"d": key, SCALAR: nonce, "e": rng.getrandbits(self.scalars.bits)}

    def edge_inputs(self) -> Iterator[Titled]:
        usual, order = self.random_inputs(Random(0)), self.curve.order
        for scalar in self.edge_scalars():
            yield "an extreme nonce", {**usual, SCALAR: scalar}
        for scalar in (0, 1, order - 1, order, 1 << self.scalar_bits):
            yield "an extreme key", {**usual, "d": scalar}
        for digest in self.edge_digests():
            yield "an extreme digest", {**usual, "e": digest}
        r, _ = ecdsa.sign(self.curve, usual["d"], usual[SCALAR], 0)
        yield "a digest that makes s zero", {**usual, "e": -r * usual["d"] % order}


class Verify(_Ecdsa):
    name = "ecdsa_verify"
    summary = "Whether r and s sign the digest e under the key (x, y). v is the r that it found"
    rank = 3

    def inputs(self) -> dict[str, Operand]:
        return {**self.point, "e": self.digest, **self.signature}

    def outputs(self) -> dict[str, Operand]:
        return {"v": self.signature["r"]}

    def formula(self, flow: Flow) -> None:
        curve, group = self.curve, self.group
        key = group.read_point(flow)
        with flow.phase("checks"):
            flow.report(Result.BAD_ELEMENT, self.ladder.is_outside_subgroup(flow, self.curve, key))
        r = self.read_in_range(flow, "r", Result.BAD_SIGNATURE)
        s = self.read_in_range(flow, "s", Result.BAD_SIGNATURE)
        with flow.phase("signature"):
            digest, inverse = flow.reduce(flow.integer("e"), self.scalars), flow.invert(s)
            of_generator, of_key = digest * inverse, r * inverse
        # This product is the identity only for a key or a signature that has been refused.
        second = self.ladder.times_number(flow, curve, key, flow.to_integer(of_key))
        first = self.public_times_generator(flow, of_generator)
        with flow.phase("signature"):
            # A sum at infinity gives v = 0, which no r in range equals.
            total = group.to_affine(flow, group.add(flow, first, second))
            v = flow.reduce(flow.to_integer(total.x), self.scalars)
            flow.report(Result.BAD_SIGNATURE, ~flow.is_zero(v - r))
            flow.output("v", v)

    def reference(self, inputs: Values) -> Result | Values:
        key = inputs["x"], inputs["y"]
        if not ecdsa.is_public_key(self.curve, key):
            return Result.BAD_ELEMENT
        is_valid = ecdsa.verifies(self.curve, key, inputs["e"], inputs["r"], inputs["s"])
        return {"v": inputs["r"]} if is_valid else Result.BAD_SIGNATURE

    def random_inputs(self, rng: Random) -> Values:
        key, nonce = (rng.randrange(1, self.curve.order) for _ in range(2))
        return self._signed(key, nonce, rng.getrandbits(self.scalars.bits))

    def edge_inputs(self) -> Iterator[Titled]:
        curve, order, rng = self.curve, self.curve.order, Random(0)
        usual, nonce = self.random_inputs(rng), rng.randrange(1, order)
        yield "another digest", {**usual, "e": usual["e"] ^ 1}
        yield "the other s", {**usual, "s": order - usual["s"]}
        for name in "rs":
            for value in (0, order, usual[name] + order, usual[name] | 1 << self.scalars.bits):
                yield f"{name} out of range", {**usual, name: value}
        for digest in self.edge_digests():
            yield "an extreme digest", self._signed(order - 1, nonce, digest)
        r, _ = ecdsa.sign(curve, 1, nonce, 0)
        yield "equal products", self._signed(2, nonce, 2 * r % order)
        yield "opposite products", {**self._signed(2, nonce, -2 * r % order), "s": usual["s"]}
        for s in (r, -r % order, r * (order + 1) // 2 % order):  # the key's factor is 1, -1 and 2
            yield (
                "an extreme factor",
                {**self._signed(2, nonce, (s * nonce - 2 * r) % order), "s": s},
            )
        for point in self.points_above_order():
            yield from self._with_nonce_point(point, usual)
        for key in curve.points_with_x(0):
            yield "a key with x = 0", self._forged(key, rng)
        for key in (*odd_elements(curve), *suspect_elements(curve)):
            yield "a doubtful key", {**usual, "x": key[0], "y": key[1]}

    def _signed(self, key: int, nonce: int, digest: int) -> Values:
        r, s = ecdsa.sign(self.curve, key, nonce, digest)
        x, y = self.curve.multiply(key, self.curve.generator) or ()
        return {"x": x, "y": y, "e": digest, "r": r, "s": s}

    def _with_nonce_point(self, point: Coordinates, usual: Values) -> Iterator[Titled]:
        """Yield a signature whose nonce gives `point`, by solving for the key."""
        curve, order = self.curve, self.curve.order
        if r := point[0] % order:
            parts = curve.multiply(usual["s"], point), curve.multiply(-usual["e"], curve.generator)
            if key := curve.multiply(pow(r, -1, order), curve.add(*parts)):
                yield "a nonce's x above the order", {**usual, "x": key[0], "y": key[1], "r": r}

    def _forged(self, key: Coordinates, rng: Random) -> Values:
        """Return a signature under a key that nobody knows, by solving for the digest."""
        curve, order = self.curve, self.curve.order
        first, second = rng.randrange(order), rng.randrange(1, order)
        total = curve.add(curve.multiply(first, curve.generator), curve.multiply(second, key))
        r = total[0] % order if total else 0
        s = r * pow(second, -1, order) % order
        return {"x": key[0], "y": key[1], "e": first * s % order, "r": r, "s": s}
