import json
from pathlib import Path

import pytest

import fhmm


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(fhmm.Segmenter, "fit", lambda *_, **__: pytest.fail("training began"))


def test_the_command_saves_what_the_library_would(cli):
    outcome = cli("train . -o own.fhmm --method topic --topics 4 --init nmf --seed 3 --language en")
    assert (outcome.status, outcome.out) == (0, "")
    expected = fhmm.Segmenter("topic", n_topics=4, init="nmf", random_state=3).fit(fhmm.read_corpus("."))
    assert cli("topics own.fhmm --words 3 -f json").records == [
        {"topic": topic, "words": words} for topic, words in enumerate(expected.top_words(3))
    ]
    assert cli("topics own.fhmm").out.splitlines()[0] == "  0  " + ", ".join(expected.top_words()[0])
    [record] = cli("segment rail.txt --model own.fhmm -f json").records
    assert [s["confidence"] for s in record["segments"]] == [
        s.confidence for s in expected.segment(fhmm.read("rail.txt"))
    ]


def test_gold_boundaries_are_learned_from(cli, inputs):
    with Path("gold.jsonl").open("w") as file:
        for name, cut in [("bread.txt", 770), ("rail.txt", 763)] * 3:
            text = Path(name).read_text()
            segments = [{"sentences": part.strip().split(". ")} for part in (text[:cut], text[cut:])]
            print(json.dumps({"id": name, "segments": segments}), file=file)
    assert cli("train --gold gold.jsonl -o own.fhmm --topics 4 --features cohesion,first-uses").status == 0
    gold = fhmm.datasets.read_gold("gold.jsonl")
    expected = fhmm.Segmenter(n_topics=4, features=["cohesion", "first-uses"])
    expected.fit([one.document for one in gold], [one.boundaries for one in gold])
    assert fhmm.load("own.fhmm").weights() == pytest.approx(expected.weights())


def test_a_bad_file_is_left_out_and_the_status_says_so(cli):
    outcome = cli("train gone.txt bread.txt rail.txt -o own.fhmm --topics 2 --method topic --checkpoint progress")
    assert outcome.status == 1
    assert "2 documents, leaving out 1" in outcome.err
    assert len(fhmm.load("own.fhmm").top_words()) == 2


@pytest.mark.parametrize("target", ["nowhere/own.fhmm", ".", "new/", "bread.txt", "bread.txt/own.fhmm", "-"])
def test_a_bad_output_path_is_reported_before_training(cli, no_training, target):
    outcome = cli(f"train bread.txt -o {target}")
    assert outcome.status != 0
    assert outcome.err.count("\n") == 1


def test_nothing_to_learn_from_writes_no_model(cli, inputs):
    outcome = cli("train -o own.fhmm", inputs / "10_only_stop_words.txt")
    assert (outcome.status, Path("own.fhmm").exists()) == (1, False)
    assert "stop" in outcome.err


def test_the_bundled_topics_are_listed(cli):
    assert [record["words"] for record in cli("topics -f json").records] == fhmm.load().top_words()


@pytest.mark.parametrize("init", ["gap", "nmf", "random"])
def test_a_checkpoint_among_the_documents_is_not_read_as_one(cli, init):
    command = f"train . -o own.fhmm --method topic --topics 2 --init {init} --checkpoint progress"
    assert cli(command).status == 0
    first = Path("own.fhmm").read_bytes()
    assert cli(command).status == 0
    assert Path("own.fhmm").read_bytes() == first


@pytest.mark.usefixtures("no_training")
def test_the_model_may_not_overwrite_its_checkpoint(cli):
    assert cli("train . -o own.fhmm --init random --checkpoint ./own.fhmm").status == 2
