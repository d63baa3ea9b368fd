"""The PSA drivers in front of Mbed TLS's default configuration, which has every curve itself."""

import re

import pytest

from curvesmith.catalog import load_curve
from curvesmith.catalog.keys import read_private_key
from curvesmith.catalog.signatures import decode_signature
from tests.support.folders import succeed
from tests.support.outside import openssl
from tests.support.protocols import published
from tests.support.psa_builds import configure, make
from tests.support.psa_suites import run_suite

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("psa")
    configure(directory, ("p256", "x25519", "b233", "ed25519"), alone=False)
    make(directory, "checks")
    return directory


@pytest.mark.parametrize(
    "check",
    [
        "software_takes_other_curves",
        "software_never_hides_a_failure",
        "every_use_of_the_core_holds_the_lock",
        "a_broken_random_source_gives_no_key_and_no_signature",
        "x25519_clamps_its_keys_and_refuses_a_small_order",
    ],
)
def test_the_driver(check, directory):
    assert "p256_commands" in succeed(str(directory / "checks"), check)


def signed(directory, core, key, message):
    printed = succeed(str(directory / "checks"), f"sign_on_{core}", key.hex(), message)
    return [bytes.fromhex(line) for line in printed.splitlines()[:2]]


def test_a_curve_that_mbed_tls_lacks_gives_rfc_6979s_signature(directory, tmp_path):
    text, path = published("ECDSA/RFC6979/evppkey_ecdsa_rfc6979.txt"), tmp_path / "key.pem"
    path.write_text(re.search(r"PrivateKey=B-233_PRIV\n(.*?END PRIVATE KEY-----\n)", text, re.S)[1])
    record = r'DigestSign = SHA256\nKey = B-233_PRIV\nNonce.*\nInput = "sample"\nOutput = (\w+)'
    r, s = decode_signature(bytes.fromhex(re.search(record, text)[1]), "B-233", 30)
    key = read_private_key(path, load_curve("B-233")).to_bytes(30)
    public, signature = signed(directory, "b233", key, "sample")
    assert public == openssl("pkey", "-in", path, "-pubout", "-outform", "DER")[-61:]
    assert signature == r.to_bytes(30) + s.to_bytes(30)


def test_ed25519s_entry_points_sign_as_openssl_does(directory, tmp_path):
    key, message = tmp_path / "key.der", tmp_path / "message"
    openssl("genpkey", "-algorithm", "ed25519", "-outform", "DER", "-out", key)
    message.write_text("sample")
    public, signature = signed(directory, "ed25519", key.read_bytes()[-32:], "sample")
    assert public == openssl("pkey", "-in", key, "-pubout", "-outform", "DER")[-32:]
    assert signature == openssl("pkeyutl", "-sign", "-rawin", "-inkey", key, "-in", message)


def test_mbed_tlss_main_suite_passes_with_the_work_shared(directory):
    run = run_suite(directory, "psa_crypto")
    assert run.failed == []
    assert run.commands["p256"] and run.commands["x25519"]
    assert any(case.passed and "brainpool" in case.title.lower() for case in run.cases)
