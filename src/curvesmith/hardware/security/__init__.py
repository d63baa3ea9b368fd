"""The parts that defend a core against faults, power analysis and a hostile CPU."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from curvesmith.support.table import Table


class SecuritySettings(Table):
    """The `[security]` table."""

    faults: bool = False
    """Detect any one flipped bit. Each register is kept twice and compared, and the RAM gets
    parity. Adds the output `alert`."""
    key_slots: Annotated[int, Field(ge=0, le=64)] = 0
    """How many private keys the core holds. They can be used for ECDSA and ECDH, and never read."""
    entropy: Literal["bus", "port"] = "bus"
    """Where random bits come from. `bus`: the driver writes them. `port`: a generator in hardware,
    on the pins `entropy_*`."""
    entropy_timeout: Annotated[int, Field(ge=1024, le=1 << 28)] = 65_536
    """With `entropy = "port"`, the cycles that a command may wait for all of its random bits."""
    masking: bool = False
    """Keep scalars and secret results in two shares, and let no address depend on a secret. It
    sets `algorithm.blinding = "both"`."""
