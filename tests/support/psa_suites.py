"""Mbed TLS's own PSA suites, on the simulated `multicurve` and with no curve arithmetic of its own.

`python -m tests.support.psa_suites` prints the counts, and every case that was skipped.
"""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from tests.support.folders import attempt
from tests.support.mbedtls import mbedtls_source
from tests.support.psa_builds import configure, make

CORES = ("multicurve",)
# Those that use elliptic-curve keys through PSA's API. Of the others, `driver_wrappers`, `pake`,
# `ecp` and `se_driver_hal` test Mbed TLS's own drivers and code.
SUITES = (
    "psa_crypto",
    "psa_crypto_generate_key.generated",
    "psa_crypto_not_supported.generated",
    "psa_crypto_op_fail.generated",
    "psa_crypto_op_fail.misc",
    "psa_crypto_slot_management",
    "psa_crypto_storage_format.current",
    "psa_crypto_storage_format.v0",
    "psa_crypto_util",
)


class Case(NamedTuple):
    title: str
    passed: bool
    unmet: tuple[str, ...]  # the dependencies for which it was skipped
    text: str  # all of its record


class Run(NamedTuple):
    cases: list[Case]
    commands: dict[str, int]  # by core
    printed: str

    @property
    def failed(self):
        return [case for case in self.cases if not case.passed and not case.unmet]


def run_suite(directory, suite):
    name, place = f"test_suite_{suite}", directory / "mbedtls" / "tests"
    make(directory, name)
    printed = attempt(str(place / name), "--verbose", cwd=place).stdout
    verdicts = re.findall(r"^.* (PASS|FAILED|----)\n(.*Unmet dep.*|.*Suite not.*)?", printed, re.M)
    records = _records(mbedtls_source() / "tests" / "suites" / f"{name}.data")
    numbered = _records(place / f"{name}.datax")
    assert len(verdicts) == len(records), printed[-2000:]

    cases = []
    for (verdict, reason), record, twin in zip(verdicts, records, numbered, strict=True):
        names = dict(zip(_dependencies(twin), _dependencies(record), strict=True))
        unmet = tuple(names[number] for number in re.findall(r"\d+", reason))
        if verdict == "----" and not unmet:  # its C function is compiled out, or gave up
            unmet = (f"{record[-1].partition(':')[0]}()",)
        cases.append(Case(record[0], verdict == "PASS", unmet, "\n".join(record)))
    counts = re.findall(r"^(\w+)_commands (\d+)$", printed, re.M)
    return Run(cases, {core: int(count) for core, count in counts}, printed)


def _records(path):
    """Return each case's lines: a title, perhaps its dependencies, and a call."""
    text = re.sub(r"^#.*\n", "", path.read_text(), flags=re.M)
    return [paragraph.strip().splitlines() for paragraph in re.split(r"\n\s*\n", text.strip())]


def _dependencies(record):
    return record[1].split(":")[1:] if record[1].startswith("depends_on:") else []


def main():
    with tempfile.TemporaryDirectory() as scratch:
        configure(Path(scratch), CORES, alone=True)
        runs = {suite: run_suite(Path(scratch), suite) for suite in SUITES}
    print(report(runs))


def report(runs):
    lines = ["| Suite | Passed | Failed | Skipped | The core's commands |", "|---|---|---|---|---|"]
    skipped = {suite: [case for case in run.cases if case.unmet] for suite, run in runs.items()}
    for suite, run in runs.items():
        passed, commands = sum(case.passed for case in run.cases), sum(run.commands.values())
        counts = passed, len(run.failed), len(skipped[suite]), commands
        lines.append(f"| `{suite}` | {' | '.join(f'{count:,}' for count in counts)} |")
    lines.append("")
    for suite, cases in skipped.items():
        lines += [f"{suite}: {case.title}: needs {', '.join(case.unmet)}" for case in cases]
    return "\n".join(lines)


if __name__ == "__main__":
    main()
