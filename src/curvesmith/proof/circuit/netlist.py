"""Reads Verilog through Yosys, and gives each module as a state machine over terms.

Yosys only elaborates and flattens. An instance that is kept whole is cut out: what it drives
becomes an unknown, and what drives it can be observed. Whatever Verilog leaves undefined, such as
an `x` or a read past the end of a memory, is an unknown too, which may differ in every cycle.
Anything but rising-edge flip-flops on the one clock is refused.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from curvesmith.proof.circuit.terms import (
    Term,
    concat,
    const,
    make,
    mux,
    ones,
    symbol,
)
from curvesmith.proof.obligations import UnprovedError
from curvesmith.support.errors import ToolError
from curvesmith.support.tools import run_yosys

CLOCK = "clk"

Json = dict[str, Any]
Bit = int | str  # a net's number, or "0", "1", "x" or "z"


@dataclass
class Instance:
    """A module that has been cut out."""

    module: str
    is_clocked: bool
    inputs: dict[str, Term] = field(default_factory=dict)
    outputs: dict[str, Term] = field(default_factory=dict)  # symbols


@dataclass
class Machine:
    """Every term is over the symbols of the inputs, the registers and the unknowns."""

    inputs: dict[str, Term]
    outputs: dict[str, Term]
    following: dict[Term, Term]  # each register's next value. A memory is one long register
    memories: set[Term]
    undefined: list[Term]
    instances: dict[str, Instance]
    wires: dict[str, Term]  # by their names in the Verilog

    @cached_property
    def unknowns(self) -> list[Term]:
        """The symbols that nothing in the module determines, beside its inputs."""
        given = (term for each in self.instances.values() for term in each.outputs.values())
        return [*self.undefined, *given]


def elaborate(
    sources: dict[str, bytes], top: str, kept: Iterable[str], scratch: Path, unknown: str = ""
) -> Json:
    """Return Yosys's modules, each flattened but for the instances that `kept` selects.

    The instances that `unknown` selects may give anything, so logic that only they read is dropped.
    """
    names = []
    for number, (name, text) in enumerate(sources.items()):
        names.append(f"{number}_" + re.sub(r"[^\w.]", "_", Path(name).name, flags=re.ASCII))
        (scratch / names[-1]).write_bytes(text)
        # An included file is not among those that the cache's key covers.
        if re.search(rb"`include|\$readmem", text):
            raise UnprovedError(f"{name} reads another file")
        if re.search(rb"`ifn?def|translate_off", text):
            raise UnprovedError(f"{name} has text that some tools read and others skip")
    commands = [
        f"read_verilog -defer {' '.join(names)}",
        f"hierarchy -check -top {top}",
        "attrmap -remove parallel_case -remove full_case -remove keep_hierarchy",
        "attrmap -modattr -remove keep_hierarchy",
        "proc -noopt",
        "check -assert",  # before any pass can settle which of two drivers a wire has
        *([f"cutpoint -undef -noscopeinfo {unknown}", "setattr -unset keep"] if unknown else []),
        *(f"setattr -set keep_hierarchy 1 {selection}" for selection in kept),
        "flatten -noscopeinfo",
        "opt_expr -keepdc",
        "opt_clean",
        "memory_collect",
        "write_json design.json",
    ]
    try:
        run_yosys(commands, cwd=scratch)
    except ToolError as error:
        raise UnprovedError(f"the Verilog does not elaborate: {error}") from error
    modules: Json = json.loads((scratch / "design.json").read_bytes())["modules"]
    return modules


def read_machine(modules: Json, name: str) -> Machine:
    if name not in modules:
        raise UnprovedError(f"the Verilog has no module {name}")
    return _Reader(modules, name).machine()


def _number(cell: Json, parameter: str) -> int:
    return int(cell["parameters"].get(parameter, "0"), 2)


class _Reader:
    def __init__(self, modules: Json, name: str) -> None:
        self._modules, self._name, self._module = modules, name, modules[name]
        self._drivers: dict[Bit, tuple[object, int]] = {}  # a source, and which bit of it
        self._terms: dict[object, Term] = {}
        self._builders: dict[object, Callable[[], Term]] = {}
        self._undefined: list[Term] = []
        self._names = {
            net["bits"][0]: wire
            for wire, net in sorted(self._module["netnames"].items(), reverse=True)
            if net["bits"] and not net["hide_name"]
        }
        self._clock = self._module["ports"].get(CLOCK, {}).get("bits")

    def machine(self) -> Machine:
        ports, cells = self._module["ports"], self._module["cells"]
        inputs = {
            name: self._unknown(name, port["bits"])
            for name, port in ports.items()
            if port["direction"] != "output"
        }
        updates: dict[Term, Callable[[], Term]] = {}
        instances = {}
        for name, cell in cells.items():
            if cell["type"] in self._modules:
                instances[name] = self._cut_out(name, cell)
            elif cell["type"] == "$dff":
                updates |= self._register(name, cell)
            elif cell["type"] == "$mem_v2":
                updates |= self._memory(name, cell)
            elif "Y" in cell["connections"]:
                self._drive(cell["connections"]["Y"], name, lambda cell=cell: self._logic(cell))  # type: ignore[misc]
            else:
                raise self._refusal(cell, f"a {cell['type']} cell is not supported")
        # The clock is no signal: logic that looks at it sees anything.
        if self._clock:
            self._terms[inputs.pop(CLOCK)] = self._undefined_bits(1)
        for name, instance in instances.items():
            for port, bits in cells[name]["connections"].items():
                if port == CLOCK:
                    self._check_clock(cells[name], bits)
                elif port not in instance.outputs and bits:
                    instance.inputs[port] = self._signal(bits)
        outputs = {n: self._signal(p["bits"]) for n, p in ports.items() if n not in inputs}
        outputs.pop(CLOCK, None)
        following = {register: update() for register, update in updates.items()}
        memories = {register for register, after in following.items() if after.op == "put"}
        wires = {
            name: self._signal(net["bits"])
            for name, net in self._module["netnames"].items()
            if net["bits"]
            and not net["hide_name"]
            and all(bit in self._drivers or bit in ("0", "1") for bit in net["bits"])
        }
        return Machine(inputs, outputs, following, memories, self._undefined, instances, wires)

    def _refusal(self, cell: Json, reason: str) -> UnprovedError:
        place = cell["attributes"].get("src", self._name).rpartition("|")[2]
        return UnprovedError(f"{re.sub(r'^[0-9]+_', '', place)}: {reason}")

    def _drive(self, bits: Sequence[Bit], source: object, build: Callable[[], Term]) -> None:
        self._builders[source] = build
        for place, bit in enumerate(bits):
            if bit in self._drivers or isinstance(bit, str):
                raise UnprovedError(f"{self._name}: {self._names.get(bit, bit)} has two drivers")
            self._drivers[bit] = source, place

    def _unknown(self, name: str, bits: Sequence[Bit], *distinction: str) -> Term:
        term = symbol((self._name, name, *distinction), len(bits))
        self._drive(bits, term, lambda: term)
        return term

    def _undefined_bits(self, width: int) -> Term:
        self._undefined.append(symbol((self._name, "undefined", len(self._undefined)), width))
        return self._undefined[-1]

    def _cut_out(self, name: str, cell: Json) -> Instance:
        outputs = {
            port: self._unknown(f"{name}.{port}", bits)
            for port, bits in cell["connections"].items()
            if cell["port_directions"][port] != "input" and bits
        }
        return Instance(cell["type"], CLOCK in cell["connections"], outputs=outputs)

    def _check_clock(self, cell: Json, bits: Sequence[Bit], rising: bool = True) -> None:
        if list(bits) != self._clock or not rising:
            raise self._refusal(cell, f"it is not clocked by the rising edge of {CLOCK}")

    def _register(self, name: str, cell: Json) -> dict[Term, Callable[[], Term]]:
        ports = cell["connections"]
        self._check_clock(cell, ports["CLK"], _number(cell, "CLK_POLARITY") == 1)
        register = self._unknown(self._names.get(ports["Q"][0], "register"), ports["Q"], name)
        return {register: lambda: self._signal(ports["D"])}

    def _memory(self, name: str, cell: Json) -> dict[Term, Callable[[], Term]]:
        ports, width, size = cell["connections"], _number(cell, "WIDTH"), _number(cell, "SIZE")
        writes, address_bits = _number(cell, "WR_PORTS"), _number(cell, "ABITS")
        is_plain = not (_number(cell, "RD_CLK_ENABLE") or _number(cell, "OFFSET") or writes > 1)
        if not is_plain or _number(cell, "RD_WIDE_CONTINUATION"):
            raise self._refusal(cell, "this kind of memory is not supported")
        if writes:  # its first contents count for nothing
            self._check_clock(cell, ports["WR_CLK"], _number(cell, "WR_CLK_POLARITY") == 1)
            contents = symbol((self._name, name), size * width)
        else:
            contents = self._signal(cell["parameters"]["INIT"][::-1])

        def read(port: int) -> Term:
            address = self._signal(ports["RD_ADDR"][port * address_bits :][:address_bits])
            word = make("pick", width, (contents, address))
            return mux(address.below(size), word, self._undefined_bits(width))

        def write() -> Term:
            given = (self._signal(ports[port]) for port in ("WR_ADDR", "WR_DATA", "WR_EN"))
            return make("put", contents.width, (contents, *given))

        for port in range(_number(cell, "RD_PORTS")):
            data = ports["RD_DATA"][port * width :][:width]
            self._drive(data, (name, port), lambda port=port: read(port))  # type: ignore[misc]
        return {contents: write} if writes else {}

    def _signal(self, bits: Sequence[Bit]) -> Term:
        runs: list[list[Any]] = []  # a source, its first bit and how many
        digits: list[str] = []
        for bit in bits:
            source, place = self._drivers.get(bit, ("undefined", 0))
            if bit in ("0", "1"):
                source, place = "constant", len(digits)
                digits.append(str(bit))
            last: list[Any] = runs[-1] if runs else [None, 0, 0]
            if last[0] == source and (source == "undefined" or last[1] + last[2] == place):
                last[2] += 1
            else:
                runs.append([source, place, 1])
        parts = []
        for source, low, width in runs:
            if source == "constant":
                parts.append(const(int("".join(digits[low : low + width])[::-1], 2), width))
            elif source == "undefined":
                parts.append(self._undefined_bits(width))
            else:
                parts.append(self._source(source)[low : low + width])
        return concat(*parts)

    def _source(self, source: object) -> Term:
        if source not in self._terms:
            if source not in self._builders:
                raise UnprovedError(f"{self._name} has a combinational loop through {source}")
            self._terms[source] = self._builders.pop(source)()
        return self._terms[source]

    def _logic(self, cell: Json) -> Term:
        """Ref: Yosys's manual, "Word-level cells", and its simlib.v."""
        kind, ports = cell["type"], cell["connections"]
        width = len(ports["Y"])
        given = {port: self._signal(bits) for port, bits in ports.items() if port != "Y" and bits}
        a, b = (given.get(port, const(0, 1)) for port in "AB")
        a_signed, b_signed = (bool(_number(cell, f"{port}_SIGNED")) for port in "AB")
        if kind in ("$mux", "$pmux"):
            for arm in range(given["S"].width):
                a = mux(given["S"][arm], b[arm * width : (arm + 1) * width], a)
            return a
        if kind in _UNARY:
            return _UNARY[kind](a.resized(width, signed=a_signed))
        if kind in _REDUCTIONS:
            return _REDUCTIONS[kind](a, b).resized(width)
        signed = a_signed and b_signed
        if kind in _BINARY:
            return _BINARY[kind](a.resized(width, signed=signed), b.resized(width, signed=signed))
        if kind in _COMPARISONS:
            common = max(a.width, b.width)
            a, b = a.resized(common, signed=signed), b.resized(common, signed=signed)
            if signed:
                a, b = a ^ 1 << common - 1, b ^ 1 << common - 1
            return _COMPARISONS[kind](a, b).resized(width)
        if kind in ("$shr", "$shl", "$sshl") or (kind in ("$sshr", "$shift") and not a_signed):
            a = a.resized(max(a.width, width), signed=a_signed)
            if kind in ("$shl", "$sshl"):
                return _shift_left(a[:width], b)
            if kind == "$shift" and b_signed:
                left = _shift_left(a[:width], const(0, b.width) - b)
                return mux(b[-1], left, make("shift", width, (a, b)))
            return make("shift", width, (a, b))
        if kind == "$shiftx":  # a part select, which is undefined unless it lies wholly inside
            inside = b.below(max(0, a.width - width + 1)) & ~(b[-1] if b_signed else const(0, 1))
            return mux(inside, make("shift", width, (a, b)), self._undefined_bits(width))
        raise self._refusal(cell, f"a {cell['type']} cell is not supported")


def _shift_left(term: Term, places: Term) -> Term:
    for bit in range(places.width):
        step = min(1 << bit, term.width)
        term = mux(places[bit], concat(const(0, step), term)[: term.width], term)
    return term


def _any(term: Term) -> Term:
    return term if term.width == 1 else ~term.equals(0)


_UNARY: dict[str, Callable[[Term], Term]] = {
    "$not": lambda a: ~a,
    "$pos": lambda a: a,
    "$neg": lambda a: const(0, a.width) - a,
}
_BINARY: dict[str, Callable[[Term, Term], Term]] = {
    "$and": lambda a, b: a & b,
    "$or": lambda a, b: a | b,
    "$xor": lambda a, b: a ^ b,
    "$xnor": lambda a, b: ~(a ^ b),
    "$add": lambda a, b: a + b,
    "$sub": lambda a, b: a - b,
    "$mul": lambda a, b: a * b,
}
_COMPARISONS: dict[str, Callable[[Term, Term], Term]] = {
    "$eq": lambda a, b: a.equals(b),
    "$ne": lambda a, b: ~a.equals(b),
    "$lt": lambda a, b: a.below(b),
    "$le": lambda a, b: ~b.below(a),
    "$gt": lambda a, b: b.below(a),
    "$ge": lambda a, b: ~a.below(b),
}
_REDUCTIONS: dict[str, Callable[[Term, Term], Term]] = {
    "$reduce_or": lambda a, b: _any(a),
    "$reduce_bool": lambda a, b: _any(a),
    "$reduce_and": lambda a, b: a.equals(ones(a.width)),
    "$reduce_xor": lambda a, b: make("parity", 1, (a,)),
    "$reduce_xnor": lambda a, b: ~make("parity", 1, (a,)),
    "$logic_not": lambda a, b: ~_any(a),
    "$logic_and": lambda a, b: _any(a) & _any(b),
    "$logic_or": lambda a, b: _any(a) | _any(b),
}
