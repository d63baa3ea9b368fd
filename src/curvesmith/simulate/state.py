"""A Verilator model whose flip-flops and RAMs can be read and changed, as CXXRTL's always can.

Verilator does not tell storage from wires. So slang finds every variable that a non-blocking
assignment sets, and those alone are made public, which leaves the model nearly as fast.
"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from pyslang import syntax

from curvesmith.simulate.backends import _Verilator
from curvesmith.simulate.rtl import Rtl
from curvesmith.simulate.toolchain import native_source
from curvesmith.support.cache import write_files
from curvesmith.support.verilog_syntax import NONBLOCKING, assigned_names, nodes_in

_GLUE = "verilator_state.cc"


class _VerilatorWithState(_Verilator):
    def translate(self, rtl: Rtl, directory: Path) -> str:
        lines = [
            f'public_flat_rd -module "{module}" -var "{name}"'
            for text in rtl.files.values()
            for module, name in stored_variables(text)
        ]
        # Inlined, an `output reg` would only be a copy of the wire that it drives.
        lines = ["`verilator_config", 'no_inline -module "*"', *lines]
        configuration = {"storage.vlt": "\n".join(lines) + "\n"}
        super().translate(replace(rtl, files={**configuration, **rtl.files}), directory)
        write_files(directory, {_GLUE: native_source(_GLUE)})
        return _GLUE

    def _key(self) -> list[str | bytes]:
        return [*super()._key(), native_source(_GLUE), Path(__file__).read_bytes()]

    def _runtime(self) -> Path:
        return _Verilator()._runtime()


def library_with_state(rtl: Rtl) -> Path:
    return _VerilatorWithState().library(rtl)


def stored_variables(verilog: str) -> list[tuple[str, str]]:
    """Return the module and the name of each variable that a non-blocking assignment sets."""
    tree = syntax.SyntaxTree.fromText(verilog)
    found = (
        (module.header.name.valueText, name.valueText)
        for module in nodes_in(tree, syntax.SyntaxKind.ModuleDeclaration)
        for assignment in nodes_in(module, NONBLOCKING)
        for name in assigned_names(assignment.left)
    )
    return list(dict.fromkeys(found))
