"""Every command in the README and the docs."""

import shutil

import pytest

from tests.support.cells import real_library
from tests.support.pages import REPOSITORY, blocks, commands, run_page
from tests.support.vectors import cavp_path

# Each page, and something that its commands must print.
PAGES = {
    "README.md": "my-core",
    "docs/8051.md": "hecc83_8051.hex",
    "docs/commands.md": '"status": "ok"',
    "docs/curve-files.md": "my-curve",
    "docs/ed25519.md": "Signature Verified Successfully",
    "docs/exploring.md": "8,434",  # the cycles of the best design
    "docs/extending.md": "cases are right",
    "docs/genus2.md": '"secret"',
    "docs/integration.md": "| Software |",
    "docs/low-power.md": "411,272",
    "docs/normal-basis.md": "3,833",
    "docs/power-and-leakage.md": "OpenSTA",
    "docs/prime-curves.md": "24,934",
    "docs/proofs.md": "proved: all",
    "docs/protocols.md": "Verified OK",
    "docs/security.md": "detected",
    "docs/several-curves.md": "Verified OK",
    "docs/superscalar.md": "genus2",
    "docs/tuning.md": "18,698",
    "docs/word-serial.md": "1,105,025",
}
# Commands that other tests stand for.
ELSEWHERE = (
    "make test ",  # is running this
    "make demo",  # tests/test_install.py
    "pip install",  # tests/test_install.py
    "10.0.0.1",  # a cluster: tests/sweep has one on loopback
)


def test_no_page_with_commands_is_left_out():
    pages = {str(path.relative_to(REPOSITORY)) for path in REPOSITORY.glob("docs/*.md")}
    # tests/test_install.py runs the tutorial's.
    assert {page for page in pages if commands(page)} - set(PAGES) == {"docs/tutorial.md"}


@pytest.mark.long
@pytest.mark.parametrize("page", PAGES)
def test_a_pages_commands_run(page, tmp_path):
    text = "\n".join(commands(page))
    if "my-curve.toml" in text:
        (tmp_path / "my-curve.toml").write_text(blocks(page, "toml")[0])
    if "KAS_ECC_CDH_PrimitiveTest.txt" in text:
        shutil.copy(cavp_path(), tmp_path / "KAS_ECC_CDH_PrimitiveTest.txt")
    if "--target asic" in text:
        real_library()
    assert PAGES[page] in run_page(page, tmp_path, leaving_out=ELSEWHERE)
