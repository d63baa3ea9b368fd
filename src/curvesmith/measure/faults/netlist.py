"""A core as synthesis leaves it, in Verilog that the simulators take."""

from __future__ import annotations

from pathlib import Path

from curvesmith.measure.fpga import recipes
from curvesmith.simulate import Rtl
from curvesmith.support import progress
from curvesmith.support.cache import cached_directory
from curvesmith.support.tools import run_yosys, yosys_version


def mapped_netlist(rtl: Rtl) -> Rtl:
    """Return `rtl` mapped to `xc7` cells as `report` maps it, with each cell's model put in.

    Yosys has no model of a block RAM, so memories are built from LUTs.
    """
    steps = [
        f"{recipes('xc7')[-1]} -nobram -top {rtl.top}",
        "setattr -mod -unset keep_hierarchy",
        "setattr -unset keep_hierarchy",
        "flatten -noscopeinfo",
        f"hierarchy -top {rtl.top} -purge_lib",
        "opt_clean -purge",
        "splitnets",
        "rename -hide w:*",
        "write_verilog -noattr cells.v",
        "design -reset",
        "read_verilog -defer cells.v +/xilinx/cells_sim.v",
        f"hierarchy -top {rtl.top}",
        "proc -norom",
        "flatten -wb -noscopeinfo",
        # Constants are folded, for speed. Nothing here merges two flip-flops.
        "opt_expr -keepdc",
        "opt_clean -purge",
        "rename -hide w:*",
        "write_verilog -noattr netlist.v",
    ]

    def fill(entry: Path) -> None:
        with progress.step(f"Mapping {rtl.top} to xc7"):
            run_yosys([*rtl.yosys_commands(entry), *steps], cwd=entry)

    entry = cached_directory("netlists", [yosys_version(), *steps, *rtl.key()], fill)
    return Rtl({"netlist.v": (entry / "netlist.v").read_text(encoding="utf-8")}, rtl.top)
