"""Multiplications to try on a core, each with the answer that the reference arithmetic gives."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from curvesmith.algebra import Coordinates, Curve
from curvesmith.algebra.chains import may_meet_special_case
from curvesmith.algebra.curve import StandardMap
from curvesmith.algebra.ecdsa import is_public_key
from curvesmith.catalog.cavp import read_cdh
from curvesmith.catalog.named import standard_map
from curvesmith.folder.elements import by_slot
from curvesmith.folder.manifest import DEFAULT_OPERATION, SCALAR, WORD_BITS, Manifest, Result
from curvesmith.folder.trials import Trial

# The reference is slower than a simulation, and a paper's table gives many cores the same scalars.
_may_meet_special_case = lru_cache(maxsize=256)(may_meet_special_case)


@lru_cache(maxsize=256)
def _answer(curve: Curve, scalar: int, element: Coordinates) -> Coordinates | None:
    return curve.answer(scalar, element)


class Limits(Protocol):
    """What the right answer depends on, beside the curve. A manifest has them all."""

    @property
    def scalar_bits(self) -> int: ...
    @property
    def chain(self) -> str | None: ...
    @property
    def complete(self) -> bool: ...
    @property
    def subgroup_only(self) -> bool: ...


@dataclass(frozen=True)
class Case:
    """One multiplication, and what a core may answer."""

    scalar: int
    element: Coordinates
    result: Result
    answer: Coordinates | None = None  # None unless the result is OK
    tolerated: Result | None = None  # a refusal that the core may give instead

    def accepts(self, result: Result, answer: Coordinates | None) -> bool:
        return (result, answer) == (self.result, self.answer) or result is self.tolerated

    def as_trial(self, slots: Sequence[str], title: str = "") -> Trial:
        inputs = {SCALAR: self.scalar, **by_slot(slots, self.element)}
        outputs = by_slot(slots, self.answer) if self.answer else None
        return Trial(DEFAULT_OPERATION, title, inputs, self.result, outputs, self.tolerated)


def expect(curve: Curve, manifest: Limits, scalar: int, element: Coordinates) -> Case:
    """Return what the core that `manifest` describes must make of `scalar` times `element`."""
    if scalar >> manifest.scalar_bits:
        return Case(scalar, element, Result.BAD_SCALAR)
    if not curve.accepts(element) or (manifest.subgroup_only and not is_public_key(curve, element)):
        return Case(scalar, element, Result.BAD_ELEMENT)
    answer = _answer(curve, scalar, element)
    if answer and len(answer) < len(element) and not manifest.complete:  # a divisor of weight 1
        return Case(scalar, element, Result.DEGENERATE)
    result = Result.IDENTITY if answer is None else Result.OK
    return Case(scalar, element, result, answer, _tolerated(curve, manifest, scalar, element))


def edge_operands(curve: Curve, scalar_bits: int) -> list[tuple[int, Coordinates]]:
    """Return extreme scalars, odd elements and invalid inputs."""
    order, top = curve.order, 1 << scalar_bits
    scalars = [0, 1, 2, 3, order - 1, order, order + 1, order - 2, top >> 1, top - 1, top // 3]
    inputs = [(scalar, curve.generator) for scalar in scalars if scalar < top]
    inputs.append((top, curve.generator))
    inputs += [(3, element) for element in suspect_elements(curve)]
    inputs += [(scalar, element) for element in odd_elements(curve) for scalar in (1, 2, top - 1)]
    return list(dict.fromkeys(inputs))


def edge_cases(curve: Curve, manifest: Manifest) -> Iterator[Case]:
    """Yield the cases for those `edge_operands` that fit their slots."""
    for scalar, element in edge_operands(curve, manifest.scalar_bits):
        if _fits(manifest, scalar, element):
            yield expect(curve, manifest, scalar, element)


def random_cases(curve: Curve, manifest: Manifest, count: int, seed: int) -> Iterator[Case]:
    """Yield `count` seeded scalars times seeded elements of the prime subgroup."""
    rng = random.Random(seed)
    for _ in range(count):
        element = curve.random_element(rng, subgroup=True)
        yield expect(curve, manifest, rng.getrandbits(manifest.scalar_bits), element)


def cdh_cases(curve: Curve, path: Path) -> list[Case]:
    """Return two multiplications for each of this curve's cases in NIST's CDH file.

    A curve that standards give in another form takes the cases of that form.
    """
    if isomorphism := standard_map(curve):
        return [_from_standard(case, isomorphism) for case in cdh_cases(isomorphism.standard, path)]
    cases = []
    for entry in read_cdh(path, curve):
        # The cofactor goes on the point: times the key it would outgrow the scalar's slot, and
        # reducing that product by the order would be wrong outside the subgroup.
        peer: Coordinates = entry.peer
        shared = None
        if curve.contains(peer):
            peer = curve.multiply(curve.cofactor, peer) or peer
            shared = curve.multiply(entry.private, peer)
        # NIST gives the secret's x alone, so its y is the reference's.
        answer = (entry.shared_x, shared[1] if shared else 0)
        cases.append(Case(entry.private, curve.generator, Result.OK, entry.public))
        cases.append(Case(entry.private, peer, Result.OK, answer))
    return cases


def full_length_scalars(bits: int, count: int, seed: int) -> list[int]:
    """Return `count` seeded scalars of exactly `bits` bits, over which mean cycles are taken."""
    rng = random.Random(seed)
    return [1 << (bits - 1) | rng.getrandbits(bits - 1) for _ in range(count)]


def _from_standard(case: Case, isomorphism: StandardMap) -> Case:
    def carry(point: Coordinates) -> Coordinates:
        # A point off the curve has no image. Left as it is, it fails its case, as it should.
        valid = isomorphism.standard.contains(point)
        return (isomorphism.from_standard(point) if valid else None) or point

    return replace(case, element=carry(case.element), answer=case.answer and carry(case.answer))


def _tolerated(curve: Curve, manifest: Limits, scalar: int, element: Coordinates) -> Result | None:
    chain, bits = manifest.chain, manifest.scalar_bits
    if chain and _may_meet_special_case(curve, chain, scalar, element, bits):
        return Result.DEGENERATE
    if curve.may_refuse_outside_subgroup and curve.multiply(curve.order, element) is not None:
        return Result.BAD_ELEMENT
    return None


def suspect_elements(curve: Curve) -> Iterator[Coordinates]:
    """Yield the generator with each coordinate changed, then unreduced; and extreme values."""
    field, generator = curve.field, curve.generator
    for index, value in enumerate(generator):
        if field.kind == "prime":
            unreduced = value + field.modulus
        else:
            unreduced = value ^ (field.modulus << (field.bits + 1 - field.modulus.bit_length()))
        # A core that reduces misses the first of these two, and one that truncates the second.
        too_large = (unreduced, value | 1 << field.bits)
        for changed in (value ^ 1, *too_large):
            yield (*generator[:index], changed, *generator[index + 1 :])
    for value in (0, 1, (1 << field.bits) - 1):
        yield (value,) * len(generator)


def odd_elements(curve: Curve) -> Iterator[Coordinates]:
    """Yield an element outside the prime subgroup and one of small order, where there are any."""
    rng = random.Random(0)
    for _ in range(16 if curve.cofactor > 1 else 0):
        element = curve.random_element(rng, subgroup=False)
        if (small := curve.multiply(curve.order, element)) is not None:
            yield element
            if len(small) == len(element):
                yield small
            return


def _fits(manifest: Manifest, scalar: int, element: Coordinates) -> bool:
    if not manifest.slots:
        return True
    values = zip(manifest.default_operation.operands, (scalar, *element), strict=False)
    return not any(value >> WORD_BITS * manifest.slots[name].words for name, value in values)
