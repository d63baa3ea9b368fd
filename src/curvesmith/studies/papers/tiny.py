"""The word-serial preset, on the smallest FPGA and beside an SRAM macro."""

from __future__ import annotations

from collections.abc import Iterator

from curvesmith.api.cores import CoreFolder
from curvesmith.api.power import power
from curvesmith.folder.manifest import DEFAULT_OPERATION
from curvesmith.measure.asic import measure_asic
from curvesmith.studies.papers.figures import Values
from curvesmith.studies.papers.measuring import area, clock, cycles, on_core, operation_cycles
from curvesmith.studies.papers.rows import Origin, Paper, Row

_PRESET = "p256-tiny"
_CYCLES, _FPGA, _ASIC = "1. Cycles", "2. On an iCE40 UP5K", "3. In IHP's 130 nm cells"
_SEVEN_SERIES = "4. On a Xilinx 7-series"

_CRYPTECH = (
    "Cryptech's ecdhp256 (arx-research/cryptech a523724), which checks no input and takes 7,688 "
    "LUTs and 16 DSP blocks of a 7-series FPGA."
)
_DSP_DELAY = "nextpnr leaves out the delay inside a DSP block."
_FLIP_FLOPS = (
    "An estimate at 1 MHz, without glitches, wires or a clock tree. The RAM is clock-gated "
    "flip-flops here. With a macro, add its own energy to the figure without the storage."
)


def all_cycles() -> Iterator[Row]:
    yield Row(
        _CYCLES,
        DEFAULT_OPERATION,
        1_174_008,
        cycles(_PRESET),
        origin=Origin.REMEASURED,
        target=1_200_000,
        caveat=_CRYPTECH,
    )
    for name in ("mul_base", "ecdsa_sign", "ecdsa_verify", "decompress"):
        yield Row(_CYCLES, name, None, operation_cycles(_PRESET, name))
    yield Row(_CYCLES, "mul on curve25519", None, cycles(_PRESET, {"curve": "curve25519"}))


def on_an_ice40() -> Iterator[Row]:
    used, rate = area(_PRESET, "ice40"), clock(_PRESET, target="ice40")
    yield Row(_FPGA, "LUT4s", None, used.lut, target=3_000)
    yield Row(_FPGA, "Flip-flops", None, used.ff)
    yield Row(_FPGA, "DSP blocks", None, used.dsp)
    yield Row(_FPGA, "Block RAMs of 4 kbit", None, used.bram)
    yield Row(_FPGA, "Clock, MHz", None, rate, target=20, at_least=True, caveat=_DSP_DELAY)


def in_standard_cells() -> Iterator[Row]:
    logic = on_core("asic:macros", _PRESET, None, _logic, needs_synthesis=True)
    energy = on_core("energy:units", _PRESET, None, _energy, needs_synthesis=True)
    yield Row(_ASIC, "Gate equivalents, with the ROMs and no RAM", None, logic["ge"], target=25_000)
    yield Row(_ASIC, "RAM, bits", None, logic["bits"])
    yield Row(_ASIC, "Clock without the RAM's access time, MHz", None, logic["mhz"])
    yield Row(_ASIC, "Energy of mul, µJ", None, energy["all"], caveat=_FLIP_FLOPS)
    yield Row(_ASIC, "The same without the storage", None, energy["logic"], caveat=_FLIP_FLOPS)


def on_a_seven_series() -> Iterator[Row]:
    used = area(_PRESET, "xc7")
    yield Row(_SEVEN_SERIES, "LUTs", None, used.lut)
    yield Row(_SEVEN_SERIES, "DSP blocks", None, used.dsp)
    yield Row(_SEVEN_SERIES, "Block RAMs", None, used.bram)


def _logic(core: CoreFolder) -> Values:
    report = measure_asic(core.path, macros=True)
    return {"ge": report.ge, "bits": sum(report.memories.values()), "mhz": report.fmax_mhz or 0}


def _energy(core: CoreFolder) -> Values:
    report = power(core.path)
    share = 1 - report.units["storage"] / report.average_uw
    return {"all": report.energy_uj, "logic": round(share * report.energy_uj, 3)}


PAPER = Paper(
    number=7,
    authors="",
    title="P-256 on the smallest FPGA",
    summary="The preset is `p256-tiny`, on [the word-serial machine](../word-serial.md).",
    tables=(all_cycles, on_an_ice40, in_standard_cells, on_a_seven_series),
)
