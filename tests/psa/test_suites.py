"""Mbed TLS's own PSA suites, with the cores in place of its curve arithmetic."""

import re

import pytest

from tests.support.folders import succeed
from tests.support.psa_builds import configure
from tests.support.psa_suites import CORES, SUITES, run_suite

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("suites")
    configure(directory, CORES, alone=True)
    return directory


@pytest.mark.parametrize("suite", SUITES)
def test_no_case_fails(suite, directory):
    run = run_suite(directory, suite)
    assert run.failed == [] and any(case.passed for case in run.cases)
    if suite == "psa_crypto":
        assert all(run.commands[core] for core in CORES)
        symbols = succeed("nm", directory / "mbedtls/tests/test_suite_psa_crypto")
        assert re.findall(r"mbedtls_(?:ecp_mul|ecdh_|ecdsa_sign|ecdsa_verify)\w*", symbols) == []
