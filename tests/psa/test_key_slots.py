"""The opaque PSA driver of `p256-secure`, through Mbed TLS."""

import pytest

from tests.support.folders import succeed
from tests.support.psa_builds import configure, make

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("slots")
    configure(directory, ["p256-secure"], alone=False)
    make(directory, "slot_checks")
    return directory


@pytest.mark.parametrize(
    "check",
    [
        "a_generated_key_signs_and_stays_in",
        "a_key_agrees_on_the_whole_secret",
        "keys_come_from_the_cpu_and_the_key_manager",
        "a_slot_has_one_key_until_it_is_destroyed",
        "an_old_key_never_reaches_the_next",
        "a_key_that_could_not_be_erased_is_erased_later",
        "what_a_slot_cannot_do_is_refused",
        "a_checked_signature_that_is_wrong_is_withheld",
    ],
)
def test_the_driver(check, directory):
    assert "p256_secure_commands" in succeed(str(directory / "slot_checks"), check, cwd=directory)
