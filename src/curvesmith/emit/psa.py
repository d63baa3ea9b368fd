"""`psa/`: a driver for the PSA Crypto API, and what joins it to Mbed TLS."""

from __future__ import annotations

from typing import NamedTuple

from curvesmith.algebra import Curve
from curvesmith.catalog.key_forms import key_scheme
from curvesmith.catalog.named import catalog_name
from curvesmith.design import Core
from curvesmith.emit.shared_driver import curve_views
from curvesmith.emit.sources import render, source
from curvesmith.folder.manifest import Manifest


class _Family(NamedTuple):
    tasks: str  # the C file that serves it
    curves: tuple[str, ...]


_SEC1 = "psa_weierstrass.c"

# Ref: PSA Certified Crypto API 1.1, "Elliptic curve keys". PSA gives a private key as many bytes as
# a coordinate, so the curves whose order has another length are left out: K-233, K-409, secp160r2
# and secp224k1.
_FAMILIES = {
    "SECP_R1": _Family(_SEC1, ("P-192", "P-224", "P-256", "P-384", "P-521")),
    "SECP_K1": _Family(_SEC1, ("secp192k1", "secp256k1")),
    "SECT_K1": _Family(_SEC1, ("K-163", "K-283", "K-571")),
    "SECT_R1": _Family(_SEC1, ("B-233", "B-283", "B-409", "B-571")),
    "SECT_R2": _Family(_SEC1, ("B-163",)),
    "BRAINPOOL_P_R1": _Family(
        _SEC1, tuple(f"brainpoolP{bits}r1" for bits in (160, 192, 224, 256, 320, 384, 512))
    ),
    "MONTGOMERY": _Family("psa_montgomery.c", ("curve25519", "curve448")),
    "TWISTED_EDWARDS": _Family("psa_ed25519.c", ("edwards25519",)),
}
FAMILY_OF = {curve: name for name, family in _FAMILIES.items() for curve in family.curves}

_SHARED = ("psa.h", "psa.c", "psa_scheme.h", "mbedtls.h")
_OPAQUE = ("psa_slots.h", "psa_slots.c", "mbedtls_slots.h")


def psa_family(core_curve: Curve, manifest: Manifest) -> str | None:
    """Return the PSA family that the core's driver serves, or None if it gets no driver.

    A driver is asked before software is, so a core whose timing shows its key gets none.
    """
    scheme = key_scheme(core_curve)
    if scheme is None or not manifest.has_registers or not manifest.constant_time:
        return None
    return FAMILY_OF.get(catalog_name(scheme.curve) or "")


def psa_prefixes(core: Core, manifest: Manifest) -> list[str]:
    """Return the C prefix of each curve that gets a driver."""
    views = curve_views(core.design, manifest)
    return [view.c_prefix for curve, view in views if psa_family(curve, view)]


def joined_psa_files(core: Core, manifest: Manifest) -> dict[str, str]:
    """Return what a build needs once. It makes several curves' drivers look like one."""
    if not (members := psa_prefixes(core, manifest)):
        return {}
    prefix = manifest.c_prefix
    files = {"psa/mbedtls.cmake": source("curvesmith.software", "psa/mbedtls.cmake", prefix)}
    for name in ("psa", "mbedtls", "mbedtls_config") if manifest.curves else ():
        values = {"manifest": manifest, "prefix": prefix, "members": members, "name": name}
        files[f"psa/{prefix}_{name}.h"] = render("firmware/joined.h.j2", **values)
    return files


def psa_files(core_curve: Curve, manifest: Manifest) -> dict[str, str]:
    family, scheme = psa_family(core_curve, manifest), key_scheme(core_curve)
    if family is None or scheme is None:
        return {}
    prefix, curve = manifest.c_prefix, scheme.curve
    names = (*_SHARED, _FAMILIES[family].tasks, *(_OPAQUE if manifest.security.key_slots else ()))
    paths = {name: f"psa/{prefix}_{name}" for name in names}
    files = {
        path: source("curvesmith.software", f"psa/{name}", prefix) for name, path in paths.items()
    }
    spare_bits = -curve.order.bit_length() % 8 if scheme.byte_order == "big" else 0
    values = {
        "manifest": manifest,
        "prefix": prefix,
        "family": family,
        "bits": curve.field.bits,
        "first_byte_mask": 0xFF >> spare_bits,
        "protocols": scheme.protocols,
        "can_verify": scheme.can_verify(manifest.operations),
    }
    for name in ("psa_curve.h", "mbedtls_config.h"):
        files[f"psa/{prefix}_{name}"] = render(f"firmware/{name}.j2", **values)
    return files
