"""The core as its host port shows it. Nothing is found by its name inside the Verilog.

What is found here is only a definition, such as "busy is what bit 0 of STATUS would read". `host`
proves that real accesses agree with it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from curvesmith.folder.manifest import WORD_BITS, Manifest, Register, Slot, SlotType
from curvesmith.proof.circuit.netlist import Machine
from curvesmith.proof.circuit.simulator import Simulator, State
from curvesmith.proof.circuit.terms import (
    FALSE,
    TRUE,
    Substitution,
    Term,
    concat,
    const,
    parts_of,
    source_of,
    symbol,
    symbols_in,
)
from curvesmith.proof.obligations import UnprovedError

_SETTLING = 4  # cycles for a reset or a write to have all its effects


@dataclass(frozen=True)
class Place:
    """Where a slot is, as terms over the registers."""

    stored: Term  # its bits, and any above them that its storage keeps
    padding: Term | None  # the rest of its word, which a first write zeroes
    starts_empty: bool  # it is 0 until it is written
    guards: Term | None = None  # a bit for each word, which counts as 0 while that is clear

    @property
    def whole(self) -> Term:
        return self.stored if self.padding is None else concat(self.stored, self.padding)

    @property
    def operand(self) -> Term:
        """What an operation would take from it."""
        if self.guards is None:
            return self.whole
        guards = (self.guards[word] for word in range(self.guards.width))
        return self.whole & concat(*(guard.resized(WORD_BITS, signed=True) for guard in guards))


class HostPort:
    def __init__(self, core: Machine, manifest: Manifest, word_guards: str | None) -> None:
        self.core, self.manifest, self._word_guards = core, manifest, word_guards
        inputs, outputs = access_ports("host", manifest)
        inputs |= {"zeroize": 1} if "zeroize" in manifest.pins or manifest.security.faults else {}
        check_ports(core, inputs, outputs | {"irq": 1})
        self.reset, self.zeroize = core.inputs["rst"], core.inputs.get("zeroize", FALSE)
        self.request, self.write, self.address, self.wdata, self.strobe = (
            core.inputs[f"host_{name}"]
            for name in ("request", "write", "address", "wdata", "strobe")
        )
        self.is_fed = manifest.security.entropy_timeout is not None  # it may write in any cycle
        self.quiet = {port: const(0, port.width) for port in core.inputs.values()}

        asked = Substitution(self.quiet | {self.request: TRUE})
        self._answering = {
            register: asked(following)
            for register, following in core.following.items()
            if set(symbols_in(following)) == {self.request, self.reset}
        }
        self.status, self.interrupt, self.cycles = map(
            self._peek, (Register.STATUS, Register.IRQ, Register.CYCLES)
        )
        self.busy, self.done, self.refused = (self.status[bit] for bit in range(3))
        self.result = self.status[8:16]
        # The registers that traffic may change during an operation.
        self.host_side = {*self._answering, self.refused, self.interrupt[0], self.interrupt[1]}
        # The registers of which the host can read every bit.
        shown = (self.status, self.interrupt, self.cycles)
        self.shown = {part for each in shown for _, part in parts_of(each) if part.op == "symbol"}
        self.places = {name: self._locate(name, slot) for name, slot in manifest.slots.items()}

        seen = symbols_in(self.busy, self.result, self.cycles)
        seen += symbols_in(*(place.operand for place in self.places.values()))
        own = core.following.keys() - self.host_side
        if not (self.host_side <= core.following.keys() and own.issuperset(seen)):
            raise UnprovedError("STATUS, IRQ and CYCLES do not read as plain registers")

    def _peek(self, address: int) -> Term:
        read = {self.address: const(address, self.address.width)}
        return Substitution(self.quiet | read | self._answering)(self.core.outputs["host_rdata"])

    def _after(self, writes: dict[int, Term]) -> State:
        """Return the state after a reset and some writes."""
        simulator = Simulator(self.core)
        # An unknown address keeps whatever passes through a read port from looking like a slot.
        idle = self.quiet | {self.address: self.address}
        cycles = [self.quiet | {self.reset: TRUE}, *[idle] * _SETTLING]
        for address, word in writes.items():
            access = {self.address: const(address, self.address.width), self.wdata: word}
            access |= {self.write: TRUE, self.strobe: const(-1, 4)}
            cycles += [self.quiet | access | {self.request: TRUE}, self.quiet | access]
        for inputs in (*cycles, *[idle] * _SETTLING):
            simulator.drive(inputs)
            simulator.tick()
        return simulator.state()

    def _locate(self, name: str, slot: Slot) -> Place:
        """Write an unknown number to a slot, and see where its bits go."""
        number = symbol(("written", name), slot.words * WORD_BITS)
        words = {
            slot.offset + low // 8: number[low:][:WORD_BITS]
            for low in range(0, number.width, WORD_BITS)
        }
        before, found, zeroed = self._after({}), {}, []
        for register, value in self._after(words).items():
            for at, part in parts_of(value):
                bits, pattern = _without_pattern(part)
                source, low = source_of(bits)
                if source is number:
                    found[low] = register, register[at : at + part.width] ^ pattern
                elif part.value is not None and before[register][at:][: part.width].value is None:
                    zeroed.append(register[at : at + part.width] ^ part)
        pieces: list[Term] = []
        holder = None
        while (width := sum(piece.width for piece in pieces)) in found and width < (slot.bits or 1):
            # Storage changes register only between bytes. Where one bit of a byte is spare, the
            # flag that says "too wide" is a copy of that bit, but no part of the value.
            if width % 8 and found[width][0] is not holder:
                break
            holder, piece = found[width]
            pieces.append(piece)
        # The core keeps as many random bits as it needs, and the formula holds for any.
        if not pieces or (width < (slot.bits or 1) and slot.type is not SlotType.RANDOM):
            raise UnprovedError(f"bit {width} of the slot {name} is not stored as it is written")
        stored = concat(*pieces)
        place = Place(stored, concat(*zeroed) if zeroed else None, starts_empty=False)
        place = replace(place, guards=self._guards_of(place.whole))
        return replace(place, starts_empty=Substitution(before)(place.operand).value == 0)

    def _guards_of(self, whole: Term) -> Term | None:
        if self._word_guards is None:
            return None
        if self._word_guards not in self.core.wires:
            raise UnprovedError(f"the core has no wire {self._word_guards}")
        first = source_of(whole[:1])[1] // WORD_BITS
        return self.core.wires[self._word_guards][first : first + whole.width // WORD_BITS]


def _without_pattern(term: Term) -> tuple[Term, int]:
    """A masked core's RAM holds each word XORed with a constant."""
    if term.op == "xor" and (pattern := term.args[1].value) is not None:
        return term.args[0], pattern
    return (term.args[0], -1) if term.op == "not" else (term, 0)


def access_ports(prefix: str, manifest: Manifest) -> tuple[dict[str, int], dict[str, int]]:
    """Return the widths of the inputs and the outputs that carry an access, with the reset."""
    inputs = {"request": 1, "write": 1, "address": manifest.address_bits, "strobe": 4}
    inputs = {f"{prefix}_{name}": width for name, width in (inputs | {"wdata": WORD_BITS}).items()}
    return inputs | {"rst": 1}, {f"{prefix}_rdata": WORD_BITS, f"{prefix}_error": 1}


def own_pins(manifest: Manifest) -> tuple[dict[str, int], dict[str, int]]:
    """Return the widths of the inputs and the outputs that go straight from the top to the core."""
    inputs, outputs = dict.fromkeys(manifest.pins, 1), {"irq": 1}
    if manifest.security.faults:
        outputs |= {"alert": 1}
    if manifest.security.entropy_timeout is not None:
        inputs |= {"entropy_valid": 1, "entropy_data": WORD_BITS}
        outputs |= {"entropy_ready": 1}
    if manifest.security.key_slots:
        inputs |= {"key_valid": 1, "key_use": 2, "key_data": WORD_BITS}
        outputs |= {"key_index": 8}
    return inputs, outputs


def check_ports(machine: Machine, inputs: dict[str, int], outputs: dict[str, int]) -> None:
    """Refuse a module that has other ports than these, by name and width."""
    for found, wanted in ((machine.inputs, inputs), (machine.outputs, outputs)):
        if odd := {(name, port.width) for name, port in found.items()} ^ set(wanted.items()):
            raise UnprovedError(f"the prover has no rules for the port {min(odd)[0]} as it is")
