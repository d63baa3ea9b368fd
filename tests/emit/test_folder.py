import os
import re
import shutil
import sys
from pathlib import Path

import pyslang
import pytest

import curvesmith
from curvesmith.catalog import preset_names
from curvesmith.folder.manifest import Manifest
from curvesmith.simulate import Rtl
from curvesmith.support.tools import run_yosys
from tests.support.cores import (
    TOY_LADDER,
    TOY_NAF,
    assert_verifies,
    built,
    editable,
    replace_once,
    simulated,
)
from tests.support.folders import (
    attempt,
    each_bus,
    each_toy,
    succeed,
    toy_on,
)
from tests.support.shared import TOY_SHARED

each_preset = pytest.mark.parametrize(
    "preset",  # the quick suite has the two that are slowest to build on small curves
    [
        pytest.param(n, marks=[pytest.mark.long] * (n in ("p256-secure", "multicurve")))
        for n in preset_names()
    ],
)


def sources_of(folder):
    return [folder / path for path in Manifest.read(folder).sources]


def assert_slang_accepts(paths):
    compilation = pyslang.ast.Compilation()
    for path in paths:
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(path)))
    errors = [found for found in compilation.getAllDiagnostics() if found.isError()]
    assert not errors, pyslang.DiagnosticEngine.reportAll(compilation.sourceManager, errors)


def assert_verilator_accepts(folder):
    manifest = Manifest.read(folder)
    # Relative paths, since Verilator cuts a file's name at a space.
    lint = ["verilator", "--lint-only", "-Wall", "--top-module", manifest.top, *manifest.sources]
    assert succeed(*lint, cwd=folder) == ""


def assert_four_tools_accept(folder, scratch):
    top, sources = Manifest.read(folder).top, sources_of(folder)
    assert_verilator_accepts(folder)
    for standard in ("-g2005", "-g2012"):
        assert succeed("iverilog", standard, "-t", "null", "-s", top, *sources) == ""
    assert_slang_accepts(sources)
    elaborate = Rtl.of_folder(folder).yosys_commands(scratch)
    checks = ["hierarchy -check", "proc -noopt", "select -assert-none t:$*latch* a:init"]
    assert "Warning" not in run_yosys([*elaborate, *checks], cwd=scratch)
    for path in sources:
        code = re.sub(r"//.*", "", path.read_text())
        assert not re.search(r"`|\binitial\b|\$readmem", code), path.name
        assert re.findall(r"lint_off\s*(\w*)", path.read_text()) == ["TIMESCALEMOD"], path.name


@each_preset
def test_a_presets_verilog_passes_verilators_lint(preset):
    assert_verilator_accepts(built(preset))


def test_a_core_for_several_curves_passes_verilators_lint():
    assert_verilator_accepts(built(*TOY_SHARED))


@pytest.mark.parametrize(
    ("preset", "unit"), [("b233", "malu"), ("hecc83-compact", "mulinv"), ("p256", "modmul")]
)
@pytest.mark.parametrize("count", [2, 3])
def test_several_units_of_a_kind_pass_verilators_lint(preset, unit, count):
    """Verilator inlines a module that is used often, and then sees a name hide its parent's."""
    assert_verilator_accepts(built(preset, {f"units.{unit}.count": count, "compiler.effort": 0}))


@pytest.mark.parametrize("toy", [TOY_LADDER, ("hecc83-8051", None)], ids=["bus", "ports"])
@pytest.mark.parametrize("timescale", ["", "`timescale 1ns / 1ps\n"], ids=["without", "with"])
def test_the_verilog_joins_a_design_with_or_without_a_timescale(toy, timescale, tmp_path):
    folder = editable(*toy, tmp_path)
    manifest = Manifest.read(folder)
    (folder / "soc.v").write_text(f"{timescale}module soc;\n    {manifest.top} u ();\nendmodule\n")
    lint = ["verilator", "--lint-only", "-Wall", "-Wno-PINMISSING", "--top-module", "soc"]
    for files in (["soc.v", *manifest.sources], [*manifest.sources, "soc.v"]):
        assert succeed(*lint, *files, cwd=folder) == ""


def test_the_users_own_lack_of_a_timescale_is_still_reported(tmp_path):
    folder = editable(*TOY_LADDER, tmp_path)
    (folder / "bare.v").write_text("module bare;\nendmodule\n")
    (folder / "soc.v").write_text("`timescale 1ns / 1ps\nmodule soc;\n    bare u ();\nendmodule\n")
    files = [*Manifest.read(folder).sources, "bare.v", "soc.v"]
    done = attempt("verilator", "--lint-only", "--top-module", "soc", *files, cwd=folder)
    assert "TIMESCALEMOD: bare.v" in done.stdout


@pytest.mark.parametrize("multiplier", ["pipo", "hybrid", "malu", "mulinv", "karatsuba"])
def test_the_smallest_field_passes_verilators_lint(multiplier):
    units = {"units.malu.count": 0, "units.squarer.count": 0, f"units.{multiplier}.count": 1}
    if multiplier in ("pipo", "hybrid"):
        units["units.rotator.count"] = 1
    curve = Path(__file__).parents[1] / "data" / "toy-ec-b2.toml"
    assert_verilator_accepts(built("b233", {"curve": str(curve), "compiler.effort": 0, **units}))


# Yosys takes seconds over a wide core, so every commit tries only some presets.
QUICK_PRESETS = ("b233", "hecc83-compact", "hecc81-lowpower", "hecc83-8051", "p256-small")


@pytest.mark.parametrize(
    "preset",
    [
        pytest.param(name, marks=[] if name in QUICK_PRESETS else pytest.mark.long)
        for name in preset_names()
    ],
)
def test_a_presets_verilog_passes_four_tools_unedited(preset, tmp_path):
    assert_four_tools_accept(built(preset), tmp_path)


def test_flip_flop_storage_with_external_inputs_passes_them_too(tmp_path):
    settings = {**TOY_LADDER[1], "storage.kind": "registers", "storage.external_inputs": True}
    assert_four_tools_accept(built("b233", settings), tmp_path)


@each_bus
def test_each_bus_passes_the_tools_its_bench_and_its_cocotb_example(bus, tmp_path):
    folder = editable(*toy_on(bus), tmp_path / "a path with spaces")
    assert_four_tools_accept(folder, tmp_path)
    assert "PASS" in succeed("make", "test", "lint", "driver", cwd=folder)
    assert "PASS=1 FAIL=0" in succeed("make", "cocotb", f"PYTHON={sys.executable}", cwd=folder)


@each_toy
def test_the_bench_passes_as_systemverilog(toy, tmp_path):
    folder = built(*toy)
    sources = [*sources_of(folder), *folder.glob("tb/*.v")]
    assert_slang_accepts(sources)
    succeed("iverilog", "-g2012", "-o", tmp_path / "bench", *sources)
    assert "PASS" in succeed("vvp", "-N", tmp_path / "bench")


# On Icarus, these presets' whole benches would take most of a shard, or hours for `multicurve`. It
# gets a few operations that use every unit, and Verilator runs them all.
ON_ICARUS = {
    "multicurve": "ecdsa_sign p384_add secp256k1_add edwards25519_eddsa_commit",
    "p256-secure": "ecdsa_sign",
    "p256-tiny": "ecdsa_sign",
}


@pytest.mark.long
@each_preset
@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_a_presets_own_test_passes(preset, simulator, tmp_path):
    folder = editable(preset, None, tmp_path / "a path with spaces")
    chosen = ON_ICARUS.get(preset, "") if simulator == "icarus" else ""
    options = f"SIMULATOR={simulator}", f"OPERATIONS={chosen}"
    assert "PASS" in succeed("make", "test", *options, cwd=folder)


@pytest.mark.parametrize("simulator", ["icarus", pytest.param("verilator", marks=pytest.mark.long)])
def test_the_bench_runs_only_the_chosen_operations(simulator, tmp_path):
    folder = editable("p256", {"curve": "toy-ec-p251"}, tmp_path)
    test = "make", "test", f"SIMULATOR={simulator}"
    printed = succeed(*test, "OPERATIONS=mul_base add", cwd=folder)  # `mul` begins one's name
    assert set(re.findall(r"\d\] (\w+):", printed)) == {"mul_base", "add"} and "PASS" in printed
    refused = attempt(*test, "OPERATIONS=add sign", cwd=folder)
    assert refused.returncode != 0 and "no operation sign. It has: mul add" in refused.stdout
    assert_own_test_fails(folder, "names no operation", *test[2:], "ONLY=+only:sign:")


def test_the_bench_sees_a_chosen_operations_answer_that_was_not_zeroized(tmp_path):
    folder = editable("p256", {"curve": "toy-ec-p251"}, tmp_path)
    bench = next(folder.glob("tb/*_tb.v"))
    bench.write_text(re.sub(r"run\(COMMAND_ZEROIZE.*\n.*CYCLES.*", "", bench.read_text()))
    printed = attempt("make", "test", "OPERATIONS=ecdsa_sign", cwd=folder).stdout
    assert re.search(r"zeroize\n.*FAIL: .*an output word", printed)


@each_toy
def test_the_bench_shows_progress_and_knows_its_cycles(toy, tmp_path):
    folder = editable(*toy, tmp_path)
    printed = succeed("make", "test", cwd=folder, environment={"PROGRESS_SECONDS": "0"})
    stated = int(re.search(r"Icarus will take about \d+ s for these (\d+) cycles", printed)[1])
    *commands, _ = map(int, re.findall(r"after (\d+) cycles", printed))  # the last is zeroize
    # Where time varies, the bench counts only the commands that give an answer.
    assert stated == (sum(commands) if Manifest.read(folder).constant_time else commands[-1])
    shares = [int(share) for share in re.findall(r"(\d+)%, about \d+ s left", printed)]
    assert len(shares) > 3 and max(shares) == shares[-1] > 75 and "SIMULATOR=verilator" in printed


def assert_own_test_fails(folder, message="FAIL", *options):
    done = attempt("make", "test", *options, cwd=folder)
    assert done.returncode != 0
    assert message in done.stdout and "PASS" not in done.stdout


@pytest.mark.parametrize("simulator", ["icarus", pytest.param("verilator", marks=pytest.mark.long)])
def test_a_fault_in_a_unit_fails_the_folders_own_test(simulator, tmp_path):
    folder = editable(*TOY_LADDER, tmp_path)
    replace_once(folder / "rtl/b233_malu.v", "reduced ^ (", "reduced | (")
    assert_own_test_fails(folder, "FAIL", f"SIMULATOR={simulator}")


@each_toy
def test_a_fault_in_the_microcode_fails_the_folders_own_test(toy, tmp_path):
    folder = editable(*toy, tmp_path)
    path = next(folder.glob("rtl/*_microcode.v"))
    products = re.findall(r"'h\w+;[^\[\n]*<- [^;\[\n]*\*.*", path.read_text())
    replace_once(path, products[len(products) // 2], "'h0;")
    assert_own_test_fails(folder)


def test_an_x_on_an_output_fails_the_folders_own_test(tmp_path):
    folder = editable(*TOY_LADDER, tmp_path)
    replace_once(folder / "rtl/b233_apb.v", "host_rdata : 32'd0", "host_rdata : 32'dx")
    assert_own_test_fails(folder, "an output is X")


def test_a_wrong_cycle_count_fails_the_folders_own_test(tmp_path):
    folder = editable(*TOY_LADDER, tmp_path)
    replace_once(folder / "rtl/b233_registers.v", "cycles + 1'b1", "cycles + 2'd2")
    assert_own_test_fails(folder, "CYCLES")


def spoil_reads_during_writes(folder):
    """Make every RAM give garbage for a word that is being written: X, where there is X."""
    single_port = ("word_ram", "port_ram")  # their cores either read or write in a cycle
    memories = [name for name in Manifest.read(folder).memories if not name.endswith(single_port)]
    for memory in memories:
        path = folder / "rtl" / f"{memory}.v"
        text = path.read_text()
        collision = "write_enable[i] && address == write_address"
        garbage = "~words[address] ^ noise"
        spoiled = text.replace("words[address]", f"({collision} ? {garbage} : words[address])")
        assert spoiled != text
        noise = "reg [BITS-1:0] noise; always @(posedge clk) noise <= noise + 1;"
        path.write_text(re.sub(r"(?=\(\* no_rw_check)", noise, spoiled))
    return memories


@each_toy
def test_no_answer_depends_on_reading_a_word_as_it_is_written(toy, tmp_path):
    folder = editable(*toy, tmp_path)
    assert spoil_reads_during_writes(folder)
    assert "PASS" in succeed("make", "test", cwd=folder)
    assert_verifies(simulated(folder), count=50)


@pytest.mark.long
@each_preset
def test_no_preset_depends_on_reading_a_word_as_it_is_written(preset, tmp_path):
    folder = editable(preset, None, tmp_path)
    if not spoil_reads_during_writes(folder):
        pytest.skip("it has no RAM that reads while it writes")
    assert_verifies(simulated(folder))


def test_two_cores_run_in_one_design(tmp_path):
    sources = []
    for folder in (built(*TOY_LADDER), built(*TOY_NAF)):
        bench = shutil.copy(next(folder.glob("tb/*.v")), tmp_path)
        replace_once(Path(bench), "$finish;", "")  # let the other one end too
        sources += [*sources_of(folder), bench]
    assert_slang_accepts(sources)
    succeed("iverilog", "-g2005", "-o", tmp_path / "both", *sources)
    assert succeed("vvp", "-N", tmp_path / "both").count("PASS") == 2


def read_all(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_text() for path in paths}


@each_toy
def test_another_process_builds_the_same_bytes_from_the_folders_design(toy, tmp_path):
    design, settings = toy
    first = curvesmith.build(design, tmp_path / "first", settings=settings).folder
    script = "import curvesmith; curvesmith.build('first/design.toml', 'second')"
    environment = {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    succeed(sys.executable, "-c", script, cwd=tmp_path, environment=environment)
    files = read_all(first)
    assert files == read_all(tmp_path / "second")
    assert not any(str(tmp_path) in text for text in files.values())
    # Every name has the design's prefix. Zephyr alone puts its vendor, curvesmith, before that.
    unprefixed = {name for text in files.values() for name in re.findall(r"curvesmith_\w*", text)}
    assert all(name.startswith(f"curvesmith_{design.replace('-', '_')}") for name in unprefixed)
