"""Joins the shell's proof to the program's, by induction over time.

The shell's invariant gives the states in which a command can begin, if commands end in certain
states. Running each command from the first gives the second. Both are repeated until neither
grows, and only the last round counts.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from curvesmith.folder.hints import Hints
from curvesmith.proof.circuit.simulator import State, constants_of
from curvesmith.proof.circuit.terms import Term, parts_of, scratch, source_of
from curvesmith.proof.obligations import PROVED, Ledger, UnprovedError
from curvesmith.proof.program.operation import OperationProof
from curvesmith.proof.program.zeroize import check_cleared, run_zeroize
from curvesmith.proof.shell.host import Host
from curvesmith.proof.shell.port import HostPort
from curvesmith.proof.shell.rules import WIPE_BEGINS, beginning
from curvesmith.proof.subject import Subject
from curvesmith.proof.units.timing import Timing, Use

_ZEROIZE = "shell: zeroize"
_ANYTHING: State = {}  # how a command ends that could not be run


class Commands:
    """After `prove`, `host` has the true invariant and `timings` what the units are asked."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        port = HostPort(subject.core, subject.manifest, subject.hints.word_guards)
        self.host = Host(port, subject.operand_ports)
        self.timings = {
            name: Timing(machine, subject.core.instances[name].inputs, subject.operand_ports[name])
            for name, machine in subject.units.items()
        }
        self.all_proved = False
        self._endings: dict[str, State] = {}

    def prove(self, ledger: Ledger) -> None:
        claim = "Zeroize leaves every register and memory word constant, in a fixed time"
        commands: dict[str, tuple[int, str, Callable[[str, State | None], None]]]
        commands = {_ZEROIZE: (WIPE_BEGINS, claim, self._prove_zeroize)}
        for name, record in self._subject.manifest.operations.items():
            claim = "It computes its formula's outputs and result code, in one number of cycles"
            commands[f"program: {name}"] = (
                beginning(record),
                claim,
                partial(self._prove_operation, name),
            )
        tried: dict[str, object] = {}
        rounds = {name: Ledger() for name in commands}
        is_settled = False
        while not is_settled:
            is_settled = True
            for name, (mode, claim, method) in commands.items():
                start = self.host.state_in(mode)
                if name in tried and tried[name] == _shape(start):
                    continue
                tried[name], self._endings[name], is_settled = _shape(start), _ANYTHING, False
                with scratch():
                    rounds[name].attempt(name, claim, partial(method, name, start))
            operations = [state for name, state in self._endings.items() if name != _ZEROIZE]
            self.host.allow_endings(operations, [self._endings[_ZEROIZE]])
        for each in rounds.values():
            ledger.record(each.obligations[-1], sum(o.seconds for o in each.obligations))
        self.all_proved = all(each.obligations[-1].status == PROVED for each in rounds.values())

    def prove_of_host(self, method: Callable[[Host], None]) -> None:
        """A command that was not run may end in any state, so a failure then shows no fault."""
        try:
            method(self.host)
        except UnprovedError as failure:
            for name, ending in self._endings.items():
                if ending is _ANYTHING:
                    reason = f"it rests on {name}. From an unknown state, {failure}"
                    raise UnprovedError(reason) from failure
            raise

    def _prove_zeroize(self, title: str, start: State | None) -> None:
        if start is None:
            raise UnprovedError("the core can never begin it")
        run = run_zeroize(self._subject, self.host.port, start)
        self._endings[title] = constants_of(run.end)
        check_cleared(self._subject, self.host.port, run)

    def _prove_operation(self, name: str, title: str, start: State | None) -> None:
        if start is None:
            raise UnprovedError("the core can never begin it")
        if self._subject.hints.word_guards is not None:
            raise UnprovedError("the prover has no method for a word-serial unit or its programs")
        if self._subject.manifest.security.masking:
            raise UnprovedError("the prover has no method for a masked program")
        proof = OperationProof(self._subject, self.host, name, start)
        run = proof.run()
        self._endings[title] = constants_of(run.end)
        uses = proof.compare(run)
        uses += _at_hinted_latency(uses, self._subject.hints)
        for unit, timing in self.timings.items():
            timing.note(run, unit, [use for use in uses if use.unit == unit], name)


def _at_hinted_latency(uses: list[Use], hints: Hints) -> list[Use]:
    """Return each instruction's promptest use, read when its hint says, to check that too."""
    prompt: dict[tuple[str, int], Use] = {}
    for use in sorted(uses, key=lambda use: use.start - use.read):
        latency = hints.units[use.unit][use.instruction].latency
        prompt[use.unit, use.instruction] = use._replace(read=use.start + latency)
    return list(prompt.values())


def _shape(state: State | None) -> object:
    """Return a value that is equal for states which are built alike."""

    def shape(part: Term) -> object:
        source, low = source_of(part)
        return part.width, low, source.op, source.detail

    return state and [[shape(part) for _, part in parts_of(value)] for value in state.values()]
