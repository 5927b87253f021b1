import gzip

import pytest
from click.testing import CliRunner

from evaluation import quality, sets
from evaluation.quality_tables import Run, tables
from fhmm.datasets import Gold


@pytest.fixture
def small_sets(tmp_path, monkeypatch, gold_file):
    monkeypatch.setenv("FHMM_DATA", str(tmp_path))
    (tmp_path / "segmentation").mkdir()
    for name in ("easy.dev", "reuters-stream.dev", "wikisection-pt-city.dev"):
        sets.path_of(name).write_bytes(gzip.compress(gold_file.read_bytes()))


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def test_every_condition_gets_its_tables(small_sets):
    result = CliRunner().invoke(quality.main, "--split dev --method cohesion --peers none --count given --jobs 1")
    assert result.exit_code == 0, result.output
    found = {}
    for section in result.output.split("## ")[1:]:
        title, _, pk_table, *_ = section.split("\n\n")
        found[title] = {row[0]: row[-1][:5] for row in map(cells, pk_table.splitlines()[2:])}
    assert found == {
        "Paragraph breaks hidden, count given": {"easy.dev": "0.000", "reuters-stream.dev": "0.000"},
        "Paragraph breaks shown, count given": {"easy.dev": "0.000", "reuters-stream.dev": "0.000"},
        "Other languages, count given": {"wikisection-pt-city.dev": "0.000"},
    }


def test_paragraph_units_become_plain_text_with_blank_lines(small_sets):
    gold = sets.read_with_paragraphs("reuters-stream.dev")[0]
    assert gold.document.text == "\n\n".join(gold.units)
    assert tuple(gold.document.paragraph_starts) == gold.unit_starts


def test_a_peer_is_compared_only_on_the_documents_that_it_ran_on():
    gold = Gold(id="x", units=("Word.",) * 12, lengths=(4, 4, 4), labels=(None,) * 3)
    run = Run(name="set", golds=[gold] * 2, baselines={}, methods={"ours": [[4, 8], []]}, peers={"rival": [[3, 8]]})
    *_, peer_table = tables([run], {}, full=False)
    assert cells(peer_table.splitlines()[-1])[:6] == ["set", "1 of 2", "0.400", "0.200", "0.000", "-0.200"]
