"""That zeroize leaves nothing behind: in the storage, in the shell or in any unit."""

from __future__ import annotations

from curvesmith.proof.circuit.simulator import Simulator, State
from curvesmith.proof.circuit.terms import Term, symbol
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.program.run import Run, run_command
from curvesmith.proof.shell.port import HostPort
from curvesmith.proof.subject import Subject

_MOST_CYCLES = 1 << 13


def run_zeroize(subject: Subject, port: HostPort, start: State) -> Run:
    return run_command(port, start, _MOST_CYCLES, subject.hints.program_counter)


def check_cleared(subject: Subject, port: HostPort, run: Run) -> None:
    """The run began with every datum unknown, so a constant at its end holds none of them."""
    public = port.host_side | port.shown  # STATUS says whether the pin asked for this
    _require_constant("", {r: value for r, value in run.end.items() if r not in public})
    for name, machine in subject.units.items():
        simulator = Simulator(machine)
        for cycle in range(run.cycles):
            simulator.drive({e: symbol((e.detail, cycle), e.width) for e in machine.undefined})
            simulator.drive(
                {machine.inputs[p]: terms[cycle] for p, terms in run.ports[name].items()}
            )
            simulator.tick()
        _require_constant(f"{name}.", simulator.state())


def _require_constant(prefix: str, state: dict[Term, Term]) -> None:
    for register, value in state.items():
        if value.value is None:
            raise UnprovedError(f"{prefix}{register.detail[1]} may keep something of what it held")
