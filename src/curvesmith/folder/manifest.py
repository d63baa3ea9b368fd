"""What a core folder says about itself: `manifest.json`, and the codes that all cores share."""

from __future__ import annotations

from collections.abc import Set
from enum import IntEnum, IntFlag, StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PlainSerializer,
    ValidationError,
    model_validator,
)

from curvesmith.buses import BUSES, BusName
from curvesmith.folder.elements import WEIGHT_ONE
from curvesmith.folder.pins import CLOCK, INTERRUPT, RESETS, SECURITY_PINS, Pin, Reset, ResetLevel
from curvesmith.support.errors import InputError

WORD_BITS = 32
SCALAR = "k"  # the slot that `Flow.next_bit` reads
PUBLIC_PHASE = "public"  # of a masked formula: from here on, it handles what it will publish
DEFAULT_OPERATION = "mul"  # every core has it, and commands that name no other use it

Hex = Annotated[
    int,
    BeforeValidator(lambda value: int(value, 0) if isinstance(value, str) else value),
    PlainSerializer(hex, return_type=str, when_used="json"),
]


class Register(IntEnum):
    """Byte offsets of the registers."""

    ID = 0x00
    COMMAND = 0x04
    STATUS = 0x08
    IRQ = 0x0C
    CYCLES = 0x10


class Command(IntEnum):
    """The commands that every core takes, beside its operations' codes."""

    ABORT = 0xFE
    ZEROIZE = 0xFF


class KeyCommand(IntEnum):
    """The commands of a core with key slots."""

    GENERATE = 0x80
    WRITE = 0x81
    LOAD = 0x82
    ERASE = 0x83
    PUBLIC = 0x84
    SIGN = 0x85
    AGREE = 0x86

    def word(self, slot: int, uses: int = 0) -> int:
        """Return what to write to COMMAND. Only GENERATE and WRITE take `uses`."""
        return self | slot << 8 | uses << 16


class KeyUse(IntFlag):
    SIGN = 1
    AGREE = 2


def mask_of(slot: str) -> str:
    """Return the slot that holds the other share of `slot` in a masked core."""
    return f"{slot}_mask"


class Result(IntEnum):
    """Bits 15:8 of STATUS."""

    OK = 0
    IDENTITY = 1
    BAD_SCALAR = 2
    BAD_ELEMENT = 3
    DEGENERATE = 4
    BAD_COMMAND = 5
    ABORTED = 6
    BAD_SIGNATURE = 7
    FAULT = 8
    NO_KEY = 9
    NO_ENTROPY = 10

    @property
    def label(self) -> str:
        """The name in JSON and in messages."""
        return self.name.lower()


# What a formula can report, from the lowest bit of the Verilog's `failed_checks`.
CHECKS = (
    Result.IDENTITY,
    Result.DEGENERATE,
    Result.BAD_ELEMENT,
    Result.BAD_SCALAR,
    Result.BAD_SIGNATURE,
)
_BY_RANK = (
    Result.BAD_SCALAR,
    Result.BAD_ELEMENT,
    Result.BAD_SIGNATURE,
    Result.DEGENERATE,
    Result.IDENTITY,
)


def outcome(reported: Set[Result]) -> Result:
    """Return the result that a core gives when all of `reported` apply."""
    return next((result for result in _BY_RANK if result in reported), Result.OK)


class SlotType(StrEnum):
    FIELD = "field"  # a value of the curve's field, in the core's basis
    SCALAR = "scalar"  # a secret number
    SIGNATURE = "signature"  # a number in a signature
    INTEGER = "integer"  # any other number
    CURVE = "curve"  # a parameter of a loaded curve, of which every word must be written
    RANDOM = "random"
    CONSTANT = "constant"
    STORAGE = "storage"  # it is no operand

    @property
    def refusal(self) -> Result:
        """The result for a value that is too wide."""
        special = {SlotType.SCALAR: Result.BAD_SCALAR, SlotType.SIGNATURE: Result.BAD_SIGNATURE}
        return special.get(self, Result.BAD_ELEMENT)


class Operand(NamedTuple):
    """The type of an operation's input or output."""

    type: SlotType
    bits: int


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Slot(_Record):
    """An operand's place on the bus, least significant word first."""

    offset: int
    words: int
    type: SlotType
    bits: int | None = None  # of an operand's value


class OperationRecord(_Record):
    """A command that computes."""

    code: int
    scalar: str | None
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    cycles: int | None  # None where it depends on the scalar
    random: tuple[str, ...] = ()  # slots to fill with fresh random bits, for blinding
    summary: str = ""
    drawn: tuple[str, ...] = ()  # random slots that the core fills from its entropy port, in order
    # The slots that have a mask. Each stands for its sum with that, and an unwritten mask is 0.
    masked: tuple[str, ...] = ()
    given: dict[str, Hex] = {}  # more slots to write, for a view of a core with a curve loaded

    @property
    def masks(self) -> tuple[str, ...]:
        return tuple(map(mask_of, self.masked))

    @property
    def operands(self) -> tuple[str, ...]:
        """The slots whose values a caller gives."""
        return (self.scalar, *self.inputs) if self.scalar else self.inputs


class Defences(_Record):
    """What the design's `[security]` table has built in."""

    faults: bool = False
    masking: bool = False
    key_slots: int = 0
    entropy_timeout: int | None = None  # None if it has no entropy port

    @property
    def has_stages(self) -> bool:
        """Whether anything stands between the bus adapter and the host port."""
        return self.faults or self.entropy_timeout is not None


class CurveRecord(_Record):
    """One of the curves that share a core."""

    name: str | None  # None for any curve that is loaded at run time
    tag: str  # in its C names, after the prefix
    scalar_bits: int
    security_bits: int | None
    slot_bits: dict[str, int]
    operations: dict[str, str]  # by the name that a core for it alone would use


class Manifest(_Record):
    """All that a simulator, a driver or a script needs to know of a core."""

    format: Literal[1] = 1
    version: str
    id: Hex
    curve: str
    top: str
    core: str
    sources: tuple[str, ...]
    memories: tuple[str, ...]
    bus: BusName
    address_bits: int
    sealed: bool
    constant_time: bool
    security_bits: int | None
    scalar_bits: int
    basis: tuple[Hex, ...] | None = None
    constants: dict[str, Hex] = {}
    slots: dict[str, Slot]
    operations: dict[str, OperationRecord]
    # The chain of doublings and additions whose special cases are `degenerate`, if there are any.
    chain: str | None = None
    # One-bit inputs of `top` and `core` beyond the clock, the reset and the bus; low when unused.
    pins: tuple[str, ...] = ()
    driver_prefix: str | None = None  # the design's `driver.prefix`
    reset_active: ResetLevel = "high"
    ports: tuple[Pin, ...] = ()  # all of `top`'s. Version 0.1.0 did not list them
    zeroize_cycles: int | None = None  # None without registers, and in version 0.1.0
    security: Defences = Defences()
    # Of a core for several. `curve`, `security_bits` and `scalar_bits` are then the first one's.
    curves: tuple[CurveRecord, ...] = ()
    shared_prefix: str | None = None  # in a view for one of them: of the C that all of them use

    def view(self, record: CurveRecord) -> Manifest:
        """Return the core as one of its curves sees it."""
        slots = {
            name: slot.model_copy(update={"bits": record.slot_bits.get(name, slot.bits)})
            for name, slot in self.slots.items()
        }
        changes = {
            "curve": record.name or record.tag,
            "curves": (),
            "scalar_bits": record.scalar_bits,
            "security_bits": record.security_bits,
            "slots": slots,
            "operations": {own: self.operations[name] for own, name in record.operations.items()},
            "driver_prefix": f"{self.c_prefix}_{record.tag}",
            "shared_prefix": self.c_prefix,
        }
        return self.model_copy(update=changes)

    @property
    def reset(self) -> Reset:
        return RESETS[self.reset_active]

    @property
    def other_ports(self) -> tuple[Pin, ...]:
        """The ports of `top` beyond the clock, the reset, the interrupt and the bus."""
        of_bus = BUSES[self.bus].ports(self.address_bits) if self.has_registers else []
        known = {CLOCK, self.reset.pin, INTERRUPT, *(port.name for port in of_bus)}
        return tuple(port for port in self.ports if port.name not in known)

    @property
    def security_ports(self) -> tuple[Pin, ...]:
        """Those of `other_ports` that its defences add."""
        return tuple(port for port in self.other_ports if port.name in SECURITY_PINS)

    @property
    def c_prefix(self) -> str:
        """What the names and the files in `sw/` begin with."""
        return self.driver_prefix or self.top

    @model_validator(mode="before")
    @classmethod
    def _type_the_slots(cls, data: Any) -> Any:
        """Version 0.1.0 wrote no types. In its cores, they follow from how each slot is used."""
        try:
            types = dict.fromkeys(data.get("constants", ()), SlotType.CONSTANT)
            for operation in data["operations"].values():
                types |= dict.fromkeys(
                    (*operation["inputs"], *operation["outputs"]), SlotType.FIELD
                )
                types |= dict.fromkeys(operation.get("random", ()), SlotType.RANDOM)
                types[operation["scalar"]] = SlotType.SCALAR
            slots = {
                name: {"type": types.get(name, SlotType.STORAGE), **slot}
                for name, slot in data["slots"].items()
            }
        except (AttributeError, KeyError, TypeError):  # not JSON, or pydantic has more to say
            return data
        return {**data, "slots": slots}

    @property
    def default_operation(self) -> OperationRecord:
        return self.operations[DEFAULT_OPERATION]

    @property
    def complete(self) -> bool:
        """Whether it takes and gives divisors of weight 1, and never answers `degenerate`."""
        return WEIGHT_ONE in self.default_operation.inputs

    @property
    def subgroup_only(self) -> bool:
        """Whether `mul` refuses a point outside the prime subgroup."""
        return self.security.masking

    @property
    def has_registers(self) -> bool:
        """Whether a bus master can give it operands and commands. If not, its firmware does."""
        return self.bus in BUSES

    @property
    def loads_image(self) -> bool:
        """Whether its program comes at run time, from an image."""
        return "image" in self.constants

    @classmethod
    def read(cls, folder: Path) -> Manifest:
        """Return the manifest of the core in `folder`."""
        path = folder / "manifest.json"
        try:
            return cls.model_validate_json(path.read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(f"{path}: not a manifest that this version reads: {error}") from error

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"
