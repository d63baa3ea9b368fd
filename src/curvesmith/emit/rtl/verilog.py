"""Small pieces of Verilog text, and the gathering of modules into files."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from curvesmith import buses, hardware
from curvesmith.emit.rtl.wiring_check import check_wiring
from curvesmith.emit.sources import rename
from curvesmith.support.errors import InputError
from curvesmith.support.plugins import plugin_verilog

ID_MARK = "32'h????????"  # stands for the ID until the text around it has been hashed

# Without this, Verilator stops at a design in which only other modules have a `timescale. One of
# our own would stop it where the others have none.
_ANY_TIMESCALE = "// verilator lint_off TIMESCALEMOD\n"

_COMMENT = re.compile(r"//.*")
_MODULE = re.compile(r"\bcurvesmith_(\w+)")


@dataclass
class Section:
    """Some statements of a generated module, under a comment."""

    title: str
    statements: list[str] = field(default_factory=list)


def span(width: int) -> str:
    """Return the range of a declaration, with a space after it if there is one."""
    return f"[{width - 1}:0] " if width > 1 else ""


def number(value: int, width: int) -> str:
    return f"{width}'d{value}"


def wire(name: str, width: int = 1, value: str | None = None) -> str:
    if value is None:
        return f"wire {span(width)}{name};"
    return f"wire {span(width)}{name} ={'' if value.startswith(chr(10)) else ' '}{value};"


def concatenate(low_first: Iterable[str]) -> str:
    parts = list(low_first)[::-1]
    return parts[0] if len(parts) == 1 else f"{{{', '.join(parts)}}}"


def any_of(conditions: Iterable[str]) -> str:
    terms = list(conditions)
    grouped = (f"({term})" if "&&" in term and len(terms) > 1 else term for term in terms)
    return " || ".join(grouped) or "1'b0"


def one_hot_mux(choices: Mapping[str, Iterable[str]], width: int) -> str:
    """Return each value where any of its conditions holds, and 0 where none does."""
    zero = number(0, width)
    terms = [f"({any_of(when)} ? {value} : {zero})" for value, when in choices.items()]
    return "\n      " + "\n    | ".join(terms) if len(terms) > 1 else next(iter(terms), zero)


def instance(
    module: str, name: str, parameters: Mapping[str, object], ports: Mapping[str, str]
) -> str:
    """Return an instance of the hand-written or generated module `curvesmith_<module>`."""

    def connections(values: Mapping[str, object]) -> str:
        lines = [""]
        for text in (f".{key}({value})" for key, value in values.items()):
            if lines[-1] and len(lines[-1]) + len(text) > 88:
                lines.append("")
            lines[-1] += f"{text}, "
        return "\n    " + "\n    ".join(line.strip() for line in lines).removesuffix(",") + "\n"

    flat = [", ".join(f".{k}({v})" for k, v in values.items()) for values in (parameters, ports)]
    line = f"curvesmith_{module}{f' #({flat[0]})' if parameters else ''} {name} ({flat[1]});"
    if len(line) <= 104:
        return line
    settings = f" #({connections(parameters)})" if parameters else ""
    return f"curvesmith_{module}{settings} {name} ({connections(ports)});"


def same(*names: str) -> dict[str, str]:
    """Return ports that are each wired to the signal of their own name."""
    return {name: name for name in names}


@cache
def _library() -> dict[str, Path]:
    folders = (Path(package.__path__[0]) for package in (hardware, buses))
    return {path.stem: path for folder in folders for path in sorted(folder.rglob("*.v"))}


def is_in_library(name: str) -> bool:
    return name in _library()


def library_module(name: str) -> str:
    return _library()[name].read_text(encoding="utf-8")


def _hand_written(name: str, from_plugin: str | None) -> str:
    if not is_in_library(name):
        if from_plugin is None:
            raise InputError(f"the module curvesmith_{name} is used, but no {name}.v has it.")
        return from_plugin
    text = library_module(name)
    if from_plugin not in (None, text):
        raise InputError(
            f"{name}.v, beside a plug-in, has the name of one of curvesmith's own modules. "
            "Rename the file and its module."
        )
    return text


def with_library(generated: Mapping[str, str]) -> dict[str, str]:
    """Return the generated modules, and the hand-written ones that they use."""
    modules, added = dict(generated), plugin_verilog()
    pending = list(modules.values())
    while pending:
        for name in _MODULE.findall(_COMMENT.sub("", pending.pop())):
            if name not in modules:
                modules[name] = _hand_written(name, added.get(name))
                pending.append(modules[name])
    return modules


def gather(
    generated: Mapping[str, str], prefix: str, rewritten: Mapping[str, str] | None = None
) -> tuple[dict[str, str], int]:
    """Return the files of `rtl/`, and their ID.

    `generated` has each module's text by its name after `curvesmith_`, with "top" for the top.
    The hand-written modules that they use are added, as they are or from `rewritten`, and the
    wiring is checked.
    The ID is a hash of all but the comments.
    """
    modules = with_library({**generated, **(rewritten or {})})
    check_wiring(modules, generated)
    modules["top"] = re.sub(r"\bcurvesmith_top\b", "\0", modules["top"])
    files = {
        f"rtl/{prefix}{'' if name == 'top' else '_' + name}.v": rename(text, prefix).replace(
            "\0", prefix
        )
        for name, text in sorted(modules.items())
    }
    essence = " ".join(_COMMENT.sub("", "\n".join(files.values())).split())
    identity = int.from_bytes(hashlib.sha256(essence.encode()).digest()[:4])
    literal = f"32'h{identity:08x}"
    files = {path: _ANY_TIMESCALE + text.replace(ID_MARK, literal) for path, text in files.items()}
    return files, identity
