"""Proves the core against `rules`, and hands operations over to the program's proof.

The two proofs lean on each other, by induction over time. This one shows in what states a command
can begin, and that traffic cannot disturb it. The other runs the command from those states, and
shows in what states it ends. This one then goes on from those.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from curvesmith.proof.circuit.induction import Induction
from curvesmith.proof.circuit.simulator import State
from curvesmith.proof.circuit.terms import (
    TRUE,
    Substitution,
    Term,
    const,
    every,
    in_order,
    parts_of,
    some,
)
from curvesmith.proof.shell.port import HostPort
from curvesmith.proof.shell.rules import Claim, Rules


class Host:
    """It takes the host to keep the port's timing, which `buses` and `keys` prove."""

    def __init__(self, port: HostPort, operand_ports: dict[str, set[str]]) -> None:
        self.port = port
        self.rules = rules = Rules(port, operand_ports)
        self.modelled = replace(port.core, following=port.core.following | rules.following)
        self._induction = Induction(
            self.modelled,
            reset=port.reset,
            mode=rules.mode,
            landmarks=[register for register in rules.following if register.width == 1],
            stimulus=rules.stimulus,
        )
        earlier = self._induction.earlier
        self._steady = every(earlier(each).equals(each) for each in (port.address, port.write))
        self._keeps_timing = rules.keeps_timing(earlier, Substitution({}))
        self.allow_endings([], [])

    def allow_endings(self, of_operations: list[State], of_zeroize: list[State]) -> None:
        """Find the invariant, given that commands which end by themselves end in these states."""
        rules, self.endings = self.rules, TRUE
        for ends, states in ((rules.finishes, of_operations), (rules.wiped, of_zeroize)):
            self.endings &= ends.implies(rules.later(some(map(self._is_in, states))))
        self._induction.close(self.endings & rules.takes_turns)

    def state_in(self, mode: int) -> State | None:
        return self._induction.state_in(mode)

    def _is_in(self, state: State) -> Term:
        return every(
            register[low : low + part.width].equals(part.value)
            for register, value in state.items()
            for low, part in parts_of(value)
            if part.value is not None and register not in self.port.host_side
        )

    def _require(self, claims: Iterable[Claim], *given: Term) -> None:
        for reason, claim in claims:
            self._induction.require(claim, reason, [self._keeps_timing, *given])

    def prove_registers(self) -> None:
        self._require(self.rules.register_claims())

    def prove_reads(self) -> None:
        self._require(self.rules.read_claims(self._steady))

    def prove_slots(self) -> None:
        for name in self.port.places:
            is_empty = self.rules.is_empty(name)
            was_empty = self._induction.earlier(is_empty | self.port.reset)
            self._require([(f"{name} is not 0 until it is written", is_empty)], was_empty)
            self._require([(f"{name} changes by itself", self.rules.is_kept(name))], is_empty)
            writes, is_stored = self.rules.writing(name)
            given = [self._keeps_timing, is_empty, writes]
            self._induction.require_of_one_word(is_stored, f"a write to {name} goes wrong", given)

    def prove_isolation(self) -> None:
        """While it is busy, the core steps as it would with a quiet bus, unless it is stopped."""
        port, rules = self.port, self.rules
        quiet = Substitution(port.quiet | {each: const(0, each.width) for each in port.host_side})
        steps = [term for each, term in port.core.following.items() if each not in port.host_side]
        steps += [term for each in port.core.instances.values() for term in each.inputs.values()]
        undisturbed = (rules.running | rules.wiping) & ~rules.stop
        # Once the few strobes that let traffic in are known to be low, little is left to compare.
        guesses = {t: quiet(t) for t in in_order(steps) if t.args and t.width == 1}
        guesses = {t: value for t, value in guesses.items() if value.value is not None}
        known = self._induction.true_among(guesses | {port.busy: TRUE}, [undisturbed])
        settled = Substitution(known)
        pairs = ((settled(term), settled(quiet(term))) for term in steps)
        alike = every(found.equals(wanted) for found, wanted in pairs if found is not wanted)
        self._require([("traffic can disturb a command", alike)], undisturbed)
