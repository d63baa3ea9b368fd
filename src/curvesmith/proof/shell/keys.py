"""That no traffic reads a key slot, on the whole core with its stages.

Take two cores that get the same traffic and hold different keys. They agree on what is public: the
host's registers, and the stages' own but for their memories. Everything else may differ, the data
RAM and the units included. If they then agree on their pins and on the next public state, they do
so for ever. Three things are taken to be equal, and so are all that the host can learn:

- what `rules` lets a read give, which is an output of a success;
- the time at which an operation ends, and its result code;
- the two bits by which the twins report a fault.

Whether the first two give a key away is a question about the formulas, and not about the bus.
Of a new key, on its way to the store, this shows only that no pin has it straight from another pin
or from a register of a word's width.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from curvesmith.folder.manifest import WORD_BITS, KeyCommand
from curvesmith.proof.circuit.induction import Induction
from curvesmith.proof.circuit.terms import (
    Substitution,
    Term,
    concat,
    every,
    some,
    symbol,
    symbols_in,
)
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.shell.front import Front
from curvesmith.proof.shell.host import Host

_SECRET_PINS = ("entropy_data", "key_data")
_TWINS_REPORTS = ("differed", "rdata_differs")


def _another(terms: Iterable[Term], name: str = "another") -> dict[Term, Term]:
    return {term: symbol((name, term.detail), term.width) for term in terms}


def _cone(host: Host, *registers: Term) -> set[Term]:
    """Return these registers, and all that can ever change them."""
    following, found = host.modelled.following, set(registers)
    while more := set(symbols_in(*(following[r] for r in found if r in following))) - found:
        found |= more
    return found


class WholeCore:
    def __init__(self, front: Front, host: Host) -> None:
        self._front, self._port, self._rules = front, host.port, host.rules
        port, rules = self._port, self._rules
        self._whole, self._joined = whole, joined = front.join(host.modelled)
        self._bus = {name.removeprefix("bus_"): pin for name, pin in whole.inputs.items()}
        self._own = [
            register
            for stage in front.stages.values()
            for register in stage.following
            if register not in stage.memories
        ]
        public = {*self._own, *port.shown, *port.host_side, *rules.following}
        public -= {flag for flags in rules.too_wide.values() for flag in flags}
        self._secret = _another(e for e in (*whole.following, *whole.undefined) if e not in public)
        self._other = Substitution(self._secret)

        # The bus's access is in its second cycle; a stage has filled a slot; and with a key's word.
        self._answering, self._fed, self._holds_key = (
            symbol(("model", "bus", name), 1) for name in ("answering", "fed", "holds_key")
        )
        stores = joined(some(rules.stores.values()))
        takes_key = stores & ~self._agree(joined(port.wdata))
        model = {
            self._answering: self._bus["request"] & ~port.reset,
            self._fed: ~rules.clearing & (self._fed | stores & ~self._answering),
            self._holds_key: ~rules.clearing & (self._holds_key | takes_key),
        }
        control = _cone(host, rules.mode, rules.clearing)
        flags = (each for each in rules.following if each in control and each.width == 1)
        witnesses = set(self._secret.values()).intersection(symbols_in(takes_key))
        self._induction = Induction(
            replace(
                whole,
                following=whole.following | model,
                undefined=[*whole.undefined, *sorted(witnesses, key=repr)],
            ),
            reset=port.reset,
            mode=concat(rules.phase, rules.answering, self._fed, self._holds_key),
            landmarks=[self._answering, *flags],
            stimulus=self._stimulus,
            ignored=host.modelled.following.keys() - control,
        )
        self._induction.close(joined(host.endings) & ~(self._bus["request"] & self._answering))
        bus_is_held = self._held(self._bus["address"], self._bus["write"])
        self._bus_is_steady = self._answering.implies(bus_is_held)
        self._port_is_steady = rules.answering.implies(
            self._held(joined(port.address), joined(port.write))
        )

    def _agree(self, *terms: Term) -> Term:
        return every(term.equals(self._other(term)) for term in terms)

    def _held(self, *terms: Term) -> Term:
        return every(self._induction.earlier(term).equals(term) for term in terms)

    def _require(self, claim: Term, reason: str, *given: Term) -> None:
        """`buses` proves that the adapter keeps this timing."""
        keeps_timing = self._bus_is_steady | self._bus["strobe"].equals(0)
        self._induction.require(claim, reason, [keeps_timing, *given])

    def prove_timing(self) -> None:
        claim = self._rules.keeps_timing(self._induction.earlier, self._joined)
        claim &= self._joined(self._rules.takes_turns)
        self._require(claim, "an access changes on its way to the host port")

    def prove_keys(self) -> None:
        port, rules, joined, whole = self._port, self._rules, self._joined, self._whole
        manifest, stages = port.manifest, self._front.stages
        stored = sum(memory.width for stage in stages.values() for memory in stage.memories)
        if stored < manifest.security.key_slots * manifest.scalar_bits:
            raise UnprovedError("the stages have no memory that could hold the keys")
        ports = (
            each for name in stages for each in self._front.outer.instances[name].inputs.items()
        )
        reports = [t for name, t in ports if name in _TWINS_REPORTS and manifest.security.faults]
        if sum(report.width for report in reports) > len(_TWINS_REPORTS):
            raise UnprovedError("the twins report more than that they differ")
        scalars = (place.whole for place in port.places.values() if place.starts_empty)
        alike = [
            self._other(self._induction.invariant()) & self._agree(*map(joined, reports)),
            self._port_is_steady.implies(self._agree(joined(port.core.outputs["host_rdata"]))),
            # By `Host.prove_slots`, an idle core's scalars are 0 but for what has been written.
            self._holds_key | rules.clearing | rules.running | self._agree(*scalars),
        ]
        shown = self._agree(*(term for name, term in whole.outputs.items() if name != "bus_rdata"))
        shown &= self._bus_is_steady.implies(self._agree(whole.outputs["bus_rdata"]))
        self._require(shown, "a key shows on a pin", *alike)
        steps = self._agree(*(whole.following[register] for register in self._own))
        self._require(steps, "a key reaches a register before the host port", *alike)

        outputs = {slot for each in manifest.operations.values() for slot in each.outputs}
        may_show = rules.writes_register | some(rules.stores[slot] for slot in sorted(outputs))
        access = (term for term in port.core.inputs.values() if term is not port.wdata)
        written = joined(may_show).implies(self._agree(joined(port.wdata)))
        self._require(self._agree(*map(joined, access)) & written, "a key is misplaced", *alike)

        by_host = self._answering & joined(some(rules.stores.values()) | rules.ordinary)
        is_waiting = (self._fed | self._holds_key) & ~rules.clearing
        self._require(~(is_waiting & by_host), "the host can use a key that waits in a slot")

        # A new key comes by a pin, and may pass through a register of a word's width.
        passing = [whole.inputs[pin] for pin in _SECRET_PINS]
        passing += [register for register in self._own if register.width >= WORD_BITS]
        changed = Substitution(_another(passing, "passing"))
        hidden = every(term.equals(changed(term)) for term in whole.outputs.values())
        self._require(hidden, "a new key shows on a pin")

    def _stimulus(self, random: Random) -> dict[Term, int]:
        """Send the bus what `rules` would send the host port, or a key command."""
        likely, values = self._rules.stimulus(random), {}
        for name, term in self._port.core.inputs.items():
            if term in likely and (pin := self._bus.get(name.removeprefix("host_"))) is not None:
                values[pin] = likely[term]
        if random.random() < 0.5:
            values[self._bus["wdata"]] = random.choice(list(KeyCommand)) | random.randrange(4) << 16
        return values
