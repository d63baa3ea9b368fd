"""`make test-long` leaves no test out, and `.ci/run` lets none skip for want of a file."""

import re
import sys
from pathlib import Path

import pytest

from tests.support import shards
from tests.support.folders import attempt

ROOT = Path(__file__).parents[1]

TESTS = """
import pathlib, pytest
def test_passes(): pass
def test_fails_until_mended(): assert pathlib.Path("mended").exists()
def test_skips_until_mended(): pathlib.Path("mended").exists() or pytest.skip()
"""


def test_every_long_test_is_in_exactly_one_shard(pytestconfig):
    if pytestconfig.args_source is not pytest.Config.ArgsSource.TESTPATHS:
        pytest.skip("it needs all of the tests to be collected")
    tests = pytestconfig.stash[shards.LONG_TESTS]
    dealt = shards.deal(tests)
    found = sorted(test for shard in dealt.values() for test in shard)
    assert found == sorted(tests), "give the others a place in tests/support/shards.py"
    assert [name for name, shard in dealt.items() if not shard] == []


def test_a_test_goes_to_the_longest_beginning_that_fits():
    tests = ["tests/cores/test_promises.py::a", "tests/cores/b", "tests/cores/c", "tests/new/d"]
    dealt = {name: shard for name, shard in shards.deal(tests).items() if shard}
    assert dealt == {"promises-1": tests[:1], "cores-1": tests[1:2], "cores-2": tests[2:3]}


@pytest.mark.long
def test_make_runs_a_shard_that_is_named_like_a_folder():
    make = "make", "--old-file=tools", f"BIN={Path(sys.executable).parent}", "test-long"
    environment = {"PYTEST_ADDOPTS": "--collect-only -q"}
    run = attempt(*make, "SHARDS=examples", "JOBS=0", cwd=ROOT, environment=environment)
    assert run.returncode == 0 and "tests/examples/test_secure_boot.py" in run.stdout
    assert "tests/cores/" not in run.stdout


def test_a_resumed_run_skips_only_what_has_passed_on_the_same_source(tmp_path):
    (tmp_path / "test_some.py").write_text(TESTS)

    def counts():
        options = ["-q", "-p", "tests.support.resuming", "--resume", "--rootdir", tmp_path]
        environment = {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        run = attempt(
            sys.executable, "-m", "pytest", *options, cwd=tmp_path, environment=environment
        )
        return re.findall(r"\d+ (?:passed|failed|skipped)", run.stdout.splitlines()[-1])

    assert counts() == ["1 failed", "1 passed", "1 skipped"]
    (tmp_path / "mended").touch()
    assert counts() == ["2 passed", "1 skipped"]
    (tmp_path / "test_some.py").write_text(TESTS + "\n")
    assert counts() == ["3 passed"]


@pytest.mark.parametrize("missing", ["CURVESMITH_CAVP", "CURVESMITH_LIBERTY"])
def test_ci_stops_at_a_missing_file(missing, tmp_path):
    environment = {"CURVESMITH_CAVP": __file__, "CURVESMITH_LIBERTY": __file__}
    environment |= {missing: str(tmp_path / "absent"), "MAKEFLAGS": "--dry-run"}
    run = attempt(str(ROOT / ".ci" / "run"), environment=environment)
    assert run.returncode == 1 and missing in run.stdout and "absent" in run.stdout
