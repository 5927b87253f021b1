import gzip
import json
import re

import pytest
from click.testing import CliRunner

from evaluation import quality, sets
from evaluation.peers.base import Verdict
from fhmm.datasets import Gold

GENERATED = re.compile(r"(<!-- begin (\S+) -->)(.*?)(<!-- end \2 -->)", re.DOTALL)


@pytest.fixture
def small_sets(tmp_path, monkeypatch, gold_file):
    """Two easy documents with subsections, speakers and times, and one with no top-level boundary, as every set."""
    records = [json.loads(line) for line in gold_file.read_text().splitlines()[:3]]
    for record, levels in zip(records, [(1, 1, 1), (1, 2, 1), (1, 2, 2)], strict=True):
        for place, (segment, level) in enumerate(zip(record["segments"], levels, strict=True)):
            size = len(segment["sentences"])
            segment |= {"level": level, "speakers": ["Ana"] * size, "times": [100 * place + n for n in range(size)]}
    monkeypatch.setenv("FHMM_DATA", str(tmp_path))
    monkeypatch.setenv("FHMM_CACHE", str(tmp_path))
    monkeypatch.setattr(sets, "CLASSIC", {"test": ("easy.test",), "dev": ("reuters-stream.dev",)})
    (tmp_path / "segmentation").mkdir()
    real = [f"{name}.test" for name in (*sets.ENGLISH_SPEECH, *sets.GERMAN_SPEECH, *sets.PROSE)]
    for name in (*real, "manuals.dev", "easy.test", "reuters-stream.dev"):
        sets.path_of(name).write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))


@pytest.fixture
def page(tmp_path, monkeypatch):
    """The real page, without its results."""
    path = tmp_path / "page.md"
    path.write_text(GENERATED.sub(r"\1\n\4", quality.PAGE.read_text("utf-8")), "utf-8")
    monkeypatch.setattr(quality, "PAGE", path)
    return path


class NeverCuts:
    name = key = "Idle"

    def blocks(self, gold):
        return [list(gold.units)]

    def judge(self, blocks):
        return Verdict(cuts=[], ranking=[])


def rows_of(table):
    header, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table.strip().splitlines())
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_one_command_fills_the_page(small_sets, page, monkeypatch):
    monkeypatch.setattr(quality, "PooledMiniLM", NeverCuts)
    monkeypatch.setattr("fhmm._evaluate.scores._RESAMPLES", 10)
    before = page.read_text("utf-8")
    result = CliRunner().invoke(quality.main, "--jobs 1")
    assert result.exit_code == 0, result.output
    after = page.read_text("utf-8")
    assert GENERATED.sub(r"\1\n\4", after) == before
    tables = {part[2]: part[3] for part in GENERATED.finditer(after)}

    real = rows_of(tables["real"])
    assert len(real) == 9 + 2
    assert real["manuals"]["Documents"] == "2"
    # All the sets are alike here.
    assert real["**Prose, mean**"]["Count given"] == real["manuals"]["Count given"][:5]
    peers = rows_of(tables["peers"].strip().split("\n\n")[1])
    assert "podcast-kiosk-de" not in peers
    assert peers["manuals"]["Idle"] == "0.000"
    assert peers["manuals"]["Difference from Idle"].startswith("+" + real["manuals"]["Count given"][:5])
    speakers = rows_of(tables["speakers"])["podcast-axrp"]
    assert (speakers["Shown"], speakers["Near F1, bare"]) == ("speakers and times", real["podcast-axrp"]["Near F1"][:5])
    assert rows_of(tables["methods"])["easy, Pk"]["`maxent`"] == rows_of(tables["classic"])["easy"]["Pk"][:5]


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_partial_run_is_printed_and_leaves_the_page_alone(small_sets, page, split):
    before = page.read_text("utf-8")
    result = CliRunner().invoke(quality.main, f"--split {split} --set manuals --table real --jobs 1")
    assert list(rows_of(result.output.removeprefix("## real"))) == ["manuals"]
    assert page.read_text("utf-8") == before


def test_a_wrong_name_gets_the_right_ones():
    result = CliRunner().invoke(quality.main, "--set manual")
    assert result.exit_code == 2
    assert "manuals" in result.output


def test_speech_is_bare_and_prose_has_its_paragraphs(small_sets):
    talks, manuals = sets.read_real("podcast-axrp", "test"), sets.read_real("manuals", "test")
    assert [len(gold.lengths) for gold in talks] == [3, 2]
    assert (talks[0].paragraph_starts, talks[0].speakers, talks[0].times) == (None, None, None)
    assert manuals[0].paragraph_starts[:2] == (0, 3)


def test_a_pause_is_the_time_left_over_at_the_median_pace():
    times = (0, 2), (2, 4), (4, 11), (11, 13), (13, 13)
    gold = Gold(id="x", units=("Two words.",) * 5, lengths=(5,), labels=(None,), times=times)
    assert sets.with_estimated_pauses(gold).times == ((0, 2), (2, 4), (4, 6), (11, 13), (13, 13))


def test_paragraph_units_become_plain_text_with_blank_lines(small_sets):
    gold = sets.read_with_paragraphs("reuters-stream.dev")[0]
    assert gold.document.text == "\n\n".join(gold.units)
    assert tuple(gold.document.paragraph_starts) == gold.unit_starts
