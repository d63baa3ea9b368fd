"""`proof_hints.json`: what the compiler tells the prover of a core's arithmetic units.

The prover trusts none of it. It shows that each unit does what its hint says, and that the program
computes its formulas if the units do. A wrong hint fails one of the two.
"""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from curvesmith.folder.manifest import Hex

HINTS_FILE = "proof_hints.json"

Identifier = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Cycle = Annotated[int, Field(ge=-(1 << 20), le=1 << 20)]


class _Hint(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class OperandHint(_Hint):
    """Where an operand comes, and in which cycles from the start it may."""

    port: str
    strobe: str | None  # that marks the cycle. With none, it is the latest
    earliest: Cycle
    latest: Cycle


class InstructionHint(_Hint):
    strobe: str | None  # that starts it. With none, it starts in every cycle
    computes: str
    operands: dict[str, OperandHint]  # one that never comes counts as 0
    latency: NonNegativeInt
    domain: str | None  # the name of its modulus
    scale: Hex = 1  # a word holds x as x times this
    interval: NonNegativeInt = 0  # the fewest cycles between starts, if its modulus is not wired


class ModulusHint(_Hint):
    """How the units of a core with several curves are set to one modulus."""

    bits: Annotated[int, Field(gt=0, le=1 << 12)]  # the size that they then work at
    held: dict[str, Hex]  # by port, for those ports that a unit has
    pulsed: str  # a port that is set in the first cycle alone
    setup_cycles: Annotated[int, Field(gt=0, le=1 << 12)]


class FrontHint(_Hint):
    """Of a defended core: the instances that are not part of a plain one."""

    stages: tuple[Identifier, ...]  # between the bus and the host port
    zeroize: Identifier | None  # the wire that the host port has for that pin
    twins: tuple[Annotated[str, Field(pattern=r"^\*\w+$")], ...] = ()  # patterns of names


class Hints(_Hint):
    format: Literal[1] = 1
    units: dict[Identifier, tuple[InstructionHint, ...]]  # by the instance's name in the core
    program_counter: str  # a wire's name, only so that a failure can name its word
    squares_beat_sums: bool = False  # which variant of the formulas was compiled
    # Of a word-serial core: a wire with a bit for each word of its RAM, from the first. A word
    # whose bit is clear counts as 0.
    word_guards: str | None = None
    front: FrontHint | None = None
    moduli: dict[str, ModulusHint] = {}  # by domain, for each curve that is built in
