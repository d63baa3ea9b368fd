"""The measurements that several papers' tables share."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple

from curvesmith.api.cores import CoreFolder, Settings, locate_core
from curvesmith.api.power import power
from curvesmith.emit.rtl.verilog import gather
from curvesmith.measure.asic.report import measure_asic
from curvesmith.measure.cycles import SEED, most_cycles
from curvesmith.measure.fpga import FpgaReport, measure_fpga
from curvesmith.simulate import Rtl
from curvesmith.studies.papers.figures import Figure, Measurement, Result, Values
from curvesmith.support.cache import digest

ONE_RECIPE = (
    "Each area is from one synthesis, with Yosys's `-nowidelut`. `report` also tries without that "
    "option, so it may find fewer LUTs."
)

_TRIALS = 3
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)


class Area(NamedTuple):
    lut: Figure
    ff: Figure
    dsp: Figure
    bram: Figure


def on_core(
    kind: str,
    design: str,
    settings: Settings,
    run: Callable[[CoreFolder], Values | Result],
    *,
    needs_synthesis: bool = False,
) -> Measurement:
    """Declare that `run` measures the core of a design."""

    def identify() -> str:
        core = locate_core(design, settings)
        return f"{core.manifest.id:08x}{'' if needs_synthesis else _software_id(core)}"

    def measure() -> Result:
        found = run(locate_core(design, settings))
        return found if isinstance(found, Result) else Result(found)

    changes = (f"{key}={_as_set(value)}" for key, value in sorted((settings or {}).items()))
    subject = " ".join([design, *changes])
    return Measurement(kind, subject, identify, measure, needs_synthesis=needs_synthesis)


def cycles(design: str, settings: Settings = None) -> Figure:
    """A multiplication's cycles on the Verilog, with every answer checked."""
    return on_core("cycles", design, settings, lambda core: {"cycles": core.cycles()})["cycles"]


def operation_cycles(preset: str, operation: str, settings: Settings = None) -> Figure:
    """The most cycles that an operation takes on a few random inputs."""

    def run(core: CoreFolder) -> Values:
        trials = core.design.operations[operation].random_trials(_TRIALS, SEED)
        return {"cycles": most_cycles(core.path, trials)}

    return on_core(f"cycles:{operation}", preset, settings, run)["cycles"]


def area(design: str, target: str, settings: Settings = None, *, every_recipe: bool = True) -> Area:
    """What `report` gives for an FPGA."""
    return _area_of(_on_fpga(design, target, settings, every_recipe))


def clock(design: str, settings: Settings = None, *, target: str = "ecp5") -> Figure:
    """MHz after routing, or 0 for a core that does not route."""
    return _on_fpga(design, target, settings, every_recipe=True)["mhz"]


def gates(design: str, settings: Settings = None) -> Measurement:
    """What `report` gives for standard cells: `ge`, `top_ge` and `mhz`."""

    def run(core: CoreFolder) -> Values:
        report = measure_asic(core.path)
        return {"ge": report.ge, "top_ge": report.top_ge, "mhz": report.fmax_mhz or 0}

    return on_core("asic", design, settings, run, needs_synthesis=True)


def energy(design: str, settings: Settings = None) -> Figure:
    """`power`'s estimate for a whole multiplication, in µJ."""

    def run(core: CoreFolder) -> Values:
        return {"energy": power(core.path).energy_uj}

    return on_core("energy", design, settings, run, needs_synthesis=True)["energy"]


def part_area(name: str, rtl: Callable[[], Rtl], target: str, *, every_recipe: bool = True) -> Area:
    """The area of one module alone. Its ID is a hash of its Verilog and parameters."""
    measurement = Measurement(
        target,
        name,
        lambda: digest(rtl().key())[:8],
        lambda: _result(measure_fpga(rtl(), target, every_recipe=every_recipe)),
        needs_synthesis=True,
    )
    return _area_of(measurement)


def part_rtl(module: str, **parameters: int | str) -> Rtl:
    """Return one hand-written module alone, with those that it instantiates."""
    files, _ = gather({"top": f"curvesmith_{module}"}, "part")
    del files["rtl/part.v"]
    return Rtl(files, f"part_{module}", parameters)


def _on_fpga(design: str, target: str, settings: Settings, every_recipe: bool) -> Measurement:
    def run(core: CoreFolder) -> Result:
        rtl = Rtl.of_folder(core.path, core.manifest.core)
        return _result(measure_fpga(rtl, target, every_recipe=every_recipe))

    return on_core(target, design, settings, run, needs_synthesis=True)


def _result(report: FpgaReport) -> Result:
    values = {name: getattr(report, name) for name in Area._fields}
    return Result(values | {"mhz": report.fmax_mhz or 0}, " ".join(report.warnings))


def _area_of(measurement: Measurement) -> Area:
    return Area(*(measurement[name] for name in Area._fields))


def _as_set(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _software_id(core: CoreFolder) -> str:
    """Where firmware or an image holds the program, the Verilog's ID does not cover the cycles."""
    if core.manifest.has_registers and not core.manifest.loads_image:
        return ""
    paths = sorted([*core.path.glob("sw/*.[ch]"), *core.path.glob("image.hex")])
    words = (word for path in paths for word in _C_COMMENT.sub("", path.read_text("utf-8")).split())
    return f"+{digest(words)[:8]}"
