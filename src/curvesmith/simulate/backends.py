"""The two simulators. Each turns Verilog into a shared library that implements model.h.

Most of a small design's build would go on the simulator's own headers and run-time code, so
those are compiled once and cached.
"""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from abc import ABC, abstractmethod
from functools import cache
from pathlib import Path

from curvesmith.simulate.joins import shorten_concatenations
from curvesmith.simulate.rtl import Rtl
from curvesmith.simulate.toolchain import (
    LIBRARY,
    PLATFORM,
    compile_cxx,
    cxx_identity,
    cxx_is_gcc,
    native_source,
)
from curvesmith.support import progress
from curvesmith.support.cache import cached_directory, write_files
from curvesmith.support.errors import InputError
from curvesmith.support.tools import (
    find_compiler,
    find_program,
    program_version,
    run_tool,
    run_yosys,
    yosys_share,
    yosys_version,
)

# -O2 takes several times as long to compile wide datapaths, and runs them little faster.
_FLAGS = ("-std=c++17", "-O1", "-g0", "-w", "-fPIC", "-fvisibility=hidden", "-DNDEBUG")
_GLUE = ("model.h", "cxxrtl_join.h", "cxxrtl_model.cc", "verilator_model.cc")


class _Backend(ABC):
    title: str
    header: str  # what every generated file includes

    @abstractmethod
    def version(self) -> str: ...

    @abstractmethod
    def flags(self) -> list[str]:
        """Return the compiler's arguments that find and configure the simulator's headers."""

    @abstractmethod
    def runtime_source(self) -> str:
        """Return the C++ that is the same for every design."""

    @abstractmethod
    def translate(self, rtl: Rtl, directory: Path) -> str:
        """Write the design as C++ under `directory`, and return the file to compile."""

    def library(self, rtl: Rtl) -> Path:
        def fill(entry: Path) -> None:
            find_compiler("c++")  # fail before the slow part
            with (
                progress.step(f"Compiling {rtl.top} for {self.title}"),
                tempfile.TemporaryDirectory(dir=entry) as name,
            ):
                scratch = Path(name)
                write_files(scratch, {name: native_source(name) for name in _GLUE})
                source = self.translate(rtl, scratch)
                runtime = self._runtime()
                inputs = ["-include", f"{runtime}/prelude.h", source, f"{runtime}/runtime.o"]
                compile_cxx(
                    [*_FLAGS, *self.flags(), "-shared", *inputs, "-o", entry / LIBRARY], scratch
                )

        return cached_directory("simulators", [*self._key(), *rtl.key()], fill) / LIBRARY

    def _key(self) -> list[str | bytes]:
        recipe = [
            Path(__file__).with_name(name).read_bytes() for name in ("backends.py", "joins.py")
        ]
        return [PLATFORM, self.title, self.version(), *recipe, *map(native_source, _GLUE)]

    def _runtime(self) -> Path:
        def fill(entry: Path) -> None:
            sources = {
                "model.h": native_source("model.h"),
                "prelude.h": f"#include <{self.header}>\n",
                "runtime.cc": self.runtime_source(),
            }
            write_files(entry, sources)
            flags = [*_FLAGS, *self.flags()]
            compile_cxx([*flags, "-c", "runtime.cc"], entry)
            if cxx_is_gcc():  # Clang's precompiled headers do not survive being moved
                compile_cxx([*flags, "-x", "c++-header", "prelude.h", "-o", "prelude.h.gch"], entry)

        return cached_directory("runtimes", [*self._key(), *cxx_identity()], fill)


class _Cxxrtl(_Backend):
    title = "CXXRTL"
    header = "cxxrtl/cxxrtl.h"

    def version(self) -> str:
        return yosys_version()

    def flags(self) -> list[str]:
        return [f"-I{yosys_share() / 'include/backends/cxxrtl/runtime'}"]

    def runtime_source(self) -> str:
        return native_source("cxxrtl_model.cc")

    def translate(self, rtl: Rtl, directory: Path) -> str:
        commands = [
            *rtl.yosys_commands(directory),
            "hierarchy -check",
            "setattr -mod -unset keep_hierarchy",
            "setattr -unset keep_hierarchy -unset keep",
            "proc",
            "flatten -noscopeinfo",
            "opt_expr -keepdc",
            "opt_clean",
            # A vector whose slices feed one another would look like a loop, and take many passes.
            "splitnets -driver",
            "opt_clean -purge",
            "write_cxxrtl -g2 design.cc",
        ]
        run_yosys(commands, cwd=directory)
        design = shorten_concatenations((directory / "design.cc").read_text(encoding="utf-8"))
        write_files(directory, {"design.cc": f'#include "cxxrtl_join.h"\n{design}'})
        return "design.cc"


class _Verilator(_Backend):
    title = "Verilator"
    header = "verilated.h"
    _PORT = re.compile(r"VL_(IN|OUT)(?:8|16|64|W)?\(\(?&?(\w+)\)?,(\d+),(\d+)")

    def __init__(self) -> None:
        fix = "Install it, or unset CURVESMITH_SIMULATOR to use the built-in simulator."
        self._program = find_program("verilator", fix)

    def version(self) -> str:
        return program_version(self._program)

    def flags(self) -> list[str]:
        include = _verilator_root(self._program) / "include"
        return [f"-I{include}", f"-I{include / 'vltstd'}", "-DVL_USER_FATAL", "-pthread"]

    def runtime_source(self) -> str:
        return "#include <verilated.cpp>\n#include <verilated_threads.cpp>\n"

    def translate(self, rtl: Rtl, directory: Path) -> str:
        options = "--cc --prefix Vtop --Mdir . -O3 --x-assign unique --x-initial unique"
        # Lint is a check of its own: here an edited folder only has to be simulated.
        options += " -Wno-fatal -Wno-lint -Wno-style --no-timing --no-decoration +1364-2005ext+v"
        if rtl.parameters:  # each is one literal, where a core's Verilog would join several
            options += f" --max-num-width {1 << 20}"
        parameters = [f"-G{name}={text}" for name, text in rtl.literals().items()]
        command = [self._program, *options.split(), "--top-module", rtl.top, *parameters]
        run_tool([*command, *rtl.write(directory)], cwd=directory)

        ports = " ".join(
            f"X({name}, CURVESMITH_{way}PUT, {int(msb) - int(lsb) + 1})"
            for way, name, msb, lsb in self._PORT.findall((directory / "Vtop.h").read_text())
        )
        lines = [f'#include "{path.name}"' for path in sorted(directory.glob("Vtop*.cpp"))]
        write_files(directory, {"design.inc": "\n".join([*lines, f"#define PORTS(X) {ports}\n"])})
        return "verilator_model.cc"


_BACKENDS: dict[str, type[_Backend]] = {"cxxrtl": _Cxxrtl, "verilator": _Verilator}


def choose_simulator(name: str | None = None) -> str:
    """Return `name`, or CURVESMITH_SIMULATOR, or else Verilator 5 if it is here, or else CXXRTL."""
    name = name or os.environ.get("CURVESMITH_SIMULATOR")
    if not name:
        program = shutil.which("verilator")
        major = program and re.match(r"Verilator (\d+)", program_version(program))
        return "verilator" if major and int(major[1]) >= 5 else "cxxrtl"
    if name not in _BACKENDS:
        raise InputError(
            f"CURVESMITH_SIMULATOR: no simulator is called {name!r}. "
            f"Use {' or '.join(_BACKENDS)}, or unset it."
        )
    return name


def model_library(rtl: Rtl, simulator: str) -> Path:
    """Return the library that simulates `rtl`, building it unless it is in the cache."""
    return _BACKENDS[simulator]().library(rtl)


@cache
def _verilator_root(program: str) -> Path:
    return Path(run_tool([program, "--getenv", "VERILATOR_ROOT"]).strip())
