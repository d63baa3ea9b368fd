"""The long tests in named shards, each meant to take under 30 minutes on two cores.

`pytest -m long --shard=NAME` runs one, and `python -m tests.support.shards` lists them. Without the
`=`, pytest takes a name such as `examples` for the folder, and does not load this option.
"""

from collections import defaultdict

import pytest

# Each group's number of shards, and how its tests' ids begin after `tests/`. A test belongs to the
# longest beginning that fits it. If a shard takes too long, raise its group's number. One test runs
# on one core, so keep each under 20 minutes.
GROUPS = {
    "walk": (1, ["walk/"]),
    "compiler": (1, ["algebra/", "catalog/", "compiler/", "design/"]),
    "formulas": (2, ["formulas/"]),
    "units": (1, ["hardware/"]),
    "promises": (2, ["cores/test_promises.py"]),
    "cores": (2, ["cores/"]),
    "folders": (4, ["emit/test_folder.py"]),
    "drivers": (1, ["emit/"]),
    "protocols": (2, ["software/"]),
    "psa": (1, ["psa/", "emit/test_firmware_builds.py", "examples/test_tls13.py"]),
    "hosts": (1, ["buses/", "litex/", "simulate/"]),
    "measure": (1, ["api/", "cli/", "measure/"]),
    "security": (2, ["security/"]),
    "proofs": (2, ["proof/"]),
    "papers": (2, ["studies/"]),
    "manual": (3, ["examples/test_manual.py"]),
    "examples": (1, ["examples/", "plugins/"]),
    "install": (1, ["test_install.py", "test_long_command.py"]),
}
LONG_TESTS = pytest.StashKey[list[str]]()  # the ids of all that were collected, selected or not


def names(group):
    count = GROUPS[group][0]
    return [group] if count == 1 else [f"{group}-{number}" for number in range(1, count + 1)]


def all_names():
    return [name for group in GROUPS for name in names(group)]


def deal(tests):
    """Return each shard's tests. A group's go to its shards in turn, as neighbours cost alike."""
    grouped = defaultdict(list)
    for test in tests:
        fitting = [
            (len(start), group)
            for group, (_, starts) in GROUPS.items()
            for start in starts
            if test.startswith(f"tests/{start}")
        ]
        if fitting:
            grouped[max(fitting)[1]].append(test)
    return {
        name: grouped[group][index::count]
        for group, (count, _) in GROUPS.items()
        for index, name in enumerate(names(group))
    }


def pytest_addoption(parser):
    parser.addoption("--shard", choices=all_names(), help="run this shard of the long tests")


@pytest.hookimpl(tryfirst=True)  # before -m drops the long ones
def pytest_collection_modifyitems(config, items):
    config.stash[LONG_TESTS] = [item.nodeid for item in items if item.get_closest_marker("long")]
    if shard := config.getoption("shard"):
        wanted = set(deal(config.stash[LONG_TESTS])[shard])
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid not in wanted])
        items[:] = [item for item in items if item.nodeid in wanted]


if __name__ == "__main__":
    print(*all_names())
