"""Proves the top module, with the core cut out: each transfer on the bus is one access to the core.

A protocol's rules say what the master must do, and what must then follow. They may look one cycle
back. They are written here from the specifications, and share nothing with the bus masters that
test the adapters.

Ref: Arm IHI 0024 (APB), IHI 0022 (AXI) and IHI 0033 (AHB); OpenCores, Wishbone B4.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from curvesmith.buses import BUSES
from curvesmith.folder.manifest import Manifest
from curvesmith.proof.circuit.induction import Induction
from curvesmith.proof.circuit.netlist import Instance, Machine
from curvesmith.proof.circuit.terms import (
    FALSE,
    TRUE,
    Term,
    concat,
    const,
    every,
    mux,
    symbol,
)
from curvesmith.proof.obligations import UnprovedError
from curvesmith.proof.shell.port import check_ports, own_pins

_SLVERR = 2


class _Link:
    """The top module's pins and the host port's, by name."""

    def __init__(self, top: Machine, core: Instance, manifest: Manifest) -> None:
        self._terms = top.inputs | top.outputs
        ports = ((n.replace("bus_", "host_"), t) for n, t in (core.inputs | core.outputs).items())
        self._terms |= {name: term for name, term in ports if "host_" in name}
        pin = top.inputs[manifest.reset.pin]
        self.reset = pin if manifest.reset_active == "high" else ~pin
        # An access's second cycle, and the one after if the core gave an error.
        self.answering, self.failed = (
            symbol(("model", "answering"), 1),
            symbol(("model", "failed"), 1),
        )
        writing = symbol(("model", "writing"), 1)  # only to tell the invariant's modes apart
        model = {
            writing: self["host_request"] & self["host_write"] & ~self.reset,
            self.answering: self["host_request"] & ~self.reset,
            self.failed: self.answering & self["host_error"] & ~self.reset,
        }
        self.induction = Induction(
            replace(top, following=top.following | model),
            reset=self.reset,
            mode=concat(*model),
            landmarks=list(model),
            stimulus=lambda random: {},
        )
        self.induction.close(TRUE)
        self.earlier = self.induction.earlier
        self.given: list[Term] = []  # what the master must do

    def __getitem__(self, name: str) -> Term:
        if name not in self._terms:
            raise UnprovedError(f"the core's {name} is not connected")
        return self._terms[name]

    def was(self, condition: Term) -> Term:
        """Say that `condition` held a cycle ago, and not in a reset."""
        return self.earlier(condition & ~self.reset)

    def held(self, *names: str) -> Term:
        return every(self.earlier(self[name]).equals(self[name]) for name in names)

    def carries(self, write: Term, address: Term, data: Term, strobe: Term) -> Term:
        written = self["host_wdata"].equals(data) & self["host_strobe"].equals(strobe)
        asked = self["host_write"].equals(write) & self["host_address"].equals(address)
        return asked & write.implies(written)

    def shows(self, name: str, condition: Term) -> Term:
        """Say that a pin has the core's read data when `condition` holds, and otherwise 0."""
        return self[name].equals(mux(condition, self["host_rdata"], const(0, self[name].width)))


def _word_of(address: Term) -> Term:
    return address & ~3


def _apb(link: _Link) -> Iterator[tuple[str, Term]]:
    setup, access = link["psel"] & ~link["penable"], link["psel"] & link["penable"]
    link.given += [
        access.equals(link.was(setup)),
        access.implies(link.held("pwrite", "paddr", "pwdata")),
    ]
    yield "a transfer is not one request", link["host_request"].equals(setup)
    payload = link.carries(link["pwrite"], link["paddr"], link["pwdata"], const(-1, 4))
    yield "a transfer reaches the core changed", link["psel"].implies(payload)
    yield "pready", access.implies(link["pready"])
    yield "prdata", link.shows("prdata", access & ~link["pwrite"])
    yield "pslverr", link["pslverr"].equals(access & link["host_error"])


def _wishbone(link: _Link) -> Iterator[tuple[str, Term]]:
    selected, write = link["wb_cyc_i"] & link["wb_stb_i"], link["wb_we_i"]
    waits = selected & link.was(selected & ~link["wb_ack_o"] & ~link["wb_err_o"])
    link.given += [waits.implies(link.held("wb_we_i", "wb_adr_i", "wb_dat_i", "wb_sel_i"))]
    answers = selected & link.answering
    yield "a cycle is not one request", link["host_request"].equals(selected & ~link.answering)
    payload = link.carries(write, _word_of(link["wb_adr_i"]), link["wb_dat_i"], link["wb_sel_i"])
    yield "a cycle reaches the core changed", mux(selected, payload, link["host_strobe"].equals(0))
    yield "wb_ack_o", link["wb_ack_o"].equals(answers & ~link["host_error"])
    yield "wb_err_o", link["wb_err_o"].equals(answers & link["host_error"])
    yield "wb_dat_o", link.shows("wb_dat_o", answers & ~write)


def _axi4_lite(link: _Link) -> Iterator[tuple[str, Term]]:
    def pin(name: str) -> Term:
        return link[f"s_axi_{name}"]

    for channel, payload in (("aw", ["awaddr"]), ("w", ["wdata", "wstrb"]), ("ar", ["araddr"])):
        valid, stays = pin(f"{channel}valid"), link.held(*(f"s_axi_{name}" for name in payload))
        link.given.append(link.was(valid & ~pin(f"{channel}ready")).implies(valid & stays))
    can_write = pin("awvalid") & pin("wvalid") & ~pin("bvalid")
    can_read = pin("arvalid") & ~pin("rvalid")
    write, request = link["host_write"], link["host_request"]
    yield "a transfer is not one request", request.equals((can_write | can_read) & ~link.answering)
    yield "a request is of the wrong kind", request.implies(mux(write, can_write, can_read))
    address = _word_of(mux(write, pin("awaddr"), pin("araddr")))
    carried = link.carries(write, address, pin("wdata"), pin("wstrb"))
    yield "a transfer reaches the core changed", (request | link.answering).implies(carried)
    writes, reads = link.answering & write, link.answering & ~write
    for name, ready in (("awready", writes), ("wready", writes), ("arready", reads)):
        yield f"s_axi_{name}", pin(name).equals(ready)
    response = mux(link["host_error"], const(_SLVERR, 2), const(0, 2))
    for channel, answered, answer in (
        ("b", writes, {"bresp": response}),
        ("r", reads, {"rresp": response, "rdata": link["host_rdata"]}),
    ):
        waits = link.was(pin(f"{channel}valid") & ~pin(f"{channel}ready"))
        yield f"s_axi_{channel}valid", pin(f"{channel}valid").equals(waits | link.was(answered))
        for name, value in answer.items():
            # While it is not valid, it can only stay or become 0.
            old = mux(waits | ~pin(name).equals(0), link.earlier(pin(name)), pin(name))
            yield (
                f"s_axi_{name}",
                pin(name).equals(mux(link.was(answered), link.earlier(value), old)),
            )
        busy = link.was(request & (write if channel == "b" else ~write))
        yield f"a second answer on {channel}", busy.implies(~pin(f"{channel}valid"))


def _ahb_lite(link: _Link) -> Iterator[tuple[str, Term]]:
    address, size, request = link["haddr"], link["hsize"], link["host_request"]
    accepts = link["hsel"] & link["hready"] & link["hreadyout"] & link["htrans"][1]
    link.given += [link.was(~link["hreadyout"]).implies(link.held("hwdata"))]
    aligned = size.equals(0) | size.equals(1) & ~address[0] | size.equals(2) & address[:2].equals(0)
    lanes = [
        mux(size[0], address[1].equals(byte >> 1), size[1] | address[:2].equals(byte))
        for byte in range(4)
    ]
    yield "a transfer is not one request", request.equals(link.was(accepts))
    write, word, strobe = map(link.earlier, (link["hwrite"], _word_of(address), concat(*lanes)))
    refused = ~link["host_address"][:2].equals(0)
    carried = mux(link.earlier(aligned), link.carries(write, word, link["hwdata"], strobe), refused)
    yield "a transfer reaches the core changed", request.implies(carried)
    kept = link.held("host_write", "host_address", "host_strobe", "host_wdata")
    yield "a transfer changes before its answer", link.answering.implies(kept)
    fails = link.answering & link["host_error"]
    yield "hreadyout", link["hreadyout"].equals(~request & ~fails)
    yield "hresp", link["hresp"].equals(fails | link.failed)
    yield "hrdata", link.shows("hrdata", link.answering & ~link["host_write"])


_PROTOCOLS: dict[str, Callable[[_Link], Iterator[tuple[str, Term]]]] = {
    "apb": _apb,
    "wishbone": _wishbone,
    "axi4-lite": _axi4_lite,
    "ahb-lite": _ahb_lite,
}


def prove_bus(top: Machine, core: Instance, manifest: Manifest) -> None:
    if manifest.bus not in _PROTOCOLS:
        raise UnprovedError(f"the prover has no rules for the bus {manifest.bus}")
    pins = BUSES[manifest.bus].ports(manifest.address_bits)
    inputs = {pin.name: pin.width for pin in pins if pin.direction == "input"}
    outputs = {pin.name: pin.width for pin in pins if pin.direction == "output"}
    own_inputs, own_outputs = own_pins(manifest)
    check_ports(top, inputs | own_inputs | {manifest.reset.pin: 1}, outputs | own_outputs)
    link = _Link(top, core, manifest)
    claims = list(_PROTOCOLS[manifest.bus](link))
    wired = [(core.inputs.get("rst"), link.reset)]
    wired += [(core.inputs.get(pin), top.inputs[pin]) for pin in own_inputs]
    wired += [(core.outputs.get(pin), top.outputs[pin]) for pin in own_outputs]
    # These hold in any state, the one before the first reset too.
    if any(inner is not outer for inner, outer in wired):
        raise UnprovedError("the reset, the interrupt or a pin does not go straight to the core")
    steady = link.held("host_address", "host_write")
    claims += [
        ("a request comes during an access", (link["host_request"] & link.answering).equals(FALSE)),
        ("an access changes", link.answering.implies(steady | link["host_strobe"].equals(0))),
    ]
    for reason, claim in claims:
        link.induction.require(
            claim,
            f"{manifest.bus}: {reason} breaks the protocol" if " " not in reason else reason,
            link.given,
        )
