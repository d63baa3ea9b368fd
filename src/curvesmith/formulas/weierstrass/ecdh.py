"""ECDH, whole in the core, with the peer's key validated there. Ref: SP 800-56A, 5.7.1.2."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from curvesmith.algebra import ecdsa
from curvesmith.compiler.flow import Flow
from curvesmith.folder.manifest import SCALAR, Operand, Result
from curvesmith.folder.trials import Values
from curvesmith.folder.vectors import odd_elements, suspect_elements
from curvesmith.formulas.masking import output_mask, write_masked
from curvesmith.formulas.operation import Titled
from curvesmith.formulas.weierstrass.keys import OrderOperation
from curvesmith.formulas.weierstrass.method import refuse_point


class Agree(OrderOperation):
    name = "ecdh"
    summary = "The x of the scalar times a peer's key, as x + share. Without a mask, share is 0"

    def inputs(self) -> dict[str, Operand]:
        return {SCALAR: self.scalar, **self.point}

    def outputs(self) -> dict[str, Operand]:
        return dict.fromkeys(("x", "share"), self.field_value)

    def formula(self, flow: Flow) -> None:
        peer = self.group.read_point(flow)
        with flow.phase("checks"):
            is_bad = self.group.is_off_curve(flow, peer)
            is_bad |= self.ladder.is_outside_subgroup(flow, self.curve, peer)
        base = refuse_point(flow, self.curve, peer, is_bad)
        product, _ = self.ladder.x_multiples(flow, self.curve, base, None)
        with flow.phase("recovery"):
            flow.report(Result.IDENTITY, flow.is_zero(product.z))
            write_masked(flow, {"x": product.x}, product.z)
            flow.output("share", output_mask(flow, "x"))

    def reference(self, inputs: Values) -> Result | Values:
        peer = inputs["x"], inputs["y"]
        if not ecdsa.is_public_key(self.curve, peer):
            return Result.BAD_ELEMENT
        product = self.curve.multiply(inputs[SCALAR], peer)
        return Result.IDENTITY if product is None else {"x": product[0], "share": 0}

    def unmask(self, outputs: Values, masks: Values) -> Values:
        return {**super().unmask(outputs, {"x": outputs["share"]}), "share": 0}

    def random_inputs(self, rng: Random) -> Values:
        x, y = self.curve.random_element(rng, subgroup=True)
        return {SCALAR: rng.randrange(1, self.curve.order), "x": x, "y": y}

    def edge_inputs(self) -> Iterator[Titled]:
        usual = self.random_inputs(Random(0))
        for scalar in self.edge_scalars():
            yield "an extreme scalar", {**usual, SCALAR: scalar}
        for x, y in (*odd_elements(self.curve), *suspect_elements(self.curve)):
            yield "a doubtful key", {**usual, "x": x, "y": y}
