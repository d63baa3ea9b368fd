"""What a proof is about: a folder's Verilog as state machines, and the design that it claims."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import ValidationError

from curvesmith.algebra import BinaryField, Field, PrimeField
from curvesmith.design.resolved import Design
from curvesmith.design.sharing import SharedDesign
from curvesmith.folder.hints import HINTS_FILE, Hints
from curvesmith.folder.manifest import Manifest
from curvesmith.proof.circuit.netlist import Instance, Json, Machine, elaborate, read_machine
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.shell.front import Front, behind_front, check_outer_ports
from curvesmith.support.errors import InputError

_FIELD = "field"  # the hints' name for the curve's own


@dataclass(frozen=True)
class Subject:
    design: Design
    manifest: Manifest
    hints: Hints
    top: Machine  # with the core cut out
    socket: Instance  # the core, in `top`
    core: Machine  # with the units that have hints cut out
    units: dict[str, Machine]
    front: Front | None  # of a defended core. `core` is then what lies behind it

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The moduli come from the design, and a hint can only name one."""
        if isinstance(self.design, SharedDesign):
            built_in = (member.moduli for member in self.design.members if member.design)
            return {each.domain: field for moduli in built_in for field, each in moduli.items()}
        operations = self.design.operations.values()
        others = {name: field for each in operations for name, field in each.moduli().items()}
        return {**others, _FIELD: self.design.curve.field}

    @cached_property
    def operand_ports(self) -> dict[str, set[str]]:
        return {
            unit: {operand.port for each in instructions for operand in each.operands.values()}
            for unit, instructions in self.hints.units.items()
        }


def read_sources(folder: Path, manifest: Manifest) -> dict[str, bytes]:
    try:
        return {name: (folder / name).read_bytes() for name in manifest.sources}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}. Build the core again.") from error


def read_subject(folder: Path, manifest: Manifest, design: Design) -> Subject:
    _check_scope(manifest, design)
    hints = _read_hints(folder)
    if not (manifest.top.isidentifier() and manifest.core.isidentifier()):
        raise UnprovedError("the manifest's modules have no plain names")
    cut = [*hints.units, *((*hints.front.stages, *hints.front.twins) if hints.front else ())]
    kept = [f"{manifest.top}/t:{manifest.core}", *(f"{manifest.core}/c:{name}" for name in cut)]
    sources = read_sources(folder, manifest)
    shadow_checks = "c:*_mismatch" if manifest.security.faults else ""
    with TemporaryDirectory() as scratch:
        modules = elaborate(sources, manifest.top, kept, Path(scratch), shadow_checks)
    top, core = read_machine(modules, manifest.top), read_machine(modules, manifest.core)
    if [instance.module for instance in top.instances.values()] != [manifest.core]:
        raise UnprovedError(f"{manifest.top} does not have exactly one {manifest.core}")
    outer, front = core, None
    if (hints.front is None) != (not manifest.security.has_stages):
        raise UnprovedError("the hints and the manifest disagree about the core's defences")
    if hints.front:
        check_outer_ports(outer, manifest)
        front = Front(outer, _read_stages(modules, outer, hints.front.stages, manifest.top))
        core = behind_front(outer, hints.front, set(hints.units))
    if odd := core.instances.keys() ^ hints.units.keys():
        raise UnprovedError(f"the hints and the Verilog disagree about the unit {min(odd)}")
    modules_used = {instance.module for instance in core.instances.values()}
    machines = {module: read_machine(modules, module) for module in sorted(modules_used)}
    units = {name: machines[instance.module] for name, instance in core.instances.items()}
    for name, instance in (*top.instances.items(), *core.instances.items()):
        machine = machines.get(instance.module, outer)
        if instance.inputs.keys() != machine.inputs.keys():
            raise UnprovedError(f"an input of {name} is not connected")
        if machine.following and not instance.is_clocked:
            raise UnprovedError(f"{name} has no clock")
        if machine is not outer and machine.instances:
            raise UnprovedError(f"{name} holds a module with no Verilog")
    (socket,) = top.instances.values()
    return Subject(design, _as_fed(manifest), hints, top, socket, core, units, front)


def _read_stages(
    modules: Json, outer: Machine, names: tuple[str, ...], top: str
) -> dict[str, Machine]:
    if missing := set(names) - outer.instances.keys():
        raise UnprovedError(f"the hints and the Verilog disagree about the stage {min(missing)}")
    # A machine's symbols have its module's name, and no two machines may share them.
    used = {outer.instances[name].module for name in names}
    if len(used) < len(names) or not all(f"{top}_" in module for module in used):
        raise UnprovedError(f"each stage needs a module of its own, whose name begins {top}_")
    stages = {name: read_machine(modules, outer.instances[name].module) for name in names}
    if any(stage.instances for stage in stages.values()):
        raise UnprovedError("a stage holds a module with no Verilog")
    return stages


def _as_fed(manifest: Manifest) -> Manifest:
    """To the host port, random bits from the entropy port are operands like any others."""
    operations = {
        name: record.model_copy(update={"random": record.random + record.drawn})
        for name, record in manifest.operations.items()
    }
    return manifest.model_copy(update={"operations": operations})


def _check_scope(manifest: Manifest, design: Design) -> None:
    """Refuse, with the reason, what the methods here do not reach."""
    for applies, feature in (
        (not manifest.has_registers, "runs firmware on a host"),
        (bool(manifest.constants), "loads its constants at run time"),
        (not manifest.sealed, "shares its storage with the host"),
        (not isinstance(design.curve.field, BinaryField | PrimeField), "has an extension field"),
    ):
        if applies:
            raise UnprovedError(f"the core {feature}, for which the prover has no method")
    if manifest.operations.keys() != design.operations.keys():
        raise UnprovedError("the manifest's operations are not the design's")
    for name, operation in design.operations.items():
        record, declared = manifest.operations[name], operation.inputs() | operation.outputs()
        if set(record.operands) - set(record.random) != operation.inputs().keys():
            raise UnprovedError(f"the manifest's operands of {name} are not the design's")
        for slot in (*declared, *record.outputs, *record.random):
            found, wanted = manifest.slots.get(slot), design.operands.get(slot)
            if found is None or (wanted is not None and (found.type, found.bits) != wanted):
                raise UnprovedError(f"the manifest's slot {slot} is not the design's")


def _read_hints(folder: Path) -> Hints:
    try:
        return Hints.model_validate_json((folder / HINTS_FILE).read_bytes())
    except FileNotFoundError as error:
        raise UnprovedError(
            f"the folder has no {HINTS_FILE}. The prover has a method only for cores with "
            'issue = "static", and an older folder must be built again'
        ) from error
    except (OSError, ValidationError) as error:
        raise UnprovedError(f"{HINTS_FILE} cannot be read: {error}") from error
