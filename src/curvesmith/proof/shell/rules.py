"""The register map and the slots' rules, as a model that runs beside the core.

This is the shell's specification. The model remembers only what the host cannot read: which
command is under way, and which slots have been written. When a command ends, and with what result,
it takes from the core: the program's proof settles both.
"""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from curvesmith.folder.manifest import WORD_BITS, Command, OperationRecord, Register, Result
from curvesmith.proof.circuit.terms import (
    FALSE,
    TRUE,
    Substitution,
    Term,
    concat,
    const,
    every,
    mux,
    ones,
    some,
    symbol,
)
from curvesmith.proof.shell.port import HostPort

Claim = tuple[str, Term]  # what has gone wrong if the term is not 1

CLEAR = "clear"  # the port that resets a unit
# Modes. An idle core's is its age: the cycles since it stopped, up to _OLD.
_OLD, _WIPING, _RUNNING, WIPE_BEGINS, _OPERATION_BEGINS = 3, 4, 5, 6, 7
_MODE_BITS = 9


def beginning(operation: OperationRecord) -> int:
    """Return the mode of an operation's first cycle."""
    return _OPERATION_BEGINS + operation.code


def operands_of(operation: OperationRecord) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*operation.operands, *operation.random)))


def _flag(*name: object) -> Term:
    return symbol(("model", *name), 1)


class Rules:
    """`following` has the model's registers. `operand_ports` are each unit's ports for data."""

    def __init__(self, port: HostPort, operand_ports: dict[str, set[str]]) -> None:
        self.port, self._manifest = port, port.manifest
        self.later = Substitution(port.core.following)
        self.following: dict[Term, Term] = {}
        self._decode_access()
        self._follow_commands()
        self._follow_slots()
        self.rested = {
            name: self._follow_unit(name, ports) for name, ports in operand_ports.items()
        }

    def _decode_access(self) -> None:
        port, slots = self.port, self._manifest.slots
        self.answering = _flag("answering")  # an access's second cycle
        self.following[self.answering] = port.request & ~port.reset
        self.takes_turns = TRUE if port.is_fed else ~(port.request & self.answering)
        self._reads = self.answering & ~port.write
        self._writes = self.answering & port.write & ~port.strobe.equals(0)
        self._mask = concat(*(port.strobe[byte].resized(8, signed=True) for byte in range(4)))
        self._data = port.wdata & self._mask
        self._at = {register: port.address.equals(register) for register in Register}
        self.writes_register = self._writes & some(self._at.values())
        self._at_word = {
            name: [port.address.equals(slot.offset + 4 * word) for word in range(slot.words)]
            for name, slot in slots.items()
        }
        self._at_slot = some(some(words) for words in self._at_word.values())

    def _follow_commands(self) -> None:
        port, operations = self.port, self._manifest.operations.values()
        self.running, self.wiping, was_busy = _flag("running"), _flag("wiping"), _flag("was_busy")
        self._busy = self.running | self.wiping
        self._locked = self._busy | was_busy
        command = self._writes & self._at[Register.COMMAND] & port.strobe[0]
        aborts, zeroizes = (
            command & self._data.equals(c) for c in (Command.ABORT, Command.ZEROIZE)
        )
        self._urgent = aborts | zeroizes
        self._wipe = port.zeroize | zeroizes
        self._cancel = aborts & ~self.wiping & ~self._wipe
        self.ordinary = command & ~self._urgent & ~self._locked & ~self._wipe
        self._starts = [(each, self.ordinary & self._data.equals(each.code)) for each in operations]
        self._start = some(starts for _, starts in self._starts)
        self.stop = port.reset | self._wipe | self._cancel
        ends = ~self.stop & ~self.later(port.busy)
        self.finishes, self.wiped = self.running & ends, self.wiping & ends
        self.clearing = _flag("clearing")
        self.following |= {
            self.running: ~self.stop & (self._start | self.running & ~ends),
            self.wiping: ~port.reset & (self._wipe | self.wiping & ~ends),
            was_busy: ~port.reset & self._busy,
            self.clearing: self.stop | self.finishes | self.wiping,
        }
        self.mode = symbol(("model", "mode"), _MODE_BITS)
        mode = mux(self.mode.below(_OLD), self.mode + 1, const(_OLD, _MODE_BITS))
        for condition, value in (  # each outranks those before it
            (self.running, _RUNNING),
            (self.wiping, _WIPING),
            *((starts, beginning(each)) for each, starts in self._starts),
            (self._cancel | self.finishes | self.wiped, 0),
            (self._wipe, WIPE_BEGINS),
            (port.reset, 0),
        ):
            mode = mux(condition, const(value, _MODE_BITS), mode)
        self.following[self.mode] = mode
        # The mode, with the beginnings of all operations as one.
        begins = const(_OPERATION_BEGINS, _MODE_BITS)
        self.phase = mux(self.mode.below(begins), self.mode, begins)

    def _follow_slots(self) -> None:
        self.written, self._is_output, self.stores = {}, {}, {}
        self.too_wide: dict[str, list[Term]] = {}  # for each byte that can be
        for name, slot in self._manifest.slots.items():
            stores = self.stores[name] = self._writes & ~self._locked & some(self._at_word[name])
            written = self.written[name] = _flag("written", name)
            self.following[written] = ~self.clearing & (written | stores)
            self.too_wide[name] = []
            excess = ones(slot.words * WORD_BITS) & ~ones(slot.bits or slot.words * WORD_BITS)
            for byte in range(4 * slot.words):
                if mask := excess >> 8 * byte & 0xFF:
                    wide = _flag("too_wide", name, byte)
                    reached = stores & self._at_word[name][byte // 4] & self.port.strobe[byte % 4]
                    is_wide = ~(self.port.wdata[8 * (byte % 4) :][:8] & mask).equals(0)
                    self.following[wide] = ~self.clearing & mux(reached, is_wide, wide)
                    self.too_wide[name].append(wide)
            # Of the latest operation. The inputs serve only as landmarks for the invariant.
            is_input, is_output = _flag("input", name), _flag("output", name)
            self._is_output[name] = is_output
            takes = some(starts for each, starts in self._starts if name in operands_of(each))
            gives = some(starts for each, starts in self._starts if name in each.outputs)
            self.following[is_input] = ~self.stop & mux(self._start, takes, is_input)
            self.following[is_output] = ~self.stop & mux(self._start, gives, is_output)

    def _follow_unit(self, name: str, operand_ports: set[str]) -> Term:
        """Return a flag for a unit that has been cleared, and told nothing since."""
        inputs = self.port.core.instances[name].inputs
        controls = (
            t for port, t in inputs.items() if port not in operand_ports and t.value is None
        )
        rested = _flag("rested", name)
        told = some(~control.equals(0) for control in controls)
        self.following[rested] = inputs.get(CLEAR, TRUE).equals(1) | rested & ~told
        return rested

    def keeps_timing(self, earlier: Substitution, wired: Substitution) -> Term:
        """Say that an access is held for both its cycles, where that matters.

        `wired` gives a term as the machine has it of which `earlier` looks a cycle back.
        """
        port, stores = self.port, wired(some(self.stores.values()))
        steady = every(
            earlier(each).equals(each) for each in map(wired, (port.address, port.write))
        )
        if not port.is_fed:
            return self.answering.implies(steady | wired(port.strobe).equals(0))
        is_whole = wired(port.strobe).equals(0b1111)
        return stores.implies(is_whole | steady & ~earlier(stores) | self.clearing)

    def register_claims(self) -> Iterator[Claim]:
        """STATUS, IRQ and CYCLES change as the map says, so no secret can show in them."""
        port, later = self.port, self.later
        accepted = self._wipe | self._cancel | self.ordinary
        unknown = self.ordinary & ~self._start
        completes = self._cancel | unknown | self.finishes | self.wiped
        sets_irq = self._writes & self._at[Register.IRQ]
        mapped = self._at_slot | some(self._at.values())
        refuses = self._locked & self._writes & mapped & ~self._urgent & ~sets_irq
        result = port.result
        for condition, code in (
            (self.finishes, later(port.result)),
            (accepted, const(Result.OK, 8)),
            (unknown, const(Result.BAD_COMMAND, 8)),
            (self._cancel | port.zeroize, const(Result.ABORTED, 8)),
        ):
            result = mux(condition, code, result)
        status = concat(
            self.following[self.running] | self.following[self.wiping],
            completes | port.done & ~accepted,
            ~accepted & (port.refused | refuses),
            const(0, 5),
            result,
        )
        enabled, pending = port.interrupt[0], port.interrupt[1]
        interrupt = concat(
            mux(sets_irq & port.strobe[0], port.wdata[0], enabled),
            completes | pending & ~(sets_irq & self._data[1]),
        )
        # The counter's own width is enough: each run checks that it ends at its true count.
        top = port.cycles.args[-1] if port.cycles.op == "concat" else FALSE
        cycles = port.cycles[: WORD_BITS - top.width] if top.value == 0 else port.cycles
        restarts = accepted & ~(self._cancel & self._busy)
        cycles = mux(restarts, const(0, cycles.width), cycles + self._busy.resized(cycles.width))
        for name, now, then in (
            ("STATUS", port.status, status),
            ("IRQ", port.interrupt, interrupt),
            ("CYCLES", port.cycles, cycles),
        ):
            wanted = mux(port.reset, const(0, WORD_BITS), then.resized(WORD_BITS))
            yield f"{name} changes against the register map", later(now).equals(wanted)
        outputs = port.core.outputs
        yield "irq does not follow IRQ", outputs["irq"].equals(enabled & pending)
        yield "an error is wrongly given", outputs["host_error"].equals(self.answering & ~mapped)

    def read_claims(self, steady: Term) -> Iterator[Claim]:
        """A read gives a register, an output of a success, or else 0."""
        port = self.port
        identity = const(self._manifest.id, WORD_BITS)
        answers = [
            (self._at[Register.ID], identity),
            (self._at[Register.STATUS], port.status),
            (self._at[Register.IRQ], port.interrupt),
            (self._at[Register.CYCLES], port.cycles),
        ]
        succeeded = port.done & port.result.equals(Result.OK) & ~self._locked
        for name, words in self._at_word.items():
            readable = succeeded & self._is_output[name] & ~self.written[name]
            number = port.places[name].stored.resized(len(words) * WORD_BITS)
            answers += [
                (at & readable, number[WORD_BITS * i :][:WORD_BITS]) for i, at in enumerate(words)
            ]
        wanted = const(0, WORD_BITS)
        for condition, word in answers:
            wanted = mux(self._reads & condition, word, wanted)
        right = port.core.outputs["host_rdata"].equals(wanted)
        yield "a read gives what it should not", (steady | ~self.answering).implies(right)

    def is_empty(self, name: str) -> Term:
        """Say that a slot which should start empty counts as 0, or has been written."""
        place = self.port.places[name]
        if place.guards is not None:  # an operation works in the slots themselves
            return self.written[name] | self.clearing | self._busy | place.guards.equals(0)
        is_right = self.written[name] | self.clearing | place.whole.equals(0)
        return is_right if place.starts_empty else TRUE

    def writing(self, name: str) -> tuple[Term, Term]:
        """Return when the host writes to a slot, and what must then be true."""
        whole, written = self.port.places[name].operand, self.written[name]
        stored = self.port.places[name].stored.width
        zero = const(0, WORD_BITS)
        masks = concat(*(mux(at, self._mask, zero) for at in self._at_word[name]))[:stored]
        data = concat(*[self.port.wdata] * len(self._at_word[name]))[:stored]
        old = mux(written, whole, const(0, whole.width))
        merged = old & ~masks.resized(whole.width) | (data & masks).resized(whole.width)
        # A write that began as a stage aborted its command is forgotten with the other operands.
        is_lost = self.stop | self.clearing if self.port.is_fed else self.stop
        return self.stores[name] & ~is_lost, self.later(whole).equals(merged)

    def is_kept(self, name: str) -> Term:
        """Say that nothing else changes an idle core's operand or output."""
        place, is_operand = self.port.places[name], self.written[name] & ~self.clearing
        rests = ~self.stores[name] & ~self._busy & ~self.stop
        operand, output = (self.later(each).equals(each) for each in (place.operand, place.whole))
        return rests.implies(is_operand.implies(operand) & self._is_output[name].implies(output))

    def stimulus(self, random: Random) -> dict[Term, int]:
        """Return inputs that are likely to do something. They only speed the search."""
        port, slot = self.port, random.choice(list(self._manifest.slots.values()))
        word = slot.offset + 4 * random.randrange(slot.words)
        address = random.choice(
            [Register.COMMAND, Register.COMMAND, Register.IRQ, word, word, word]
        )
        values = {port.address: int(address), port.write: 1, port.request: random.random() < 0.3}
        values |= {port.reset: random.random() < 0.05, port.zeroize: random.random() < 0.05}
        if address == Register.COMMAND:
            codes = [each.code for each in self._manifest.operations.values()]
            values[port.wdata] = random.choice([*codes, Command.ABORT, Command.ZEROIZE, 0])
            values[port.strobe] = 0b1111
        return {each: int(value) for each, value in values.items() if each.op == "symbol"}
