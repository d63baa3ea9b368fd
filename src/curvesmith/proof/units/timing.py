"""Finds what a unit's result is, as a term over its operands, at each timing that a run has.

The unit's controls are constants in every cycle of a run, so its own control state is too. That is
followed through the whole run, with all data unknown. Each use is then simulated from the state in
which it begins. Every register's old data, and every port in every other cycle, is a symbol of its
own, so a result that leans on one cannot be proved.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle as cycle_through
from itertools import islice
from typing import NamedTuple

from curvesmith.algebra import Field
from curvesmith.folder.hints import InstructionHint, ModulusHint
from curvesmith.proof.circuit.netlist import Machine
from curvesmith.proof.circuit.simulator import Simulator, State, constants_of
from curvesmith.proof.circuit.terms import TRUE, Term, const, parts_of, symbol
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.program.run import Run
from curvesmith.proof.shell.rules import CLEAR
from curvesmith.support.rounding import ceil_div


class Arrival(NamedTuple):
    operand: str
    port: str
    cycle: int | None  # None if it never comes, and so is 0
    bound: int  # it is below this


class Use(NamedTuple):
    """A result that the program reads in the cycle `read`."""

    unit: str
    instruction: int  # its place among the unit's hints
    start: int
    read: int
    arrivals: tuple[Arrival, ...]


class Window(NamedTuple):
    """All that a use depends on. Its cycles count from its first."""

    instruction: int
    state: int
    controls: tuple[tuple[int, ...], ...]
    arrivals: tuple[Arrival, ...]


def field_of(instruction: InstructionHint, fields: Mapping[str, Field]) -> Field:
    field = fields.get(instruction.domain or "")
    if field is None or not 0 < instruction.scale < field.size:
        raise UnprovedError(f"the hint for {instruction.computes} has no valid domain and scale")
    return field


class Timing:
    """`wired` has the terms that drive the unit in the core."""

    def __init__(
        self, machine: Machine, wired: Mapping[str, Term], operand_ports: set[str]
    ) -> None:
        self.machine = machine
        self.windows: dict[Window, str] = {}  # each with a place where it occurs
        self._data = [port for port in machine.inputs if port in operand_ports]
        self._controls = [port for port in machine.inputs if port not in operand_ports]
        self._tied = {port: term for port, term in wired.items() if term.value is not None}
        self._simulator = Simulator(machine)
        self._states: list[State] = []
        self._numbers: dict[tuple[object, ...], int] = {}
        self._steps: dict[tuple[int, tuple[int, ...]], int] = {}
        self._rest = self._find_rest()

    def _step(self, state: State, controls: Mapping[str, Term]) -> State:
        inputs = self.machine.inputs
        self._simulator.drive({each: each for each in (*inputs.values(), *self.machine.undefined)})
        self._simulator.drive(state | {inputs[port]: value for port, value in controls.items()})
        self._simulator.tick()
        return constants_of(self._simulator.state())

    def _find_rest(self) -> int:
        """Return the state that covers the unit after a clear and any number of idle cycles."""
        state = {register: register for register in self.machine.following}
        if CLEAR in self._controls:
            state = self._step(state, self._tied | {CLEAR: TRUE})
        idle = {port: const(0, self.machine.inputs[port].width) for port in self._controls}
        while True:
            wider = constants_of(state, self._step(state, idle | self._tied))
            if self._number(wider) == self._number(state):
                return self._number(state)
            state = wider

    def _number(self, state: State) -> int:
        key = tuple(constant_bits(value) for value in state.values())
        if key not in self._numbers:
            self._numbers[key] = len(self._states)
            self._states.append(state)
        return self._numbers[key]

    def _constants(self, controls: Sequence[int]) -> dict[str, Term]:
        pairs = zip(self._controls, controls, strict=True)
        return {port: const(value, self.machine.inputs[port].width) for port, value in pairs}

    def note(self, run: Run, unit: str, uses: Sequence[Use], operation: str) -> None:
        """Add the windows of a run's uses of this unit."""
        ports, states = run.ports[unit], [self._rest]
        controls: list[tuple[int, ...]] = []
        for cycle in range(run.cycles):
            values = [ports[port][cycle].value for port in self._controls]
            if None in values:
                port = self._controls[values.index(None)]
                raise UnprovedError(f"{run.where(cycle)}, {unit}.{port} depends on data")
            controls.append(tuple(value or 0 for value in values))
            step = states[-1], controls[-1]
            if step not in self._steps:
                following = self._step(self._states[step[0]], self._constants(step[1]))
                self._steps[step] = self._number(following)
            states.append(self._steps[step])
        for use in uses:
            first = min([use.start, *(a.cycle for a in use.arrivals if a.cycle is not None)])
            arrivals = tuple(
                each if each.cycle is None else each._replace(cycle=each.cycle - first)
                for each in use.arrivals
            )
            window = Window(
                use.instruction, states[first], tuple(controls[first : use.read + 1]), arrivals
            )
            if window not in self.windows:
                self.windows[window] = f"{operation}, {run.where(use.start)}"

    def note_descriptions(
        self, instructions: Sequence[InstructionHint], fields: Mapping[str, Field]
    ) -> None:
        """Add a window for each instruction alone, from rest, with every operand at its latest."""
        for number, each in enumerate(instructions):
            if each.strobe not in self._tied:  # or else the core never starts it
                self.windows[self._described(number, each, fields, self._rest, {})] = (
                    "its description"
                )

    def note_under_modulus(
        self, number: int, each: InstructionHint, fields: Mapping[str, Field], modulus: ModulusHint
    ) -> None:
        """Add an instruction's windows once its modulus is set: alone, and among others like it."""
        state = self._states[self._rest]
        for cycle in range(modulus.setup_cycles):
            state = self._step(state, self._given(modulus.held | {modulus.pulsed: cycle == 0}))
        alone = self._described(number, each, fields, self._number(state), modulus.held)
        self.windows[alone] = f"{each.domain}, alone"

        start, *waiting = alone.controls
        interval = max(1, each.interval)
        turn = [start, *[waiting[-1] if waiting else start] * (interval - 1)]
        for controls in islice(cycle_through(turn), interval * ceil_div(each.latency, interval)):
            state = self._step(state, self._constants(controls))
        busy = tuple(islice(cycle_through(turn), len(alone.controls)))
        among_others = alone._replace(state=self._number(state), controls=busy)
        self.windows[among_others] = f"{each.domain}, as often as it can start"

    def _given(self, values: Mapping[str, int]) -> dict[str, Term]:
        """Return the controls, each 0 unless it is tied or has one of these values."""
        return self._constants([values.get(port, 0) for port in self._controls]) | self._tied

    def _described(
        self,
        number: int,
        each: InstructionHint,
        fields: Mapping[str, Field],
        state: int,
        held: Mapping[str, int],
    ) -> Window:
        first = min([0, *(operand.latest for operand in each.operands.values())])
        strobes = {(each.strobe, 0), *((o.strobe, o.latest) for o in each.operands.values())}
        controls = []
        for cycle in range(first, each.latency + 1):
            strobed = {port: 1 for port, at in strobes if port and at == cycle}
            given = self._given({**held, **strobed})
            controls.append(tuple(given[port].detail for port in self._controls))
        bound = field_of(each, fields).size if each.domain else 0
        arrivals = (
            Arrival(n, o.port, None if o.strobe in self._tied else o.latest - first, bound)
            for n, o in each.operands.items()
        )
        return Window(number, state, tuple(controls), tuple(arrivals))

    def operands(self, window: Window) -> dict[str, Term]:
        """Return a term for each operand. Two that come in one place at one time are one."""
        placed: dict[tuple[str, int | None], Term] = {}
        operands = {}
        for each in window.arrivals:
            if each.port not in self._data:
                raise UnprovedError(f"a hint names the port {each.port}, which it does not have")
            width = self.machine.inputs[each.port].width
            term = const(0, width) if each.cycle is None else symbol(each.operand, width)
            operands[each.operand] = placed.setdefault((each.port, each.cycle), term)
        return operands

    def replay(
        self, window: Window, operands: Mapping[str, Term], watched: Sequence[Term] = ()
    ) -> Iterator[Simulator]:
        """Yield the simulator in each cycle of a window."""
        simulator = Simulator(self.machine, watched) if watched else self._simulator
        inputs = self.machine.inputs
        simulator.drive(self._states[window.state])
        for cycle, controls in enumerate(window.controls):
            free = [*(inputs[port] for port in self._data), *self.machine.undefined]
            values = {each: symbol((each.detail, cycle), each.width) for each in free}
            values |= {inputs[port]: value for port, value in self._constants(controls).items()}
            values |= {
                inputs[a.port]: operands[a.operand] for a in window.arrivals if a.cycle == cycle
            }
            if cycle:
                simulator.tick()
            simulator.drive(values)
            yield simulator

    def result(self, window: Window) -> Term:
        *_, last = self.replay(window, self.operands(window))
        return last[self.machine.outputs["result"]]


def constant_bits(term: Term) -> tuple[tuple[int, int, int | None], ...]:
    return tuple((low, part.width, part.value) for low, part in parts_of(term))
