import gzip

import pytest
from click.testing import CliRunner

from evaluation import quality, sets
from evaluation.quality_tables import Run, peer_table
from fhmm.datasets import Gold


@pytest.fixture
def small_sets(tmp_path, monkeypatch, gold_file):
    monkeypatch.setenv("FHMM_DATA", str(tmp_path))
    (tmp_path / "segmentation").mkdir()
    for name in ("easy.dev", "reuters-stream.dev", "wikisection-pt-city.dev"):
        sets.path_of(name).write_bytes(gzip.compress(gold_file.read_bytes()))


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def test_a_named_set_is_scored(small_sets):
    result = CliRunner().invoke(quality.main, "--set easy.dev --no-peers --jobs 1")
    assert result.exit_code == 0, result.output
    header, _, row = map(cells, result.output.split("## count\n\n")[1].splitlines()[:3])
    assert (row[0], row[header.index("`cohesion`")]) == ("easy.dev", "0.000")


def test_paragraph_units_become_plain_text_with_blank_lines(small_sets):
    gold = sets.read_with_paragraphs("reuters-stream.dev")[0]
    assert gold.document.text == "\n\n".join(gold.units)
    assert tuple(gold.document.paragraph_starts) == gold.unit_starts


def test_a_peer_is_compared_only_on_the_documents_that_it_ran_on():
    gold = Gold(id="x", units=("Word.",) * 12, lengths=(4, 4, 4), labels=(None,) * 3)
    run = Run(name="set", golds=[gold] * 2, baselines={}, methods={"maxent": [[4, 8], []]}, peers={"rival": [[3, 8]]})
    assert cells(peer_table([run]).splitlines()[-1]) == ["set", "1", "0.200", "-0.200"]
