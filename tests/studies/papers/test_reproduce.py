import json
import shutil
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

import curvesmith
from curvesmith.folder.manifest import Manifest
from curvesmith.studies import reproduce
from curvesmith.studies.papers import all_papers, compact, find_paper, ledger, measuring, study
from curvesmith.studies.papers.figures import Measurement, Result
from curvesmith.studies.papers.findings import find
from curvesmith.studies.papers.rows import Headline, Origin, Paper, Plot, Point, Row
from curvesmith.studies.papers.site import Site
from tests.support.commands import curvesmith as command
from tests.support.cores import TOY_LADDER, built, editable, replace_once

FIGURES = Path(__file__).parents[3] / "docs" / "figures.md"


@pytest.fixture
def papers(monkeypatch):
    """Put papers with these rows in place of all the real ones."""

    def papers(plots=None, **rows):
        words = {"number": 0, "authors": "", "title": "A title", "summary": ""}
        made = {
            name: Paper(**words, tables=[own.copy], plots=plots or {}) for name, own in rows.items()
        }
        monkeypatch.setattr(reproduce, "all_papers", made.copy)

    return papers


@dataclass
class Cores:
    """Stands for the generator and the tools: each design's ID, and what was built and run."""

    ids: dict = field(default_factory=lambda: {"a": "a1", "b": "b1"})
    built: list = field(default_factory=list)
    runs: list = field(default_factory=list)

    def figure(self, kind, design, value):
        def identify():
            self.built.append(design)
            return self.ids[design]

        def run():
            self.runs.append(f"{kind} {design}")
            return Result({"it": value * int(self.ids[design][1])})

        return Measurement(kind, design, identify, run, needs_synthesis=kind != "cycles")["it"]


@pytest.fixture
def cores(monkeypatch):
    cores = Cores()
    monkeypatch.setattr(ledger, "generator_digest", lambda: str(cores.ids))
    return cores


@pytest.fixture
def summary(papers, cores, tmp_path):
    """The page of two papers, with everything measured."""
    count, rate = cores.figure("cycles", "a", 1000), cores.figure("ecp5", "a", 50)
    papers(
        compact=[
            Row("T", "count", 4000, count, origin=Origin.DERIVED, headline=Headline("a", "Cycles")),
            Row("T", "rate", None, rate),
            Row("T", "time", 10, count / rate, headline=Headline("a", "Time")),
        ],
        presets=[Row("T", "other", None, cores.figure("cycles", "b", 7))],
    )
    assert curvesmith.reproduce(output=tmp_path / "figures.md").current
    cores.runs.clear()
    cores.built.clear()
    return tmp_path / "figures.md"


def page(summary, name="compact"):
    return (summary.parent / "figures" / f"{name}.md").read_text("utf-8")


@pytest.mark.parametrize("word", ["compact", "Fan", "000"])
def test_a_paper_has_several_names(word):
    assert find_paper(word) == "compact"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compat"], "Did you mean compact"),
        (["--check"], "Add -o"),
        (["--stale"], "Add -o"),
        (["compact", "--only", "ecp5 hecc83-compat"], "ecp5 hecc83-compact"),
    ],
)
def test_a_mistake_is_refused(arguments, message):
    assert message in command("reproduce", *arguments).error


def test_the_unit_takes_the_papers_cycles(papers):
    papers(compact=list(compact.unit_cycles()))
    (found,) = command("reproduce", "compact", "--json").json["papers"]
    assert [row["ours"] for row in found["rows"]] == [6, 165, 83, 55, 42, 33]
    assert {row["ratio"] for row in found["rows"]} == {1} and not found["failures"]


@pytest.mark.parametrize(
    ("ours", "at_least", "status"), [(50, False, 0), (51, False, 1), (50, True, 0), (49, True, 1)]
)
def test_a_missed_target_is_a_failure(ours, at_least, status, papers, cores, tmp_path):
    rate = cores.figure("ecp5", "a", ours)
    papers(compact=[Row("T", "[b]MHz", 25, rate, target=50, at_least=at_least, caveat="Unlike.")])
    finished = command("reproduce", "compact", "-o", tmp_path / "figures.md")
    assert (finished.status, "MISSED" in finished.out) == (status, bool(status))
    assert all(text in finished.out for text in ("[b]MHz", f"{ours / 25:.2f}", "1. Unlike."))
    assert ("[b]MHz" in (tmp_path / "figures.md").read_text("utf-8")) == bool(status)


def test_a_core_that_does_not_route_misses_its_time(papers, cores):
    time = cores.figure("cycles", "a", 9) / cores.figure("ecp5", "a", 0)
    papers(compact=[Row("T", "time", 5, time.rounded(1), target=5)])
    finished = command("reproduce", "compact", "--json")
    assert finished.status == 1 and "time is none" in finished.err
    assert finished.json["papers"][0]["rows"][0]["ours"] is None


def test_a_wrong_answer_is_a_failure_and_the_other_rows_go_on(papers, tmp_path):
    folder = editable(*TOY_LADDER, tmp_path)
    replace_once(folder / "rtl" / "b233_core.v", ".MODULUS(7'h3)", ".MODULUS(7'h9)")
    wrong, right = measuring.cycles(str(folder)), measuring.cycles(*TOY_LADDER)
    papers(compact=[Row("Table 1", "cycles", 1, wrong), Row("Table 2", "cycles", 1, right)])
    finished = command("reproduce", "compact", "--json", "-o", tmp_path / "figures.md")
    assert finished.status == 1 and "b233 is wrong" in finished.err
    assert "b233 is wrong" in page(tmp_path / "figures.md")
    (row,) = finished.json["papers"][0]["rows"]
    core = Manifest.read(built(*TOY_LADDER)).id
    assert (row["table"], row["cores"]) == ("Table 2", [f"{core:08x}"])


def test_the_id_behind_a_firmwares_time_covers_the_firmware():
    def ids(figure_of):
        settings = ({"host.inversion": way} for way in ("euclid", "itoh-tsujii"))
        return {figure_of(each).measurements[0].identify() for each in settings}

    assert len(ids(lambda each: measuring.area("hecc83-8051", "xc2v", each).lut)) == 1
    assert len(ids(lambda each: measuring.cycles("hecc83-8051", each))) == 2


def test_the_pages_give_each_figure_with_its_origin_and_its_core(summary):
    assert "| What | Published | Derived | Ours | Ratio | Core |" in page(summary)
    assert "| count |  | 4,000 | 1,000 | 0.25 | a1 |" in page(summary)
    assert "| `a` | 1,000 / 4,000† | **20** / 10 |" in summary.read_text("utf-8")


def test_a_check_builds_nothing_while_the_generator_is_unchanged(summary, cores):
    assert command("reproduce", "--check", "-o", summary).status == 0
    assert cores.built == cores.runs == []


def test_a_check_lists_and_marks_the_figures_of_a_changed_core(summary, cores):
    cores.ids["a"] = "a2"
    finished = command("reproduce", "--check", "-o", summary)
    assert finished.status == 1 and cores.runs == []
    listed = [line for line in finished.err.splitlines() if line.startswith("stale")]
    assert listed == ["stale: compact: cycles a", "stale: compact: ecp5 a"]
    assert "| time | 10 |  | 20 (stale) | 2.00 | a1 |" in page(summary)
    assert "| 1,000 (stale) / 4,000† |" in summary.read_text("utf-8")
    assert "(stale)" not in page(summary, "presets")


def test_measuring_one_paper_marks_the_others(summary, cores):
    cores.ids["b"] = "b2"
    curvesmith.reproduce("compact", output=summary)
    assert cores.runs == ["cycles a", "ecp5 a"]
    assert "| other | 7 (stale) | b1 |" in page(summary, "presets")


@pytest.mark.parametrize("part", [["--no-synthesis"], ["--only", "cycles *"]])
def test_a_refresh_in_part_never_mixes_two_cores(part, summary, cores):
    cores.ids["a"] = "a2"
    command("reproduce", "--stale", *part, "-o", summary)
    assert cores.runs == ["cycles a"]
    for text in ("| 2,000 | 0.50 | a2 |", "| 50 (stale) |", "| time | 10 |  | not measured |"):
        assert text in page(summary)

    assert curvesmith.reproduce(output=summary, stale=True).current
    assert cores.runs == ["cycles a", "ecp5 a"] and "stale" not in page(summary)


def test_a_core_that_changes_back_is_not_measured_again(summary, cores):
    cores.ids["a"] = "a2"
    assert not curvesmith.reproduce(output=summary, check=True).current
    cores.ids["a"] = "a1"
    assert curvesmith.reproduce(output=summary, stale=True).current and cores.runs == []


def test_a_stored_measurement_that_lacks_a_value_is_taken_again(summary, cores):
    path = summary.parent / "figures" / "measurements.json"
    path.write_text(path.read_text().replace('{"it": 7}', '{"other": 7}'))
    assert curvesmith.reproduce("presets", output=summary, check=True).papers[0].unmeasured
    assert curvesmith.reproduce(output=summary, stale=True).current and cores.runs == ["cycles b"]


def test_two_runs_keep_each_others_measurements(cores, tmp_path):
    first, second = (ledger.Ledger(tmp_path / "measurements.json") for _ in range(2))
    first.measure(*cores.figure("cycles", "a", 1).measurements)
    second.measure(*cores.figure("cycles", "b", 1).measurements)
    assert list(json.loads((tmp_path / "measurements.json").read_text())) == [
        "cycles a",
        "cycles b",
    ]


def test_the_prose_around_the_figures_is_kept(summary):
    path = summary.parent / "figures" / "compact.md"
    path.write_text(edited := f"Before.\n{page(summary)}After.\n", "utf-8")
    curvesmith.reproduce(output=summary)
    assert page(summary) == edited


def test_a_curve_is_drawn_and_its_stale_points_are_marked(papers, cores, tmp_path):
    summary, picture = tmp_path / "figures.md", tmp_path / "figures" / "compact-curve.png"
    rows = [
        Row("T", f"at {x}", None, cores.figure("cycles", name, x), point=Point("P", "line", x))
        for x, name in ((1, "a"), (2, "b"))
    ]
    papers(compact=rows, plots={"T": Plot("curve", "x", "y")})
    curvesmith.reproduce(output=summary)
    current = picture.read_bytes()
    assert "![T](compact-curve.png)" in page(summary) and "| at 1 |" not in page(summary)
    cores.ids["a"] = "a2"
    curvesmith.reproduce(output=summary, check=True)
    assert "1 of the 2 points are stale" in page(summary) and picture.read_bytes() != current


def test_rows_with_columns_share_a_line(papers, cores, tmp_path):
    papers(
        compact=[
            Row("T", name, None, cores.figure(kind, name, value), column=kind, caveat=caveat)
            for name, caveat in (("a", ""), ("b", "Unlike."))
            for kind, value in (("cycles", 10), ("asic", 3))
        ]
    )
    summary = tmp_path / "figures.md"
    curvesmith.reproduce(output=summary)
    assert "| What | cycles | asic | Core | Caveat |" in page(summary)
    assert "| a | 10 | 3 | a1 |  |\n| b | 10 | 3 | b1 | 1 |" in page(summary)
    cores.ids["b"] = "b2"
    curvesmith.reproduce(output=summary, stale=True, synthesis=False)
    assert "| b | 20 | 3 (stale) | b2 b1 | 1 |" in page(summary)


def test_the_studys_picture_marks_stale_cores_and_needs_only_some():
    entries = ledger.Ledger(FIGURES.with_suffix("") / "measurements.json").entries
    found = [replace(find(row, entries), stale=False) for row in study.cores()]
    one_stale = [replace(found[0], stale=True), *found[1:]]
    only_cycles = [each for each in found if each.column == "Cycles"]
    assert len({study.picture(each) for each in (found, one_stale, only_cycles)}) == 3


def test_what_is_not_cached_is_named_and_not_run(papers, tmp_path, monkeypatch):
    monkeypatch.setenv("CURVESMITH_CACHE", str(tmp_path / "cache"))
    design, settings = TOY_LADDER
    papers(presets=[Row("T", "LUTs", None, measuring.area(design, "xc7", settings).lut)])
    finished = command("reproduce", "presets", "--cached", "-o", tmp_path / "figures.md")
    assert "not measured: presets: xc7 b233" in finished.err
    assert "| LUTs | not measured |" in page(tmp_path / "figures.md", "presets")
    assert not (tmp_path / "cache" / "synthesis").exists()


@pytest.mark.parametrize("name", ["notes.md", "notes/compact.md", "notes/measurements.json"])
def test_a_file_of_the_users_is_not_overwritten(name, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / name).write_text("mine")
    assert name in command("reproduce", "-o", tmp_path / "notes.md").error
    assert (tmp_path / name).read_text() == "mine"


def test_the_figures_of_a_released_page_are_not_lost(summary):
    old = "<!-- Written by `curvesmith reproduce -o x`. -->\n<!-- paper: tuned -->\n| b | 7 |\n"
    summary.write_text(old)
    curvesmith.reproduce("compact", output=summary)
    assert page(summary, "earlier") == old


@pytest.fixture(scope="module")
def real_rows():
    return [(name, row) for name, paper in all_papers().items() for row in paper.rows()]


def test_no_target_is_looser_than_a_papers_figure(real_rows):
    of_a_paper = (Origin.PUBLISHED, Origin.DERIVED, Origin.BORROWED)
    beside = [row for _, row in real_rows if row.paper and row.target and row.origin in of_a_paper]
    assert beside and not [row.what for row in beside if row.target > row.paper]


def test_a_figure_that_is_not_published_says_where_it_is_from(real_rows):
    others = [row for _, row in real_rows if row.paper and row.origin is not Origin.PUBLISHED]
    assert others and not [row.what for row in others if not row.caveat]


def test_no_two_rows_have_one_label(real_rows):
    labels = Counter((name, row.table, row.what, row.column) for name, row in real_rows)
    assert not [label for label, count in labels.items() if count > 1]


@pytest.fixture
def copied(tmp_path):
    shutil.copytree(FIGURES.with_suffix(""), tmp_path / "figures")
    return Path(shutil.copy(FIGURES, tmp_path))


def texts(summary):
    pages = [summary, *summary.with_suffix("").glob("*.md")]
    return {path.name: path.read_text("utf-8") for path in pages}


def test_the_manuals_figures_are_the_stored_ones(copied):
    """If not, run `curvesmith reproduce --check -o docs/figures.md`."""
    site = Site(copied, all_papers())
    site.write(ledger.Ledger(site.ledger_path).entries)
    assert texts(copied) == texts(FIGURES)


@pytest.mark.long
def test_every_stale_figure_in_the_manual_is_marked(copied):
    curvesmith.reproduce(output=copied, check=True)
    assert texts(copied) == texts(FIGURES)


@pytest.mark.long
@pytest.mark.parametrize("name", sorted(set(all_papers()) - {"leaks"}))  # all of which is synthesis
def test_what_the_manual_calls_current_is_what_the_cores_do(name):
    """Areas take hours, so only `curvesmith reproduce` itself checks those."""
    (found,) = curvesmith.reproduce(name, synthesis=False).papers
    rows = all_papers()[name].rows()
    quick = [row for row in rows if not any(each.needs_synthesis for each in row.ours.measurements)]
    assert len(found.rows) == len(quick) and not found.wrong
    entries = ledger.Ledger(FIGURES.with_suffix("") / "measurements.json").entries
    today = {(row.table, row.what, row.column): row.ours for row in found.rows}
    for stored in filter(None, (find(row, entries) for row in quick)):
        if not stored.stale:
            assert today[stored.table, stored.what, stored.column] == stored.ours, stored
