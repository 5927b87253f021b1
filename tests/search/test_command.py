import os
from pathlib import Path

import pytest

import fhmm


def write(**files):
    Path("notes").mkdir(exist_ok=True)
    for name, text in files.items():
        Path("notes", name.replace("_", ".")).write_text(text, encoding="utf-8")


def names(outcome):
    return sorted(Path(source).name for source in outcome.sources)


def test_json_gives_the_best_passages_of_a_folder(cli):
    outcome = cli("search telescope . --format json")
    best, text = outcome.records[0], fhmm.read("bread.txt").text
    assert (outcome.status, outcome.err) == (0, "")
    assert list(best)[:7] == ["source", "start", "end", "text", "score", "start_time", "end_time"]
    assert best["start"] >= 770
    assert best["text"] == text[best["start"] : best["end"]]
    in_python = fhmm.PassageIndex().add(fhmm.read_corpus(".")).search("telescope")
    assert [fhmm.Hit(**record) for record in outcome.records] == in_python


def test_options_limit_the_hits_and_their_size(cli):
    records = cli("search telescope bread.txt -f json -n 2 --max-size 150 --ranking bm25").records
    assert [len(record["text"]) <= 150 and record["score"] > 0 for record in records] == [True, True]


def test_captions_show_their_times(cli):
    assert "talk.srt\n    01:0" in cli("search beekeeper talk.srt").out


@pytest.mark.parametrize("filler", ["The oven is hot. ", "oven ", "农民采摘"])
def test_the_excerpt_of_a_long_passage_shows_the_word(cli, filler):
    fhmm.PassageIndex().add([f"{filler * 400}a comet came {filler * 400}"], whole=True).save("index")
    out = cli("search comets --index index").out
    assert "comet" in out
    assert len(out) < 700


def test_text_and_names_cannot_steer_the_terminal(cli):
    write(a_csv='id,text\n"\x1b[31mred","star \x1b]0;title\x07 \u202e"\n')
    for format_name in ("text", "json"):
        outcome = cli("search", "star \x1b[2Jzorb", "notes", "-f", format_name)
        assert "title" in outcome.out
        assert not set("\x1b\x07\u202e") & set(outcome.out + outcome.err)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["", "bread.txt"], 2, "The query is empty"),
        (["?! ->", "bread.txt"], 2, "only punctuation"),
        (['"the the"', "bread.txt"], 0, "No passage has that exact phrase"),
        (["of the", "bread.txt"], 0, "only stop words"),
        (["zorb", "bread.txt"], 0, 'No passage has "zorb"'),
        (["star", "notes"], 1, "No documents in this folder"),
        (["star", "notes", "--index", "new"], 1, "No documents in this folder"),
        (["star", "-", "--topics", "3"], 0, "no text to search"),
        (["star", "--index", "new"], 2, "not an index file"),
        (["star", "bread.txt", "--index", "notes"], 2, "not an index file"),
        (["star", "bread.txt", "--index", "absent/new"], 1, "folder does not exist"),
        (["star", "bread.txt", "--index", "rail.txt"], 1, "not an fhmm search index"),
        (["star", "bread.txt", "--topics", "2", "--ranking", "bm25"], 2, "BM25"),
    ],
)
def test_nothing_to_show_gets_one_line_that_says_why(cli, arguments, status, message):
    write()
    outcome = cli("search", *arguments)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (status, "", 1)
    assert message in outcome.err
    assert not Path("new").exists()


def test_unknown_words_and_bad_files_do_not_stop_the_search(cli):
    outcome = cli("search", "zorb dough", "absent.txt", "bread.txt", "-f", "json")
    assert (outcome.status, set(outcome.sources)) == (1, {"bread.txt"})
    assert "absent.txt" in outcome.err
    assert '"zorb"; the other words' in outcome.err


def test_an_index_follows_its_folder(cli):
    write(a_txt="star one", b_txt="star two", c_txt="star three")
    assert names(cli("search star notes --index notes/index.json -f json")) == ["a.txt", "b.txt", "c.txt"]
    times = Path("notes/a.txt").stat()
    write(a_txt="oven one", d_txt="star four")
    os.utime("notes/a.txt", ns=(times.st_atime_ns, times.st_mtime_ns))
    Path("notes/b.txt").unlink()
    outcome = cli("search star notes --index notes/index.json -f json")
    assert names(outcome) == ["c.txt", "d.txt"]
    assert outcome == cli("search star --index notes/index.json -f json")
    Path("notes/index.json").unlink()
    assert outcome == cli("search star notes -f json")


def test_unchanged_files_are_not_cut_again_unless_the_options_change(cli, monkeypatch):
    first, written = cli("search dough bread.txt --index index -f json"), Path("index").stat()
    with monkeypatch.context() as patch:
        patch.setattr("fhmm._segmenter.pipeline.run", lambda *_, **__: pytest.fail("The file was cut again."))
        assert cli("search dough bread.txt --index index -f json") == first
    assert Path("index").stat().st_ino == written.st_ino
    records = cli("search dough bread.txt --index index -f json --max-size 90").records
    assert max(len(record["text"]) for record in records) <= 90


def test_files_added_earlier_stay_and_none_comes_twice(cli):
    write(a_txt="star one")
    Path("b.txt").write_text("star two")
    cli("search star b.txt notes notes/a.txt --index index")
    Path("b.txt").unlink()
    assert names(cli("search star --index index -f json", Path("notes").resolve())) == ["a.txt", "b.txt"]


def test_a_moved_project_keeps_one_copy_of_each_file(cli, monkeypatch, tmp_path):
    (tmp_path / "old").mkdir()
    monkeypatch.chdir(tmp_path / "old")
    write(a_txt="star")
    cli("search star notes --index index")
    monkeypatch.chdir(tmp_path)
    monkeypatch.chdir(Path("old").rename("new"))
    assert names(cli("search star notes --index index -f json")) == ["a.txt"]


def test_rows_with_the_same_id_are_all_kept_and_a_table_is_replaced_whole(cli):
    write(a_csv="id,text\n1,star one\n1,star two\n2,star three\n", b_csv="id,text\n1,star four\n")
    assert names(cli("search star notes --index index -f json")) == ["1", "1", "1", "2"]
    write(a_csv="id,text\n3,star five\n")
    assert names(cli("search star notes --index index -f json")) == ["1", "3"]


def test_a_file_that_has_become_unreadable_keeps_its_passages_and_faults_are_reported_every_time(cli):
    write(a_txt="star", b_jsonl='{"id": "row", "text": "star"}\n{broken\n')
    cli("search star notes --index index")
    Path("notes/a.txt").write_bytes(b"%PDF-1.4\0\0")
    outcome = cli("search star notes --index index -f json")
    assert (outcome.status, names(outcome), outcome.err.count("\n")) == (1, ["a.txt", "row"], 2)


def test_standard_input_replaces_the_last(cli):
    cli("search star - --index index", stdin=b"star one")
    assert [hit["text"] for hit in cli("search star - --index index -f json", stdin=b"star two").records] == [
        "star two"
    ]


def test_an_index_keeps_its_language(cli):
    write(a_txt="Os gatos dormem.")
    cli("search gato notes --index index --language pt")
    assert names(cli("search dormir --index index -f json")) == ["a.txt"]
    assert cli("search gato --index index --language en").status == 2


def test_topics_are_kept_and_learned_again_after_a_change(cli, two_subjects):
    files = {f"{number:02}_txt": document.text for number, document in enumerate(two_subjects)}
    write(**dict(list(files.items())[:8]))
    cli("search comet notes --index index --topics 2")
    write(**files)
    assert "04.txt" in names(cli("search comet notes --index index -f json"))
    assert cli("search comet --index index --topics 2 -f json") == cli("search comet notes --topics 2 -f json")
    assert "04.txt" not in names(cli("search comet --index index --topics 0 -f json"))


def test_a_hit_is_cited_by_its_headings_and_line(cli):
    write(a_md="# Terms\n\n## 1. Fees\n\nFees are due.\n\n## 2. Secrets\n\nKeep the *quokka* secret.\n")
    [hit] = cli("search quokka notes --max-size 45 --index index -f json").records
    assert (hit["title"], hit["headings"], hit["line"], hit["page"]) == ("2. Secrets", ["Terms", "2. Secrets"], 7, None)
    _, where, headings, *_ = cli("search quokka --index index").out.splitlines()
    assert (where.split(" | ")[0], headings) == ("    line 7", "    Terms > 2. Secrets")


@pytest.mark.parametrize("element", ['<div style="display: none">\n\n{}\n\n</div>', "<span hidden><b>{}</b></span>"])
def test_a_hidden_element_in_markdown_is_neither_found_nor_shown(cli, element):
    write(a_md=f"Stars shine.\n\n{element.format('Wombat')}\n\nA `<p hidden>` or <i hidden> oven bakes.</p>\n")
    assert "No passage has" in cli("search wombat notes").err
    assert "Stars shine. A `<p hidden>` or oven bakes." in cli("search oven notes").out


def test_an_excerpt_keeps_an_opening_that_has_the_word(cli):
    write(a_txt="Our big old diesel leaks. " + "Diesel is dear in the winter months. " * 15)
    assert "Our big old diesel" in cli("search diesel notes").out


def test_hidden_markup_is_neither_found_nor_shown(cli, inputs):
    out = cli("search quokka --index index", inputs / "reported" / "anchor.md").out
    assert "quokka_or_else" in out
    assert "fallback-quokka" not in out
    assert "<!--" not in out
    assert "No passage has" in cli("search friends --index index").err
    write(a_md="Stars shine.\n\n<!-- " + "star " * 30 + "-->\n\nOvens bake.\n")
    index = fhmm.PassageIndex().add([fhmm.segment(fhmm.read("notes/a.md"), max_size=40)])
    assert len(index) == 2
    assert [hit.start for hit in index.search("star")] == [0]


def test_the_excerpt_shows_the_exact_match(cli):
    text = "Unwrap the ﬁne ﬁle. " * 100 + "Then call unwrap_or_else here. " + "Unwrap it. " * 100
    fhmm.PassageIndex().add([text], whole=True).save("index")
    assert "unwrap_or_else" in cli("search unwrap_or_else --index index").out


def test_a_row_is_cited_with_its_table(cli):
    write(a_csv="id,text\nr1,Stars shine.\n", b_txt="Ovens bake.")
    assert cli("search stars notes").out.splitlines()[1].startswith(f"    in {Path('notes', 'a.csv')} | characters")
    assert cli("search ovens notes").out.splitlines()[1].startswith("    line 1 | characters")
