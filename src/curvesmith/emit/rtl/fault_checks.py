"""Gives every part of a module that holds state a check, by which any flipped bit shows.

The library's units get shadow registers, and a RAM gets parity. Every other part gets a twin with
the same inputs: a flip in either shows at their outputs, or else changes nothing. No check knows of
any formula. The parts are found by reading the finished module back, so none can be forgotten.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from pyslang import ast, syntax

from curvesmith.buses import BUSES
from curvesmith.emit.rtl.shadows import PREFIX, UPSET, shadowed_modules
from curvesmith.emit.rtl.verilog import (
    Section,
    any_of,
    concatenate,
    instance,
    wire,
    with_library,
)
from curvesmith.support.verilog_syntax import text_of

DIFFERED, RDATA_DIFFERS = "differed", "rdata_differs"  # the wires that the section drives
TWIN_PATTERNS = ("*_twin", "*_check", "*_parity")  # the names of its instances that hold state
_HOST_ANSWERS = ("host_rdata", "rdata")  # ports that the host sees in the same cycle
_CONTROL = ("host_port", "feeder", "sequencer", *(bus.module for bus in BUSES.values()))
# The control is small, and a twin covers its logic too. The others have next to no logic to repeat.
_TWINNED = {*_CONTROL, "register", "chooser"}
_INSTANCE = re.compile(
    r"^curvesmith_\w+(?: #\([^;]*?\))? (?P<name>\w+) \(\s*\.[^;]*\);", re.MULTILINE
)


class _Connection(NamedTuple):
    width: int
    text: str
    is_output: bool
    is_constant: bool


class _Instance(NamedTuple):
    module: str
    name: str
    parameters: dict[str, str]
    ports: dict[str, _Connection]


class Checks(NamedTuple):
    """What a module needs, beside its own statements, to detect faults."""

    statements: list[str]
    differed: list[str]  # the wires that say that a part differed
    answers: list[str]  # conditions under which the host's answer differs from its twin's
    replaced: dict[str, str]  # the new statement for each instance that has shadows, by its name
    modules: dict[str, str]  # that those use


def checks_of(
    generated: Mapping[str, str], ignore: Mapping[str, str], skipped: Collection[str] = ()
) -> Checks:
    """Return the checks of the parts of the module `core`.

    `ignore` has the signal during which each part's differences mean nothing, with "" for the rest.
    """
    checks = Checks([], [], [], {}, {})
    for part in _instances(generated):
        if "clk" not in part.ports or part.name in skipped:
            continue
        checks.differed.append(f"{part.name}_differed")
        when = ignore.get(part.name, ignore[""])
        if part.module == "ram_storage":
            checks.statements.append("\n".join(_parity(part, when)))
        elif part.module not in _TWINNED and (modules := shadowed_modules(part.module)):
            checks.statements.append("\n".join(_shadow_check(part, when)))
            checks.replaced[part.name] = "\n".join(_with_shadows(part))
            checks.modules.update(modules)
        else:
            checks.statements.append("\n".join(_twin(part, when)))
            seen = (p for p in _HOST_ANSWERS if p in part.ports and part.ports[p].is_output)
            checks.answers.extend(f"{part.ports[p].text} != {part.name}_twin_{p}" for p in seen)
    return checks


def with_checks(sections: list[Section], checks: Checks, also: Collection[str]) -> list[Section]:
    """Return the sections of `core` with its checks. `also` has those that are made outside it."""

    def replace(found: re.Match[str]) -> str:
        return checks.replaced.get(found["name"], found[0])

    gathered = "\n    || ".join([*checks.differed, *also])
    verdicts = (
        f"assign {DIFFERED} = {gathered};",
        f"assign {RDATA_DIFFERS} = {any_of(checks.answers)};",
    )
    return [
        *(
            Section(each.title, [_INSTANCE.sub(replace, text) for text in each.statements])
            for each in sections
        ),
        Section(
            "The checks for faults: shadows, twins and parity.", [*checks.statements, *verdicts]
        ),
    ]


def _with_shadows(part: _Instance) -> Iterator[str]:
    ports = {port: each.text for port, each in part.ports.items()}
    yield wire(upset := f"{part.name}_{UPSET}")
    yield instance(PREFIX + part.module, part.name, part.parameters, {**ports, UPSET: upset})


def _shadow_check(part: _Instance, ignore: str) -> Iterator[str]:
    ports = {"clk": "clk", "ignore": ignore, "part": f"{part.name}_{UPSET}", "twin": "1'b0"}
    yield wire(differed := f"{part.name}_differed")
    yield instance("twin_check", f"{part.name}_check", {}, {**ports, "differed": differed})


def _twin(part: _Instance, ignore: str) -> Iterator[str]:
    varying = {
        port: each for port, each in part.ports.items() if port != "clk" and not each.is_constant
    }
    own = {port: f"{part.name}_twin_{port}" for port in varying}

    def joined(*, outputs: bool) -> tuple[dict[str, int], str, str]:
        chosen = {port: each for port, each in varying.items() if each.is_output == outputs}
        texts = (f"({each.text})" if " " in each.text else each.text for each in chosen.values())
        width = {"WIDTH": sum(each.width for each in chosen.values())}
        return width, concatenate(texts), concatenate(own[port] for port in chosen)

    yield from (wire(own[port], each.width) for port, each in varying.items())
    yield wire(f"{part.name}_differed")
    width, given, taken = joined(outputs=False)
    yield instance("twin_boundary", f"{part.name}_twin_inputs", width, {"in": given, "out": taken})
    ports = {port: own.get(port, each.text) for port, each in part.ports.items()}
    yield instance(part.module, f"{part.name}_twin", part.parameters, ports)
    width, first, second = joined(outputs=True)
    ports = {"clk": "clk", "ignore": ignore, "part": first, "twin": second}
    ports["differed"] = f"{part.name}_differed"
    yield instance("twin_check", f"{part.name}_check", width, ports)


def _parity(storage: _Instance, ignore: str) -> Iterator[str]:
    parameters = {key: value for key, value in storage.parameters.items() if key != "PATTERNS"}
    unwatched = ("host_data", "host_wdata", "host_strobe")
    ports = {port: each.text for port, each in storage.ports.items() if port not in unwatched}
    ports |= {"ignore": ignore, "differed": f"{storage.name}_differed"}
    yield wire(f"{storage.name}_differed")
    yield instance("storage_parity", f"{storage.name}_parity", parameters, ports)


def _instances(generated: Mapping[str, str]) -> list[_Instance]:
    compilation = ast.Compilation()
    for text in with_library(generated).values():
        compilation.addSyntaxTree(syntax.SyntaxTree.fromText(text))
    body = next(
        top.body for top in compilation.getRoot().topInstances if top.name == "curvesmith_core"
    )
    return [_describe(each) for each in body if isinstance(each, ast.InstanceSymbol)]


def _describe(symbol: Any) -> _Instance:
    settings = symbol.syntax.parent.parameters
    texts = _by_name(symbol.syntax.connections)
    ports = {
        port.name: _Connection(
            int(port.type.bitWidth),
            texts[port.name],
            port.direction == ast.ArgumentDirection.Out,
            texts[port.name].partition("'")[0].isdigit() and " " not in texts[port.name],
        )
        for port in symbol.body.portList
    }
    module = symbol.definition.name.removeprefix("curvesmith_")
    return _Instance(module, symbol.name, _by_name(settings.parameters) if settings else {}, ports)


def _by_name(items: Any) -> dict[str, str]:
    """Return the text of each `.name(value)` in a list."""
    named = (syntax.NamedPortConnectionSyntax, syntax.NamedParamAssignmentSyntax)
    found = (item for item in items if isinstance(item, named))
    return {item.name.valueText: text_of(item.expr) for item in found}
