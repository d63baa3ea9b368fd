"""Rewrites a module of the library so that each of its registers has a shadow.

A shadow is a second register that is given the same values. The module gets the output `upset`,
which is high while any register differs from its shadow. That shows any flipped bit at once, for a
LUT in every three flip-flops. A twin would repeat all of the logic too.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from pyslang import syntax

from curvesmith.emit.rtl.verilog import (
    any_of,
    instance,
    is_in_library,
    library_module,
    with_library,
)
from curvesmith.support.verilog_syntax import NONBLOCKING, assigned_names, nodes_in, text_of

PREFIX = "shadowed_"  # of a rewritten module's name
UPSET = "upset"

_Kind = syntax.SyntaxKind
# Synthesis would merge a register with its shadow, or copy it into a DSP block, which has none.
_KEEP_REGISTER = '(* keep, dont_touch = "yes" *)'
_KEEP_FLIP_FLOPS = "(* keep *)"
_HEADER = f"// Each register here has a shadow. `{UPSET}` is high while any differs from its own.\n"


def shadowed_modules(name: str) -> dict[str, str]:
    """Return the rewritten module and those inside it that hold state, by their new names.

    There are none for a module that is generated, or a plug-in's.
    """
    used = with_library({name: library_module(name)}) if is_in_library(name) else {}
    return {PREFIX + each: _rewritten(each) for each in used if _holds_state(each)}


@cache
def _holds_state(name: str) -> bool:
    texts = with_library({name: library_module(name)}).values()
    return any(nodes_in(syntax.SyntaxTree.fromText(text), NONBLOCKING) for text in texts)


@cache
def _rewritten(name: str) -> str:
    return _HEADER + _Rewriter(library_module(name)).text()


def _start(node: Any) -> int:
    return int(node.sourceRange.start.offset)


def _end(node: Any) -> int:
    return int(node.sourceRange.end.offset)


def _width(bits: Any) -> int | str:
    top, bottom = text_of(bits.left), text_of(bits.right)
    if top.isdigit() and bottom.isdigit():
        return int(top) - int(bottom) + 1
    return f"{top}+1".removesuffix("-1+1") if bottom == "0" else f"{top}-({bottom})+1"


class _Rewriter:
    """It only inserts, so the module's own text and comments stay as they are."""

    def __init__(self, text: str) -> None:
        self._bytes, self._insertions = text.encode(), list[tuple[int, str]]()
        self._tree = syntax.SyntaxTree.fromText(text)
        assignments = nodes_in(self._tree, NONBLOCKING)
        self._stored = {n.valueText for each in assignments for n in assigned_names(each.left)}

        (module,) = nodes_in(self._tree, _Kind.ModuleDeclaration)
        header = module.header
        self._rename(header.name)
        self._insert(header.ports.openParen.range.end.offset, f"\n    output wire {UPSET},")
        terms = []
        for port in nodes_in(header.ports, _Kind.ImplicitAnsiPort):
            terms += self._shadow(port, port.header.dataType, [port.declarator], after=header)
        self._gather(module.members, UPSET, terms, after=module.members[len(module.members) - 1])
        for block in nodes_in(module, _Kind.AlwaysBlock):
            if nodes_in(block, NONBLOCKING):
                self._insert(_start(block), f"{_KEEP_FLIP_FLOPS} ")
        for assignment in assignments:
            self._repeat(assignment)

    def text(self) -> str:
        pieces, done = [], 0
        for at, added in sorted(self._insertions, key=lambda each: each[0]):
            pieces += [self._bytes[done:at].decode(), added]
            done = at
        return "".join(pieces) + self._bytes[done:].decode()

    def _gather(self, members: Iterable[Any], output: str, terms: list[str], after: Any) -> None:
        """Drive `output` with all that can differ among the members of one scope."""
        terms = [*terms, *(term for member in members for term in self._member(member))]
        self._lines_after(after, f"assign {output} = {any_of(terms)};")

    def _member(self, member: Any) -> Iterator[str]:
        """Rewrite one member of a scope, and yield the signals that say it differs."""
        if member.kind == _Kind.DataDeclaration:
            names = nodes_in(member, _Kind.Declarator)
            yield from self._shadow(member, member.type, names, after=member)
        elif member.kind == _Kind.GenerateRegion:
            yield from (term for each in member.members for term in self._member(each))
        elif not self._has_registers(member):
            return
        elif member.kind == _Kind.HierarchyInstantiation:
            (inner,) = nodes_in(member, _Kind.HierarchicalInstance)
            upset = self._declare(member, inner.decl.name)
            self._rename(member.type)
            self._insert(
                _end(nodes_in(inner, _Kind.NamedPortConnection)[-1]), f", .{UPSET}({upset})"
            )
            yield upset
        elif member.kind == _Kind.IfGenerate:
            upset = self._declare(member, member.block.beginName.name)
            self._branches(member, upset)
            yield upset
        else:
            yield self._loop(member)

    def _has_registers(self, member: Any) -> bool:
        inner = nodes_in(member, _Kind.HierarchyInstantiation)
        modules = (each.type.valueText.removeprefix("curvesmith_") for each in inner)
        variables = nodes_in(member, _Kind.DataDeclaration)
        names = (n.name.valueText for each in variables for n in nodes_in(each, _Kind.Declarator))
        return not self._stored.isdisjoint(names) or any(map(_holds_state, modules))

    def _shadow(self, declaration: Any, kind: Any, declared: list[Any], after: Any) -> list[str]:
        names = [each.name.valueText for each in declared if each.name.valueText in self._stored]
        if not names or kind.kind != _Kind.RegType:
            return []
        self._insert(_start(declaration), f"{_KEEP_REGISTER} ")
        ranges = nodes_in(kind, _Kind.SimpleRangeSelect)
        width = _width(ranges[0]) if ranges else 1
        shadows = ", ".join(f"{name}_shadow" for name in names)
        bits = "".join(f"[{text_of(each)}] " for each in ranges)
        lines = [f"{_KEEP_REGISTER} reg {bits}{shadows};"]
        lines.append(f"wire {', '.join(f'{name}_{UPSET}' for name in names)};")
        for name in names:
            ports = {"a": name, "b": f"{name}_shadow", "differs": f"{name}_{UPSET}"}
            lines += instance("mismatch", f"{name}_mismatch", {"WIDTH": width}, ports).split("\n")
        self._lines_after(after, *lines)
        return [f"{name}_{UPSET}" for name in names]

    def _repeat(self, assignment: Any) -> None:
        """Give the shadow each value that the register is given."""
        statement, start = assignment.parent, _start(assignment)
        copy = self._bytes[start : _end(statement)]
        for name in reversed(assigned_names(assignment.left)):
            at = name.range.end.offset - start
            copy = copy[:at] + b"_shadow" + copy[at:]
        if statement.parent.kind == _Kind.SequentialBlockStatement:
            self._insert(_end(statement), f"\n{self._indent(statement)}{copy.decode()}")
        else:
            self._insert(start, "begin ")
            self._insert(_end(statement), f" {copy.decode()} end")

    def _branches(self, choice: Any, output: str) -> None:
        self._block(choice.block, output)
        if choice.elseClause is None:
            name = f"no_{choice.block.beginName.name.valueText}"
            self._insert(_end(choice), f" else begin : {name} assign {output} = 1'b0; end")
        elif choice.elseClause.clause.kind == _Kind.IfGenerate:
            self._branches(choice.elseClause.clause, output)
        else:
            self._block(choice.elseClause.clause, output)

    def _loop(self, loop: Any) -> str:
        """Give each turn a bit of a vector. One more bit, at 0, serves a loop with no turns."""
        variable, first = loop.identifier.valueText, text_of(loop.initialExpr)
        step, limit = text_of(loop.iterationExpr.right.right), text_of(loop.stopExpr.right)
        limit += " + 1" * (loop.stopExpr.kind == _Kind.LessThanEqualExpression)
        index = variable
        if (first, step) != ("0", "1"):
            index = f"({variable} - ({first})) / {step}"
            limit = f"({limit} - ({first}) + {step} - 1) / {step}"
        vector = self._declare(loop, loop.block.beginName.name, f"[{limit}:0] ")
        self._insert(_start(loop), f"assign {vector}[{limit}] = 1'b0;\n{self._indent(loop)}")
        self._block(loop.block, f"{vector}[{index}]")
        return f"{vector} != 0"

    def _block(self, block: Any, output: str) -> None:
        self._gather(block.members, output, [], after=block.members[len(block.members) - 1])

    def _declare(self, before: Any, owner: Any, bits: str = "") -> str:
        name = f"{owner.valueText}_{UPSET}"
        self._insert(_start(before), f"wire {bits}{name};\n{self._indent(before)}")
        return name

    def _rename(self, module: Any) -> None:
        self._insert(module.location.offset + len("curvesmith_"), PREFIX)

    def _lines_after(self, node: Any, *lines: str) -> None:
        indent = self._indent(node) or "    "
        at = self._bytes.index(b"\n", _end(node))
        self._insert(at + 1, "".join(f"{indent}{line}\n" for line in lines))

    def _indent(self, node: Any) -> str:
        line = self._bytes[self._bytes.rfind(b"\n", 0, _start(node)) + 1 :].decode()
        return line[: len(line) - len(line.lstrip(" "))]

    def _insert(self, at: int, text: str) -> None:
        self._insertions.append((at, text))
