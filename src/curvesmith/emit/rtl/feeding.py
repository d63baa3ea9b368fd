"""The steps by which `feeder.v` fills each command's slots."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import NamedTuple

from curvesmith.compiler.program import Routine
from curvesmith.design.security import KEYED_OPERATIONS
from curvesmith.design.slots import SlotMap
from curvesmith.emit.rtl.verilog import concatenate, number
from curvesmith.folder.manifest import SCALAR, KeyCommand, mask_of
from curvesmith.hardware.parts import Bits

_KEY = "d"  # the slot of a signature's key. Other operations have theirs as the scalar


class Source(IntEnum):
    """As in feeder.v."""

    RANDOM = 0
    BELOW = 1
    STORED = 2
    GIVEN = 3
    MANAGER = 4
    ZERO = 5
    LAUNCH = 6
    FINISH = 7


_OF_A_NEW_KEY = {
    KeyCommand.GENERATE: Source.BELOW,
    KeyCommand.WRITE: Source.GIVEN,
    KeyCommand.LOAD: Source.MANAGER,
    KeyCommand.ERASE: Source.ZERO,
}


class FeedStep(NamedTuple):
    source: Source
    target: str = ""  # a slot, or the operation to launch
    share: int = 0
    to_store: bool = False


def feeder_tables(
    slots: SlotMap, operations: Mapping[str, Routine], *, has_keys: bool
) -> dict[str, object]:
    """Return the parameters that describe every command's steps."""
    commands = [_plain_steps(name, routine) for name, routine in operations.items()]
    commands += [list(_key_steps(each, operations)) if has_keys else [] for each in KeyCommand]
    steps, entries = [FeedStep(Source.FINISH)], []
    for own in commands:
        entries.append(len(steps) if own else 0)
        steps += own
    # So that no value of the step counter is undefined.
    steps += [FeedStep(Source.FINISH)] * ((1 << (len(steps) - 1).bit_length()) - len(steps))

    pages = {slot.name: (page, slot) for page, slot in enumerate(slots.slots, slots.first_page)}
    codes = {name: code for code, name in enumerate(operations, 1)}

    def encode(step: FeedStep) -> str:
        if step.source >= Source.LAUNCH:
            return str(Bits(step.source << 20 | codes.get(step.target, 0) << 8, 24))
        page, slot = pages[step.target]
        to_core = step.source not in (Source.GIVEN, Source.ZERO)
        flags = to_core << 2 | step.to_store << 1 | step.share
        return str(Bits(step.source << 20 | flags << 16 | page << 8 | slot.words - 1, 24))

    return {
        "OPERATIONS": len(operations),
        "STEP_COUNT": len(steps),
        "STEPS": concatenate(map(encode, steps)),
        "ENTRIES": concatenate(number(entry, 8) for entry in entries),
    }


def _plain_steps(name: str, routine: Routine) -> list[FeedStep]:
    drawn = [FeedStep(Source.RANDOM, slot) for slot in routine.random]
    return [*drawn, FeedStep(Source.LAUNCH, name)] if drawn else []


def _key_steps(command: KeyCommand, operations: Mapping[str, Routine]) -> Iterator[FeedStep]:
    """Fill every slot of the operation but its public inputs, whatever the CPU has put there."""
    name = KEYED_OPERATIONS[command]
    routine = operations[name]

    def shares(slot: str) -> Iterator[tuple[int, str]]:
        return enumerate([slot, mask_of(slot)] if slot in routine.masked else [slot])

    key = _KEY if _KEY in routine.inputs else SCALAR
    source = _OF_A_NEW_KEY.get(command, Source.STORED)
    for share, slot in shares(key):
        yield FeedStep(source, slot, share, to_store=source is not Source.STORED)
    if command is KeyCommand.ERASE:
        yield FeedStep(Source.FINISH)
        return
    if key != SCALAR:
        yield from (FeedStep(Source.BELOW, slot) for _, slot in shares(SCALAR))
    masks = (mask_of(slot) for slot in routine.masked if slot in routine.outputs)
    yield from (FeedStep(Source.RANDOM, slot) for slot in (*masks, *routine.random))
    yield FeedStep(Source.LAUNCH, name)
