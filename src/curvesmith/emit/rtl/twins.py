"""Gives every part of a module that holds state a twin with the same inputs, and compares the two.

A flipped bit in either one then shows at their outputs, or else changes nothing. That holds for any
formula and any unit, so nothing here knows of either. The parts are found by reading the finished
module back, which leaves no way to forget one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from pyslang import ast, syntax

from curvesmith.emit.rtl.verilog import Section, any_of, concatenate, instance, wire, with_library

DIFFERED, RDATA_DIFFERS = "differed", "rdata_differs"  # the wires that the section drives
TWIN_PATTERNS = ("*_twin", "*_check", "*_parity")  # the names of its instances that hold state
_HOST_ANSWERS = ("host_rdata", "rdata")  # ports that the host sees in the same cycle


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


def twin_statements(
    generated: Mapping[str, str], module: str, ignore: Mapping[str, str], skipped: Collection[str]
) -> tuple[list[str], list[str], list[str]]:
    """Return the statements, the wires that say a part differed, and tests of the host's answers.

    `ignore` has the signal during which each part's differences mean nothing, with "" for the rest.
    """
    statements, differed, answers = [], [], []
    for part in _instances(generated, module):
        if "clk" in part.ports and part.name not in skipped:
            protect = _parity if part.module == "ram_storage" else _twin
            statements.append("\n".join(protect(part, ignore.get(part.name, ignore[""]))))
            differed.append(f"{part.name}_differed")
            seen = (p for p in _HOST_ANSWERS if p in part.ports and part.ports[p].is_output)
            if protect is _twin:
                answers += [f"{part.ports[port].text} != {part.name}_twin_{port}" for port in seen]
    return statements, differed, answers


def twin_section(
    generated: Mapping[str, str], ignore: Mapping[str, str], also: Collection[str]
) -> Section:
    """Return the twins of the parts of `core`. `also` has the checks that are made outside it."""
    statements, differed, answers = twin_statements(generated, "core", ignore, skipped=["alarm"])
    gathered = "\n    || ".join([*differed, *also])
    return Section(
        "A twin for every part that holds state, and parity for the RAM.",
        [
            *statements,
            f"assign {DIFFERED} = {gathered};",
            f"assign {RDATA_DIFFERS} = {any_of(answers)};",
        ],
    )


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


def _instances(generated: Mapping[str, str], module: str) -> list[_Instance]:
    compilation = ast.Compilation()
    for text in with_library(generated).values():
        compilation.addSyntaxTree(syntax.SyntaxTree.fromText(text))
    name = f"curvesmith_{module}"
    body = next(top.body for top in compilation.getRoot().topInstances if top.name == name)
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
    return {item.name.valueText: " ".join(str(item.expr).split()) for item in found}
