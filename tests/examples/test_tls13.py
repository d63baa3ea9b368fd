"""The TLS example, built as its README says, against OpenSSL on loopback."""

import re
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.folders import attempt, succeed
from tests.support.mbedtls import mbedtls_source
from tests.support.outside import openssl
from tests.support.pages import run_page

pytestmark = pytest.mark.long

TAGS = {"P-256": "p256", "P-384": "p384"}
EXCHANGES = {
    "X25519": {"curve25519_mul": 2},
    "P-256": {"p256_mul_base": 1, "p256_mul": 1},
}
PATIENCE = 300  # seconds


@pytest.fixture(scope="module")
def endpoint(tmp_path_factory):
    directory = tmp_path_factory.mktemp("tls")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CURVESMITH_MBEDTLS", str(mbedtls_source()))
        run_page("examples/tls13/README.md", directory)
    return str(directory / "build" / "tls13" / "endpoint")


def certificate(path, curve, issuer=None):
    """Return the files of a new certificate and its key. With no issuer, it is an authority."""
    files = path.with_suffix(".crt"), path.with_suffix(".key")
    request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", f"ec_paramgen_curve:{curve}", "-nodes"]
    request += ["-subj", "/CN=localhost" if issuer else "/CN=authority"]
    if issuer:
        request += ["-CA", issuer[0], "-CAkey", issuer[1], "-addext", "basicConstraints=CA:FALSE"]
    openssl(*request, "-out", files[0], "-keyout", files[1])
    return files


@contextmanager
def serving(*command):
    """Start a server on a port of the system's choice. Yield the process and the port."""
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **streams) as server:
        try:
            lines = (re.search(r"127\.0\.0\.1:(\d+)", line) for line in server.stdout)
            yield server, next(filter(None, lines))[1]
        finally:
            server.kill()


def talk(endpoint, role, group, authority, ours, theirs):
    """Return the endpoint's exit status and output, and OpenSSL's output."""
    arguments = group, authority, *ours
    options = ["-tls1_3", "-groups", group, "-CAfile", authority, "-verify_return_error"]
    options += ["-cert", theirs[0], "-key", theirs[1]]
    if role == "client":
        listening = ["-accept", "127.0.0.1:0", "-naccept", "1", "-rev", "-Verify", "1"]
        with serving("openssl", "s_server", *listening, *options) as (server, port):
            done = attempt(endpoint, role, port, *arguments)
            return done.returncode, done.stdout, server.communicate(timeout=PATIENCE)[0]
    with serving(endpoint, role, "0", *arguments) as (server, port):
        client = ["openssl", "s_client", "-connect", f"127.0.0.1:{port}", "-ign_eof", *options]
        done = subprocess.run(
            client, input="hello\n", capture_output=True, text=True, timeout=PATIENCE
        )
        printed = server.communicate(timeout=PATIENCE)[0]
        return server.returncode, printed, done.stdout


def test_mbed_tls_has_no_curve_or_big_number_code(endpoint):
    symbols = succeed("nm", "--defined-only", endpoint)
    assert " psa_sign_hash\n" in symbols
    assert re.findall(r"mbedtls_(?:ecp|ecdh|ecdsa_(?:sign|verify)|mpi)_\w+", symbols) == []


@pytest.mark.parametrize(
    ("group", "curve", "uses_slot"),
    [*((group, curve, False) for group in EXCHANGES for curve in TAGS), ("X25519", "P-256", True)],
)
@pytest.mark.parametrize("role", ["client", "server"])
def test_a_handshake_is_the_cores_work(role, group, curve, uses_slot, endpoint, tmp_path):
    authority = certificate(tmp_path / "authority", curve)
    ours, theirs = (certificate(tmp_path / name, curve, authority) for name in ("ours", "theirs"))
    ours += ("--slot",) * uses_slot
    status, printed, by_openssl = talk(endpoint, role, group, authority[0], ours, theirs)
    assert status == 0 and "TLSv1.3 with " in printed, printed
    if role == "client":
        assert "received olleh\n" in printed and "Verification: OK" in by_openssl
    else:
        assert "received hello\n" in printed and "\nhello\n" in by_openssl
        assert "Verify return code: 0 (ok)" in by_openssl

    # The peer's certificate and its signature are verified. A key is checked on each import: for
    # those two, and for the two certificates that OpenSSL sends, as they are parsed.
    tag = TAGS[curve]
    signing = "key_sign" if uses_slot else f"{tag}_ecdsa_sign"
    expected = {signing: 1, f"{tag}_ecdsa_verify": 2, f"{tag}_decompress": 4, **EXCHANGES[group]}
    counts = re.findall(r"^(?:multicurve|p256_secure) +(?!cycles)(\w+) +(\d+)$", printed, re.M)
    assert {name: int(count) for name, count in counts} == expected


@pytest.mark.parametrize("role", ["client", "server"])
def test_a_certificate_from_another_authority_of_the_same_name_is_refused(role, endpoint, tmp_path):
    trusted, other = (certificate(tmp_path / name, "P-256") for name in ("trusted", "other"))
    ours = certificate(tmp_path / "ours", "P-256", trusted)
    theirs = certificate(tmp_path / "theirs", "P-256", other)
    status, printed, _ = talk(endpoint, role, "X25519", trusted[0], ours, theirs)
    assert status == 1 and "handshake: X509 - Certificate verification failed" in printed
