"""No command loses a user's file, an update, old rows or a file's privacy; and none keeps Ctrl-C waiting."""

import os
import shutil
import signal
import stat
import sys
import threading
from pathlib import Path

import pytest

import fhmm
from fhmm._cli.indexing import Update
from fhmm._cli.main import run
from fhmm._parallel import map_in_order
from tests.cli.test_process import posix, start

CAPTIONS = "WEBVTT\n\n1\n00:00:00.000 --> 00:00:30.000\nWelcome, everyone.\n"


@pytest.fixture
def notes(cli):
    Path("notes").mkdir()
    shutil.copy("talk.srt", "notes")


@pytest.mark.parametrize(
    ("arguments", "name", "text"),
    [
        ("segment notes", "b.txt", "My notes: 2 segments\n\n1. Bread\n2. Rail\n"),
        ("segment notes/*.txt", "b.txt", "Mine."),
        ("segment notes/**", "b.json", '{"source": "a", "text": "Mine."}'),
        ("segment .", "b.csv", "source,segment,text\na,1,Mine.\n"),
        ("segment ~/notes", "b.html", '<!doctype html>\n<html lang="en">\n<p>Mine.'),
        ("segment notes", "b.vtt", CAPTIONS),
        ("segment notes -f chapters", "b.txt", "00:00 My own title\n"),
        ("segment notes -f chapters", "b.txt", "# Episode 1\n00:00 My own title\n"),
        ("outline notes", "b.md", "# Shopping\n- Flour\n"),
        ("outline notes", "b.txt", "# bread.txt\n- Too long\n\n# rail.txt\n- Good\n"),
        ("segment notes", "b.md", "# bread.txt\n- Too long\n"),
        ("segment notes", "b.txt", "# talk.srt\n00:00 My own title\n"),
        ("report notes", "b.html", "<p>Mine."),
        ("segment notes --model notes/b.fhmm", "b.fhmm", "Mine."),
        ("outline talk.srt --model notes/b.fhmm", "b.fhmm", "Mine."),
        ("report talk.srt --model notes/b.fhmm", "b.fhmm", "Mine."),
        ("train notes", "b.txt", "Mine."),
        ("train --gold notes/*.md", "b.md", "# Mine\n\nText.\n"),
        ("train bread.txt --wordnet notes", "data.noun", "Mine."),
    ],
)
def test_an_input_is_never_overwritten(cli, notes, monkeypatch, arguments, name, text):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    Path("notes", name).write_text(text)
    outcome = cli(f"{arguments} -o notes/{name}")
    assert (outcome.status, Path("notes", name).read_text()) == (2, text)
    assert "is also an input" in outcome.err


@posix
@pytest.mark.parametrize("command", ["segment", "outline", "report", "train"])
@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_an_input_is_known_through_a_link(cli, notes, command, link):
    before = Path("bread.txt").read_bytes()
    link(Path("bread.txt").resolve(), "notes/link.txt")
    assert (cli(f"{command} notes -o bread.txt").status, Path("bread.txt").read_bytes()) == (2, before)


@pytest.mark.parametrize("command", ["segment", "outline", "report"])
def test_the_file_behind_standard_output_is_written_to_and_not_replaced(cli, command):
    assert cli(f"{command} bread.txt -o /dev/stdout").out == cli(f"{command} bread.txt -o -").out != ""


def test_an_input_is_not_made_into_an_index_or_a_checkpoint(cli, notes):
    Path("notes/b.txt").write_text("Mine.")
    assert cli("search bees notes --index notes/b.txt").status == 1
    assert cli("train notes --init random --topics 2 --checkpoint notes/b.txt -o model").status == 1
    assert Path("notes/b.txt").read_text() == "Mine."


@pytest.mark.parametrize("command", ["segment", "segment -", "segment --model absent", "outline", "report", "train"])
def test_redirected_standard_input_is_an_input(cli, monkeypatch, capsys, command):
    with Path("bread.txt").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        assert run([*command.split(), "-o", "bread.txt"]) == 2
    assert "is also an input" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command",
    [
        *(f"segment -f {name}" for name in ("text", "json", "csv", "html", "chapters", "mixtures")),
        "outline -f json",
    ],
)
def test_a_commands_own_output_is_replaced_and_not_read(cli, notes, command):
    shutil.copy("talk.srt", "notes/again.srt")
    assert cli(f"{command} notes -n 1 -o notes/out").status == 0
    assert cli(f"{command} notes -n 2 -o notes/out").status == 0
    expected = cli(f"{command} notes/again.srt notes/talk.srt -n 2").out
    assert Path("notes/out").read_bytes().decode() == expected


@pytest.mark.parametrize("command", ["segment -f chapters", "segment -f vtt", "outline", "outline -f markdown"])
def test_a_result_that_anyone_might_write_is_known_as_ours_by_being_the_same(cli, notes, command):
    assert [cli(f"{command} notes -n {n} -o notes/out").status for n in (2, 2, 1)] == [0, 0, 2]


def test_a_report_among_the_inputs_is_replaced_and_not_read(cli, notes):
    pages = [(cli("report notes -o notes/out.html").status, Path("notes/out.html").read_bytes()) for _ in range(2)]
    assert pages[0] == pages[1]
    assert pages[0][0] == 0


def test_a_model_among_the_inputs_is_replaced(cli, notes):
    assert [cli(f"train notes --method cohesion --topics {n} -o notes/model").status for n in (2, 3)] == [0, 0]
    assert len(fhmm.load("notes/model").top_words()) == 3


@pytest.mark.parametrize("exists", [False, True])
def test_two_commands_that_update_one_index_at_once_are_both_kept(cli, monkeypatch, exists):
    if exists:
        cli("search bees talk.srt --index index")
    cut = Update.cut

    def overtaken(*arguments, **options):
        cut(*arguments, **options)
        monkeypatch.setattr(Update, "cut", cut)
        assert run(["search", "bees", "rail.txt", "--index", "index"]) == 0

    monkeypatch.setattr(Update, "cut", overtaken)
    assert cli("search dough bread.txt --index index").status == 0
    assert fhmm.PassageIndex.open("index").sources == ("talk.srt",) * exists + ("rail.txt", "bread.txt")


def test_saving_an_index_cannot_undo_anothers_change(tmp_path):
    path = tmp_path / "index"
    fhmm.PassageIndex().save(path)
    first, second = (fhmm.PassageIndex.open(path).add([text], whole=True) for text in ("star", "oven"))
    first.save(path)
    first.add(["comet"], whole=True).save(path)
    with pytest.raises(FileExistsError, match="Open it again"):
        second.save(path)
    assert len(fhmm.PassageIndex.open(path)) == 2


def rows_found(cli, *lines, name="rows.jsonl"):
    Path(name).write_text("".join(f"{line}\n" for line in lines))
    outcome = cli(f"search star {name} --index index -f json -n 99")
    return outcome.status, sorted(record["text"] for record in outcome.records)


def test_a_table_that_breaks_midway_keeps_its_rows(cli):
    rows = [f"star {number}" for number in range(21)]
    lines = [f"{row},note" for row in rows]
    assert rows_found(cli, "text,note", *lines, name="rows.csv") == (0, sorted(rows))
    broken = ["text,note", "star new,note", lines[0], 'star,"open', *lines[1:]]
    assert rows_found(cli, *broken, name="rows.csv") == (1, sorted(rows))
    assert rows_found(cli, *broken[:2], name="rows.csv") == (0, ["star new"])


def test_a_bad_row_keeps_its_old_text_and_holds_no_other_back(cli):
    row = '{{"id": "{}", "text": "star {}"}}'.format
    first = [row(name, "old") for name in "abc"]
    rows_found(cli, *first)
    found = rows_found(cli, row("a", "new"), "{broken", row("c", "new"), row("d", "added"))
    assert found == (1, ["star added", "star new", "star new", "star old"])
    assert rows_found(cli, *first) == (0, ["star old"] * 3)


def test_a_folder_that_cannot_be_listed_keeps_its_files(cli, notes, monkeypatch):
    cli("search bees notes --index index")

    def denied(call):
        def guarded(path, *arguments, **options):
            if "notes" in str(path):
                raise PermissionError(13, "Permission denied", str(path))
            return call(path, *arguments, **options)

        return guarded

    with monkeypatch.context() as patch:
        for name in ("scandir", "lstat"):
            patch.setattr(os, name, denied(getattr(os, name)))
        assert cli("search bees notes --index index").status == 1
    assert len(fhmm.PassageIndex.open("index").sources) == 1


WRITERS = {
    "output": lambda cli, text: cli("segment -o file", stdin=text.encode()),
    "index": lambda cli, text: cli("search star - --index file", stdin=text.encode()),
    "corpus": lambda cli, text: fhmm.Corpus.from_texts([text], path="file"),
}


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
@pytest.mark.parametrize("kind", WRITERS)
def test_a_replaced_file_keeps_its_permissions(cli, kind, mode):
    WRITERS[kind](cli, "star")
    Path("file").chmod(mode)
    if os.geteuid() == 0:
        os.chown("file", 1, 1)
    before = Path("file").stat()
    WRITERS[kind](cli, "star and comet")
    after = Path("file").stat()
    assert after.st_ino != before.st_ino
    assert (stat.S_IMODE(after.st_mode), after.st_uid, after.st_gid) == (mode, before.st_uid, before.st_gid)


def test_an_interrupted_caller_does_not_wait_for_the_threads():
    begun, release, ended = threading.Event(), threading.Event(), []

    def items():
        yield 1
        begun.wait()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(map_in_order(lambda _: (begun.set(), ended.append(release.wait(10))), items(), 2))
    assert not ended
    release.set()


@posix
def test_ctrl_c_ends_the_process_while_a_thread_is_at_work(cli):
    never_ends = (
        "import threading, fhmm._segmenter.pipeline as pipeline, fhmm._cli.main as main\n"
        "run = pipeline.run\n"
        "def stuck(model, document, options):\n"
        "    if document.text: print(flush=True); threading.Event().wait()\n"
        "    return run(model, document, options)\n"
        "pipeline.run = stuck\n"
        "main.main()"
    )
    process = start("-c", never_ends, "segment", "bread.txt", "-j", "2", "-o", "out.txt")
    try:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
    finally:
        process.kill()
        process.communicate()
    assert not list(Path().glob("*out.txt*"))
