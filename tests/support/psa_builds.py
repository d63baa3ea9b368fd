"""Mbed TLS, its suites and tests/psa/c, built with cores' PSA drivers."""

import shutil
from pathlib import Path

from curvesmith.folder.manifest import Manifest
from curvesmith.folder.names import rename
from tests.support.cores import built
from tests.support.folders import succeed
from tests.support.mbedtls import mbedtls_source, simulation_library

PROJECT = Path(__file__).parents[1] / "psa" / "c"


def configure(directory, presets, *, alone):
    """Set up a build of Mbed TLS, its suites and tests/psa/c with these cores, in `directory`.

    With `alone`, Mbed TLS wants only the cores' curves and has no arithmetic for them.
    """
    tops = [Manifest.read(built(preset)).top for preset in presets]
    for preset, top in zip(presets, tops, strict=True):
        folder = shutil.copytree(built(preset), directory / top, dirs_exist_ok=True)
        shutil.copy2(simulation_library(folder), folder / "sim.a")
        (folder / "attach.c").write_text(rename((PROJECT / "attach.c").read_text(), top))
    values = {"MBEDTLS_SOURCE": mbedtls_source(), "CORES": ";".join(tops), "ALONE": alone}
    options = (f"-D{name}={value}" for name, value in values.items())
    succeed("cmake", "-S", PROJECT, "-B", directory, *options)


def make(directory, *targets):
    succeed("cmake", "--build", directory, "--target", *targets)
