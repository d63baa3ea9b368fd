"""Which operations a design has, and what they need of its datapath."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from curvesmith import catalog
from curvesmith.algebra import Curve, PrimeField
from curvesmith.compiler.graph import INTEGER, MAIN
from curvesmith.folder.manifest import DEFAULT_OPERATION, SCALAR, Command, Operand
from curvesmith.formulas.method import Method, operation_classes
from curvesmith.formulas.multiplication import Multiply, Undeclared
from curvesmith.formulas.operation import Operation
from curvesmith.support.errors import InputError
from curvesmith.support.plugins import MISSING_HINT
from curvesmith.support.registry import choose

Operations = Mapping[str, Operation[Any]]

# The Verilog has `slot_<name>` for each held slot, and for these.
SHELL_SIGNALS = frozenset({"selected", "lane", "write", "fresh", "rdata", "value", "word", "host"})
_NAME = re.compile(r"[a-z][a-z0-9_]{0,30}")


def choose_operations(
    method: Method, curve: Curve, names: Iterable[str], *, masks: bool = False
) -> Operations:
    """Return the method's own operations, and then those named, in the order of their codes."""
    chosen: dict[str, Operation[Any]] = {}
    for name, given in method.operations().items():
        if isinstance(given, type):
            chosen[name] = given(method, curve)
        elif name == DEFAULT_OPERATION:
            chosen[name] = Multiply(method, curve, given, subgroup_only=masks)
        else:
            chosen[name] = Undeclared(method, curve, name, given)
    if next(iter(chosen), None) != DEFAULT_OPERATION:
        raise InputError(f"algorithm.method: its first operation must be {DEFAULT_OPERATION}.")
    for name in names:
        if name not in chosen:
            chosen[name] = _named(name, curve)(method, curve)
    for name, operation in chosen.items():
        _check_name(name, "an operation", (command.name.lower() for command in Command))
        try:
            operation.check()
        except InputError as error:
            raise InputError(f"operations: {name}: {error}") from error
    return chosen


def _named(name: str, curve: Curve) -> type[Operation[Any]]:
    named = [each for each in operation_classes() if each.name == name]
    serving = sorted({each.name for each in operation_classes() if each.serves(curve)})
    if not named:
        hint = catalog.suggest(name, serving)
        raise InputError(f"operations: {name!r} is unknown. {hint} {MISSING_HINT}")
    if fitting := [each for each in named if each.serves(curve)]:
        return choose(fitting, f"operations: {name}")
    raise InputError(
        f"operations: {name} is not for {curve.field.kind} {curve.form} curves, such as "
        f"{curve.name}. Operations for it: {', '.join(serving)}."
    )


def operand_types(operations: Operations) -> dict[str, Operand]:
    """Return the type of each slot that some operation takes or gives."""
    types: dict[str, Operand] = {}
    for name, operation in operations.items():
        for slot, operand in (*operation.inputs().items(), *operation.outputs().items()):
            _check_name(slot, "a slot", SHELL_SIGNALS)
            if types.setdefault(slot, operation.scalar if slot == SCALAR else operand) != operand:
                raise InputError(
                    f"operations: {name} has the slot {slot} as {_describe(operand)}, but the core "
                    f"has it as {_describe(types[slot])}. Give the slot another name."
                )
    return types


def other_moduli(operations: Operations, curve: Curve) -> dict[str, PrimeField]:
    """Return the moduli beside the curve's field, each under the first name that it has."""
    names: dict[PrimeField, str] = {}
    for operation in operations.values():
        for name, field in operation.moduli().items():
            _check_name(name, "a modulus", (MAIN, INTEGER))
            if field != curve.field and field not in names:
                if name in names.values():
                    raise InputError(f"operations: two moduli are called {name}. Rename one.")
                names[field] = name
    return {name: field for field, name in names.items()}


def _describe(operand: Operand) -> str:
    return f"{operand.type} of {operand.bits} bits"


def _check_name(name: str, what: str, taken: Iterable[str]) -> None:
    if not _NAME.fullmatch(name) or name in taken:
        raise InputError(
            f"operations: {name[:40]!r} cannot be the name of {what} in Verilog and C. Use "
            "another, of lower-case letters, digits and _."
        )
