"""Simulates a netlist on 64 sets of inputs at once. `gates.c` does the work."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from curvesmith.measure.activity.delays import Delays
from curvesmith.measure.asic.liberty import translate
from curvesmith.measure.asic.library import Library
from curvesmith.measure.asic.netlist import HIGH, LOW, Instance, Netlist
from curvesmith.simulate.toolchain import shared_library
from curvesmith.support.errors import ToolError

LANES = 64
_PC_BITS = 16
ADDRESSES = 1 << _PC_BITS  # of microcode, that a recording can tell apart
MOST_WATCHED = 48  # nets

_LANE_NUMBERS = np.arange(LANES, dtype=np.uint64)
_ALL = (1 << LANES) - 1
_COUNTS = ("signals", "first_flop", "flops", "batches", "clocks", "pc_bits", "done", "timed")
_TABLES = ("batch", "source", "operand", "flop", "clock", "pc", "weight", "delay")
_STATE = ("value", "previous", "toggles", "glitches", "first_edge", "moved")
_MOST_INPUTS, _NO_FUNCTION = 32, -1  # as in gates.c
_BATCH = 64  # signals at most. Smaller batches rest more often, but take longer to check
_AND = "(IN(0) & IN(1))"


class _Circuit(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int32) for name in _COUNTS),
        *((name, ctypes.c_void_p) for name in _TABLES + _STATE),
    )


class _Gate(NamedTuple):
    function: str
    output: int
    inputs: tuple[int, ...]


class Trace(NamedTuple):
    """One run, cycle by cycle."""

    energy: NDArray[np.float32]  # pJ
    pc: NDArray[np.uint16]

    @classmethod
    def join(cls, parts: Sequence[Trace]) -> Trace:
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


@dataclass(frozen=True)
class Recording:
    """Consecutive cycles: each array has a row for a cycle and a column for a lane."""

    energy: NDArray[np.float32]  # pJ
    pc: NDArray[np.uint16]
    running: NDArray[np.bool_]
    watched: NDArray[np.uint64]  # a bit for each watched net

    def lane(self, lane: int) -> Trace:
        """Return the cycles in which a lane was running."""
        rows = self.running[:, lane]
        return Trace(self.energy[rows, lane], self.pc[rows, lane])


class GateSimulator:
    """Every flip-flop starts at 0.

    `weights` is the energy of a toggle, by net. `pc` is the nets of a number to record, and
    `watched` any others. A recording ends when the net `done` is high in every lane.

    With `delays`, only lane 0 is measured, and its glitches are too. Every cycle is taken to be
    long enough for the gates to settle.
    """

    def __init__(
        self,
        netlist: Netlist,
        library: Library,
        weights: Mapping[int, float],
        *,
        pc: Sequence[int] = (),
        watched: Sequence[int] = (),
        done: int = LOW,
        delays: Delays | None = None,
    ) -> None:
        if watched:
            pc = [*pc, *[LOW] * (_PC_BITS - len(pc)), *watched[:MOST_WATCHED]]
        self._netlist = netlist
        self._clocks = netlist.clock_nets()
        logic = _Logic(netlist, hidden_state=delays is not None)
        if max((len(gate.inputs) for gate in logic.gates), default=0) > _MOST_INPUTS:
            raise ToolError(f"{library.path}: a cell has more than {_MOST_INPUTS} inputs")
        inputs = [LOW, HIGH, *(net for nets in netlist.inputs.values() for net in nets)]
        order = [*inputs, *logic.flops, *(gate.output for gate in logic.gates)]
        # An undriven net stays at signal 0, which is low.
        self._signal = signal = np.zeros(logic.net_count, np.int32)
        signal[order] = np.arange(len(order))

        functions = sorted(_functions(library) | {gate.function for gate in logic.gates})
        numbers = {function: number for number, function in enumerate(functions)}
        batches = _Batches(
            len(order) - len(logic.gates),
            [(numbers[gate.function], signal[list(gate.inputs)].tolist()) for gate in logic.gates],
        )
        clocks = signal[sorted(self._clocks)].tolist()
        pulse = {net: 2 if net in self._clocks else 1 for net in order}
        self._arrays: dict[str, NDArray[Any]] = {
            "batch": np.array(batches.rows, np.int32),
            "source": np.array(batches.sources, np.int32),
            "operand": np.array(batches.operands, np.int32),
            "flop": signal[[net for nets in logic.flops.values() for net in nets]],
            "clock": np.array([(each, batches.of[each]) for each in clocks], np.int32),
            "pc": signal[list(pc)],
            "weight": np.array([weights.get(net, 0) * pulse[net] for net in order], np.float32),
            "delay": np.array([(delays or {}).get(net, (0, 0))[::-1] for net in order], np.int64),
            **{name: np.zeros(len(order), np.uint64) for name in _STATE},
            "first_edge": np.zeros(len(order), np.int32),
            "moved": np.zeros(len(batches.rows), np.uint8),
        }
        self._circuit = _Circuit(
            signals=len(order),
            first_flop=len(inputs),
            flops=len(logic.flops),
            batches=len(self._arrays["batch"]),
            clocks=len(self._clocks),
            pc_bits=len(pc),
            done=int(signal[done]),
            timed=delays is not None,
            **{name: array.ctypes.data for name, array in self._arrays.items()},
        )
        self._native = _compile(functions)
        self.clear()

    def clear(self) -> None:
        """Go back to the start, with every flip-flop, input and count at 0."""
        for name in _STATE:
            self._arrays[name].fill(0)
        self._arrays["value"][self._signal[[HIGH, *self._netlist.inputs["clk"]]]] = _ALL

    def set(self, inputs: Mapping[str, int | Sequence[int]]) -> None:
        """Drive inputs, each with one value for all lanes or with a value for each lane."""
        for port, values in inputs.items():
            nets = self._netlist.inputs[port]
            lanes = np.broadcast_to(np.array(values, np.uint64), LANES)
            bits = lanes >> np.arange(len(nets), dtype=np.uint64)[:, None] & np.uint64(1)
            self._arrays["value"][self._signal[nets]] = (bits << _LANE_NUMBERS).sum(axis=1)

    def get(self, port: str) -> list[int]:
        """Return each lane's value of an output, during the last `step`."""
        words = self._arrays["previous"][self._signal[self._netlist.outputs[port]]].tolist()
        return [
            sum((word >> lane & 1) << bit for bit, word in enumerate(words))
            for lane in range(LANES)
        ]

    def step(self) -> None:
        """Run a cycle that is not measured."""
        self._native.gates_step(ctypes.byref(self._circuit))

    def record(self, limit: int) -> Recording:
        """Run and measure `limit` cycles, or fewer if every lane is done before."""
        energy = np.empty((limit, LANES), np.float32)
        pc = np.empty((limit, LANES), np.uint64)
        running = np.empty((limit, 1), np.uint64)
        rows = (ctypes.c_void_p(array.ctypes.data) for array in (energy, pc, running))
        cycles = self._native.gates_record(ctypes.byref(self._circuit), limit, *rows)
        if cycles < 0:
            raise ToolError(f"{self._netlist.name} has more glitches in a cycle than memory holds")
        lanes = running[:cycles] >> _LANE_NUMBERS & np.uint64(1)
        watched = pc[:cycles] >> np.uint64(_PC_BITS)
        return Recording(
            energy[:cycles], pc[:cycles].astype(np.uint16), lanes.astype(bool), watched
        )

    def toggles(self) -> list[int]:
        """Return each net's toggles from one settled cycle to the next, over the running lanes."""
        counts = self._arrays["toggles"][self._signal[: self._netlist.net_count]]
        counts[sorted(self._clocks)] *= np.uint64(2)
        return [int(count) for count in counts]

    def glitches(self) -> list[int]:
        """Return each net's further toggles, within the cycles. Without delays there are none."""
        counts = self._arrays["glitches"][self._signal[: self._netlist.net_count]]
        return [int(count) for count in counts]


class _Batches:
    """The tables of `Batch` in gates.c, for `held` inputs and flip-flops and then the gates.

    A gate is its function's number and its input signals.
    """

    def __init__(self, held: int, gates: Sequence[tuple[int, list[int]]]) -> None:
        self.rows: list[tuple[int, ...]] = []
        self.sources: list[int] = []
        self.operands: list[int] = []
        self.of: list[int] = []  # each signal's batch
        for function, like in groupby([*[(_NO_FUNCTION, [])] * held, *gates], key=itemgetter(0)):
            while batch := list(islice(like, _BATCH)):
                self._add(function, len(batch), [each for _, inputs in batch for each in inputs])

    def _add(self, function: int, count: int, operands: list[int]) -> None:
        first = len(self.of)
        self.of += [len(self.rows)] * count
        sources = sorted({self.of[each] for each in operands}, reverse=True)
        self.rows.append(
            (function, first, count, len(self.operands), len(self.sources), len(sources))
        )
        self.sources += sources
        self.operands += operands


class _Logic:
    """A netlist as one-output gates, in order of evaluation, and plain flip-flops.

    With `hidden_state`, a flip-flop's every output is a gate, which can then have a delay.
    """

    def __init__(self, netlist: Netlist, *, hidden_state: bool) -> None:
        self._hidden_state = hidden_state
        self.net_count = netlist.net_count
        self.gates: list[_Gate] = []
        self.flops: dict[int, tuple[int, int]] = {}  # state: next state, clock
        self._clocks = netlist.clock_nets()
        self._last: list[_Gate] = []
        for level in netlist.levels():
            self.gates += sorted(gate for instance in level for gate in self._split(instance))
        self.gates += sorted(self._last)

    def _split(self, instance: Instance) -> list[_Gate]:
        cell, nets = instance.cell, instance.nets
        if pins := cell.clock_gate:
            return [_Gate(_AND, nets[pins.output], (nets[pins.clock], nets[pins.enable]))]
        outputs = {net: pin.function for pin, net in instance.outputs()}
        if not (storage := cell.storage):
            return [_gate(function, net, nets) for net, function in outputs.items()]

        if nets.get(storage.clock) not in self._clocks:
            raise ToolError(f"{instance.unit}: a {cell.name} does not take the rising edge of clk")
        direct = [net for net, function in outputs.items() if function == storage.state]
        state = direct[0] if direct and not self._hidden_state else self._new_net()
        if (following := nets.get(storage.next_state)) is None:
            following = self._new_net()
            self._last.append(_gate(storage.next_state, following, nets | {storage.state: state}))
        self.flops[state] = following, nets[storage.clock]
        return [
            _gate(function, net, nets | {storage.state: state})
            for net, function in outputs.items()
            if net != state
        ]

    def _new_net(self) -> int:
        self.net_count += 1
        return self.net_count - 1


def _gate(function: str, output: int, nets: Mapping[str, int]) -> _Gate:
    expression, names = _expression(function)
    known = {"0": LOW, "1": HIGH, **nets}
    return _Gate(expression, output, tuple(known[name] for name in names))


@cache
def _expression(function: str) -> tuple[str, tuple[str, ...]]:
    """Return a function in C, and the names that IN(0), IN(1), ... stand for."""
    names: dict[str, int] = {}
    text = translate(function, lambda name: f"IN({names.setdefault(name, len(names))})")
    return text, tuple(names)


def _functions(library: Library) -> set[str]:
    """Return the functions of all cells, so that one build serves every netlist."""
    pins = (pin for cell in library.cells.values() for pin in cell.outputs.values())
    return {_AND, *(_expression(pin.function)[0] for pin in pins if pin.function)}


def _compile(functions: list[str]) -> ctypes.CDLL:
    lines = [
        f"FUNCTION({number}, {len(set(re.findall(r'[0-9]+', function)))}, {function})\n"
        for number, function in enumerate(functions)
    ]
    names = ("gates.c", "sums.h")
    sources = {name: (files(__package__) / name).read_text(encoding="utf-8") for name in names}
    return ctypes.CDLL(str(shared_library({**sources, "functions.h": "".join(lines)}, "c")))
