"""The operations that a `Method` gives as plain functions: `mul`, and any others of its own."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING

from curvesmith.algebra import BinaryQuadraticField, Coordinates, Curve
from curvesmith.compiler.extension import whole
from curvesmith.compiler.flow import Flow
from curvesmith.compiler.lowering import Lowering, Reduction
from curvesmith.compiler.program import Routine
from curvesmith.compiler.representation import Representation
from curvesmith.compiler.trace import Formula, trace
from curvesmith.folder import vectors
from curvesmith.folder.elements import WEIGHT_ONE, by_slot, from_slots
from curvesmith.folder.manifest import DEFAULT_OPERATION, SCALAR, Operand, Result, SlotType
from curvesmith.folder.trials import Trial, Values
from curvesmith.formulas.operation import Operation, Titled

if TYPE_CHECKING:
    from curvesmith.formulas.method import Method

_TRIES = 64
_BITS_A_LENGTH = 512  # of scalars tried in all, before the length is halved


class Multiply(Operation[Curve]):
    name = DEFAULT_OPERATION
    summary = "The scalar times an element"

    def __init__(
        self,
        method: Method,
        curve: Curve,
        formula: Formula | None = None,
        *,
        subgroup_only: bool = False,
    ) -> None:
        super().__init__(method, curve)
        self.subgroup_only = subgroup_only
        self.chain = method.chain_name()
        self.complete = method.is_complete()
        self._slots = (*curve.coordinates, *[WEIGHT_ONE] * self.complete)
        self._formula = formula or method.multiply

    def inputs(self) -> dict[str, Operand]:
        return {SCALAR: self.scalar, **self.outputs()}

    def outputs(self) -> dict[str, Operand]:
        return dict.fromkeys(self._slots, self.field_value)

    def formula(self, flow: Flow) -> None:
        self._formula(flow, self.curve)

    def reference(self, inputs: Values) -> Result | Values:
        trial = self.expect(inputs)
        return trial.outputs or trial.result

    def expect(self, inputs: Values, title: str = "") -> Trial:
        # A Montgomery curve takes an element that is too wide, so the curve judges widths too.
        element = from_slots(self._slots, [inputs[name] for name in self._slots])
        case = vectors.expect(self.curve, self, inputs[SCALAR], element)
        return case.as_trial(self._slots, title)

    def random_inputs(self, rng: Random) -> Values:
        element = self.curve.random_element(rng, subgroup=True)
        return self._named(rng.getrandbits(self.scalar_bits), element)

    def edge_inputs(self) -> Iterator[Titled]:
        for operands in vectors.edge_operands(self.curve, self.scalar_bits):
            yield "an edge case", self._named(*operands)
        for operands in self.method.special_operands(self.curve):
            if not operands[0] >> self.scalar_bits:
                yield "a special case", self._named(*operands)

    def examples(self) -> Iterator[Trial]:
        generator, bits, rng = self.curve.generator, self.scalar_bits, Random(0)
        # On a toy curve every long scalar meets a special case, so later tries are shorter.
        lengths = (max(1, bits >> tried * bits // _BITS_A_LENGTH) for tried in range(_TRIES))
        scalars = [1 << length - 1 | rng.getrandbits(length) for length in lengths] + [1]
        changed = [(*generator[:-1], generator[-1] ^ flip) for flip in range(1, 4)]
        searches = [
            ("a multiple of the generator", Result.OK, [(k, generator) for k in scalars]),
            ("an element off the curve", Result.BAD_ELEMENT, [(1, each) for each in changed]),
            ("a scalar of zero", Result.IDENTITY, [(0, generator)]),
            ("an element of zeros", Result.IDENTITY, [(1, (0,) * len(generator))]),
            ("a scalar that is too wide", Result.BAD_SCALAR, [(1 << bits, generator)]),
        ]
        for title, result, candidates in searches:
            for operands in candidates:
                trial = self.expect(self._named(*operands), title)
                if trial.result is result and trial.tolerated is None:
                    yield trial
                    break

    def _named(self, scalar: int, element: Coordinates) -> Values:
        return {SCALAR: scalar, **by_slot(self._slots, element)}


class Undeclared(Operation[Curve]):
    """A bare formula. Its slots are those that it uses, and it is its own reference."""

    def __init__(self, method: Method, curve: Curve, name: str, formula: Formula) -> None:
        super().__init__(method, curve)
        self.name = name  # type: ignore[misc]
        self._formula = formula

    def inputs(self) -> dict[str, Operand]:
        routine = self._routine
        slots = self._typed([slot for slot in routine.inputs if slot not in routine.random])
        return {SCALAR: self.scalar, **slots} if routine.uses_scalar else slots

    def outputs(self) -> dict[str, Operand]:
        return self._typed(self._routine.outputs)

    def formula(self, flow: Flow) -> None:
        self._formula(flow, self.curve)

    def reference(self, inputs: Values) -> Result | Values:
        return self.evaluate({**dict.fromkeys(self._routine.random, 1), **inputs})

    def _typed(self, slots: list[str]) -> dict[str, Operand]:
        if isinstance(self.curve.field, BinaryQuadraticField):
            return dict.fromkeys(map(whole, slots), self.field_value)
        number = Operand(SlotType.INTEGER, self.field_value.bits)
        return {s: number if s in self._routine.integers else self.field_value for s in slots}

    @cached_property
    def _routine(self) -> Routine:
        field = self.curve.field
        one = field.base.one if isinstance(field, BinaryQuadraticField) else field.one
        lowering = Lowering(Representation(one), reduction=Reduction.INSTRUCTION)
        program = trace({self.name: self._formula}, self.curve, self.scalar_bits, lowering)
        return program.operations[self.name]
