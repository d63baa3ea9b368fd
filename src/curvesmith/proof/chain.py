"""The whole proof, link by link.

1. The bus adapter turns each transfer into one access to the core.
2. The shell's invariant gives the states in which a command can begin, and each is run from those.
   An operation must compute its formula, and zeroize must leave nothing behind.
3. The shell must keep its rules in every state of the invariant. In a defended core, the stages
   before it must keep its timing, and show no key.
4. Each unit must do what the runs asked of it.
5. The formulas must agree with the group law.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextvars import copy_context
from functools import partial
from pathlib import Path

from curvesmith.design.resolved import Design
from curvesmith.folder.hints import InstructionHint
from curvesmith.folder.manifest import Manifest
from curvesmith.proof.circuit.terms import scratch
from curvesmith.proof.commands import Commands
from curvesmith.proof.formulas.operations import prove_formulas
from curvesmith.proof.obligations import Ledger, UnprovedError
from curvesmith.proof.shell.buses import prove_bus
from curvesmith.proof.shell.front import Front
from curvesmith.proof.shell.host import Host
from curvesmith.proof.shell.keys import WholeCore
from curvesmith.proof.subject import Subject, read_subject
from curvesmith.proof.units.methods import prove_unit
from curvesmith.proof.units.timing import Timing

_STACK_BYTES, _MOST_FRAMES = 512 << 20, 400_000  # a ladder's terms are as deep as it is long
_ALWAYS_ASSUMED = (
    "The tools are right: Yosys reads the Verilog as a synthesis tool does, Bitwuzla's answers are "
    "true, and so are this prover's, with the field and curve arithmetic of curvesmith.algebra.",
    "The curve's stated parameters are right: its moduli are prime or irreducible, and its order "
    "and cofactor are as stated.",
)
_PARTS = {
    "shell": "The host sees what the register map says, and no secret",
    "program": "Each operation computes its formula",
    "units": "Each unit computes what its description says",
}
_SHELL: dict[str, tuple[str, Callable[[Host], None]]] = {
    "registers": (
        "STATUS, IRQ and CYCLES change only as the register map says",
        Host.prove_registers,
    ),
    "sealing": ("Only a success's outputs read back, and never a secret", Host.prove_reads),
    "slots": ("Slots keep what was written or computed", Host.prove_slots),
    "isolation": ("Only abort, zeroize and a reset disturb a command", Host.prove_isolation),
}


def prove_folder(ledger: Ledger, folder: Path, manifest: Manifest, design: Design) -> None:
    ledger.assumptions += _ALWAYS_ASSUMED
    with scratch():
        _with_deep_stack(partial(_prove_hardware, ledger, folder, manifest, design))
    if manifest.constants or manifest.security.masking or manifest.curves:
        claim = "They agree with the group law"
        reason = "the prover has no references for a core with masks, or loaded or several curves"
        return ledger.give_up("formulas", claim, UnprovedError(reason))
    _with_deep_stack(partial(prove_formulas, ledger, design))


def _prove_hardware(ledger: Ledger, folder: Path, manifest: Manifest, design: Design) -> None:
    claim = "The Verilog is one synchronous circuit, with the units that its hints name"
    subject = ledger.attempt("netlist", claim, partial(read_subject, folder, manifest, design))
    if subject is None:
        return _skip(ledger, "netlist")
    claim = "Each transfer that keeps the protocol is one access to the core, and is answered by it"
    ledger.attempt("shell: bus", claim, partial(prove_bus, subject.top, subject.socket, manifest))
    if manifest.curves:
        return _prove_shared_units(ledger, subject)
    claim = "An invariant holds in every cycle after a reset, whatever the traffic"
    commands = ledger.attempt("shell: invariant", claim, partial(Commands, subject))
    if commands is None:
        return _skip(ledger, "shell: invariant")
    commands.prove(ledger)
    for name, (claim, method) in _SHELL.items():
        ledger.attempt(f"shell: {name}", claim, partial(commands.prove_of_host, method))
    if subject.front:
        _prove_front(ledger, subject.front, commands.host)
    for name, instructions in subject.hints.units.items():
        timing, when = commands.timings[name], "at each timing that the proved programs have"
        is_unused = not (timing.windows or commands.all_proved)
        when = "when it starts from rest: no proved program uses it" if is_unused else when
        method = partial(_prove_unit, subject, name, timing, is_unused, ledger)
        ledger.attempt(f"unit: {name}", f"It computes {_abilities(instructions)}, {when}", method)


def _prove_front(ledger: Ledger, front: Front, host: Host) -> None:
    def prove_timing() -> WholeCore:
        whole = WholeCore(front, host)
        whole.prove_timing()
        return whole

    claim = "The stages before the host port keep its timing, so the shell's rules hold behind them"
    whole = ledger.attempt("shell: stages", claim, prove_timing)
    if host.port.manifest.security.key_slots:
        claim = "No traffic on the bus reads a stored key"
        if whole is None:
            ledger.give_up("shell: keys", claim, UnprovedError("it rests on shell: stages"))
        else:
            ledger.attempt("shell: keys", claim, whole.prove_keys)
    claim = "The stages pass each access and each answer on, and no alert comes without a fault"
    ledger.give_up("defences", claim, UnprovedError("the prover has no model of the stages"))


def _prove_unit(
    subject: Subject, name: str, timing: Timing, is_unused: bool, ledger: Ledger
) -> None:
    if is_unused:
        timing.note_descriptions(subject.hints.units[name], subject.fields)
        if not timing.windows:
            raise UnprovedError("its timings are not known")
    with scratch():
        prove_unit(subject, name, timing, ledger)


def _prove_shared_units(ledger: Ledger, subject: Subject) -> None:
    """With no proved program to give their timings, the units are held to their descriptions."""

    def prove(name: str) -> None:
        instructions, moduli = subject.hints.units[name], subject.hints.moduli
        wired = subject.core.instances[name].inputs
        timing = Timing(subject.units[name], wired, subject.operand_ports[name])
        if not any(each.domain for each in instructions):
            timing.note_descriptions(instructions, subject.fields)
        for number, each in enumerate(instructions):
            if each.domain in subject.fields:
                if each.domain not in moduli:
                    raise UnprovedError(f"the hints do not say how it is set to {each.domain}")
                timing.note_under_modulus(number, each, subject.fields, moduli[each.domain])
        if not timing.windows:
            raise UnprovedError("its timings are not known")
        with scratch():
            prove_unit(subject, name, timing, ledger)

    reason = UnprovedError("the prover has no method for slots and programs that curves share")
    for name in ("shell", "program"):
        ledger.give_up(name, _PARTS[name], reason)
    for name, instructions in subject.hints.units.items():
        used = {each.domain for each in instructions}
        domains = ", ".join(domain for domain in subject.fields if domain in used)
        claim = f"It computes {_abilities(instructions)}" + (domains and f", once set to {domains}")
        ledger.attempt(f"unit: {name}", claim, partial(prove, name))
    if any(record.name is None for record in subject.manifest.curves):
        reason = UnprovedError("the prover has no method for an unknown modulus")
        ledger.give_up("loaded curves", "The units are right for any modulus", reason)


def _abilities(instructions: Iterable[InstructionHint]) -> str:
    return ", ".join(dict.fromkeys(each.computes for each in instructions))


def _skip(ledger: Ledger, needed: str) -> None:
    for name, claim in _PARTS.items():
        ledger.give_up(name, claim, UnprovedError(f"it rests on {needed}"))


def _with_deep_stack(work: Callable[[], None]) -> None:
    """Only a new thread can be given a larger stack."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            outcome.set_result(context.run(work))
        except BaseException as error:
            outcome.set_exception(error)

    context = copy_context()
    stack, frames = threading.stack_size(_STACK_BYTES), sys.getrecursionlimit()
    sys.setrecursionlimit(_MOST_FRAMES)
    try:
        threading.Thread(target=run, daemon=True).start()
        outcome.result()
    finally:
        threading.stack_size(stack)
        sys.setrecursionlimit(frames)
