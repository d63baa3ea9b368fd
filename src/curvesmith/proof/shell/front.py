"""The stages that a defended core has between its bus and its host port.

The rest of the proof sees the core without them, and takes them to send the host port anything that
keeps its timing. `join` puts them back, for the claims that are about the whole.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from curvesmith.folder.hints import FrontHint
from curvesmith.folder.manifest import Manifest
from curvesmith.proof.circuit.netlist import Machine
from curvesmith.proof.circuit.terms import Substitution, Term, symbols_in
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.shell.port import access_ports, check_ports, own_pins

_ACCESS = ("request", "write", "address", "wdata", "strobe")
_ADAPTER_DIFFERED = "bus_differed"  # from the twin of an adapter that has state


@dataclass(frozen=True)
class Front:
    outer: Machine  # the core, with its units, its stages and its twins cut out
    stages: dict[str, Machine]

    def join(self, inner: Machine) -> tuple[Machine, Substitution]:
        """Return `inner` with the stages, and what its terms become there."""
        pending: dict[Term, Term] = {}
        for name, stage in self.stages.items():
            instance = self.outer.instances[name]
            if instance.inputs.keys() != stage.inputs.keys() or not instance.is_clocked:
                raise UnprovedError(f"an input of {name} is not connected")
            pending |= {stage.inputs[port]: term for port, term in instance.inputs.items()}
            pending |= {term: stage.outputs[port] for port, term in instance.outputs.items()}
        wired: dict[Term, Term] = {}
        while pending:
            ready = [end for end, term in pending.items() if not pending.keys() & symbols_in(term)]
            if not ready:
                raise UnprovedError("the stages before the host port have a combinational loop")
            known = Substitution(wired)
            wired |= {end: known(pending.pop(end)) for end in ready}

        joined, parts = Substitution(wired), [inner, *self.stages.values()]
        known_now = {*wired, *self.outer.inputs.values()}
        whole = replace(
            self.outer,
            outputs={name: joined(term) for name, term in self.outer.outputs.items()},
            following={r: joined(term) for part in parts for r, term in part.following.items()},
            memories={memory for part in parts for memory in part.memories},
            undefined=[term for part in parts for term in part.unknowns if term not in known_now],
            instances={},
        )
        return whole, joined


def check_outer_ports(outer: Machine, manifest: Manifest) -> None:
    (inputs, outputs), (own_inputs, own_outputs) = access_ports("bus", manifest), own_pins(manifest)
    if manifest.security.faults and _ADAPTER_DIFFERED in outer.inputs:
        inputs |= {_ADAPTER_DIFFERED: 1}
    check_ports(outer, inputs | own_inputs, outputs | own_outputs)


def behind_front(outer: Machine, hint: FrontHint, units: set[str]) -> Machine:
    """Return the core as its host port shows it. All that the stages and twins give is unknown."""
    names = {f"host_{name}": f"host_{name}" for name in _ACCESS} | {"rst": "rst"}
    names |= {"zeroize": hint.zeroize} if hint.zeroize else {}
    answers = ("irq", "host_rdata", "host_error")
    if missing := {*names.values(), *answers} - outer.wires.keys():
        raise UnprovedError(f"the core has no wire {min(missing)}")
    inputs = {port: outer.wires[wire] for port, wire in names.items()}
    free = [*outer.inputs.values(), *outer.unknowns]
    if len(set(inputs.values()) & set(free)) != len(inputs):
        raise UnprovedError("the host port is not wired straight to the stages before it")
    kept = {name: each for name, each in outer.instances.items() if name in units}
    taken = {*inputs.values(), *(term for each in kept.values() for term in each.outputs.values())}
    return replace(
        outer,
        inputs=inputs,
        outputs={name: outer.wires[name] for name in answers},
        undefined=[term for term in free if term not in taken],
        instances=kept,
    )
