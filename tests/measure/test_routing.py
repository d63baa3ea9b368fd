"""When the router is stopped. test_fpga.py routes a real netlist."""

import pytest

from curvesmith.measure.routing import left_when_hopeless


def log(left_after):
    """Yield nextpnr's progress lines, for ever if `left_after` never reaches 0."""
    yield "Info:    IterCnt |  w/ripup   wo/ripup |  w/r  wo/r |      arcs| batch(sec) total(sec)|"
    for steps in range(1000, 10**9, 1000):
        left = max(0, left_after(steps))
        yield f"Info: {steps:10} |    20175      57824 |  243   757 | {left:9}|    2.46    97.57|"
        if not left:
            return


@pytest.mark.parametrize(
    ("left_after", "left"),
    [
        (lambda steps: 70_000 - steps // 4, 0),
        (lambda steps: 90_000 - steps // 10, 0),
        (lambda steps: 110_000 - steps // 10, 104_900),
        (lambda steps: max(12, 20_000 - steps), 12),
        (lambda steps: 12 if steps < 45_000 else 0, 0),
        (lambda steps: 500 + steps // 1000, 551),
    ],
    ids=["quick", "slow", "too slow", "stuck near the end", "stuck for a while", "losing ground"],
)
def test_the_router_is_stopped_only_if_its_pace_would_not_finish(left_after, left):
    assert left_when_hopeless(log(left_after)) == left
