import io
import json
import sys

import pytest

import fhmm
from fhmm._cli.main import run

BASELINES = ["no boundary", "even", "random"]


@pytest.fixture
def evaluate(capsys):
    def call(*arguments):
        status = run(["evaluate", *map(str, arguments), "--jobs", "1"])
        return status, *capsys.readouterr()

    return call


def rows_of(output):
    return {row["method"]: row for row in map(json.loads, output.splitlines())}


def test_a_method_is_scored_beside_the_baselines(evaluate, gold_file):
    status, output, _ = evaluate(gold_file, "--method", "cohesion", "--count-given", "--format", "json")
    rows = rows_of(output)
    assert (status, list(rows)) == (0, [*BASELINES, "cohesion"])
    assert rows["cohesion"]["pk"] == {"value": 0, "low": 0, "high": 0}
    assert rows["cohesion"]["f1"]["value"] == 1
    assert [row["segments_found"] for row in rows.values()] == [6, 18, 18, 18]
    assert 0 < rows["random"]["pk"]["low"] < rows["random"]["pk"]["value"] < rows["random"]["pk"]["high"]


def test_the_table_shows_the_same_figures_and_the_conditions(evaluate, gold_file):
    arguments = gold_file, "--method", "cohesion", "--paragraphs"
    pk = rows_of(evaluate(*arguments, "--format", "json")[1])["even"]["pk"]
    output = evaluate(*arguments)[1]
    (line,) = (line for line in output.splitlines() if line.startswith("| even"))
    assert f"{pk['value']:.3f} ({pk['low']:.3f}, {pk['high']:.3f})" in line
    assert "Count not given; paragraph breaks shown" in output


def test_the_seed_and_the_tolerance_take_effect(evaluate, gold_file):
    def random_row(*arguments):
        return rows_of(evaluate(gold_file, "--method", "cohesion", "--count-given", "-f", "json", *arguments)[1])[
            "random"
        ]

    assert random_row() == random_row("--seed", 0) != random_row("--seed", 1)
    assert random_row("--tolerance", 99)["f1"]["value"] == 1


def test_a_bad_file_in_a_folder_is_named_and_the_rest_are_scored(evaluate, gold_file):
    gold_file.with_name("bad.jsonl").write_text(gold_file.read_text() + "oops\n")
    status, output, errors = evaluate(gold_file.parent, "--method", "cohesion", "--format", "json")
    assert (status, rows_of(output)["cohesion"]["documents"]) == (1, 6)
    assert "bad.jsonl, line 7" in errors
    assert errors.count("\n") == 1


def test_standard_input(evaluate, gold_file, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gold_file.read_bytes())))
    assert evaluate("-", "--method", "cohesion") == evaluate(gold_file, "--method", "cohesion")


@pytest.mark.parametrize("content", [None, "", "Plain prose.\n"])
def test_nothing_to_score_gives_one_line(evaluate, tmp_path, content):
    path = tmp_path / "gold.txt"
    if content is not None:
        path.write_text(content)
    status, output, errors = evaluate(path)
    assert (status, output, errors.count("\n")) == (1, "", 1)


def test_by_default_every_method_that_the_model_has_is_scored(evaluate, gold_file):
    model = gold_file.with_name("topic.fhmm")
    fhmm.Segmenter("topic", n_topics=3, init="random").fit(
        gold.document for gold in fhmm.datasets.read_gold(gold_file)
    ).save(model)
    methods = ["topic", "word-frequency", "cohesion", "topic-cohesion"]
    assert list(rows_of(evaluate(gold_file, "-f", "json")[1])) == [*BASELINES, "maxent", *methods]
    assert list(rows_of(evaluate(gold_file, "-f", "json", "--model", model)[1])) == [*BASELINES, *methods]
    status, output, errors = evaluate(gold_file, "--model", model, "--method", "maxent")
    assert (status, output, errors.count("\n")) == (1, "", 1)


def test_near_f1_is_reported_where_there_is_a_true_boundary(evaluate, gold_file):
    rows = rows_of(evaluate(gold_file, "--method", "cohesion", "--count-given", "-f", "json")[1])
    assert (rows["cohesion"]["near_f1"]["value"], rows["no boundary"]["near_f1"]["value"]) == (1, 0)
    gold_file.write_text('{"segments": [{"sentences": ["One.", "Two."]}]}')
    assert rows_of(evaluate(gold_file, "--method", "cohesion", "-f", "json")[1])["cohesion"]["near_f1"] is None
    assert evaluate(gold_file, "--method", "cohesion")[1].count("none |") == 4


def test_asking_for_times_that_no_document_has_gets_a_note(evaluate, gold_file):
    status, _, errors = evaluate(gold_file, "--method", "cohesion", "--times")
    assert (status, "--times has no effect" in errors) == (0, True)
