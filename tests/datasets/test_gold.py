import gzip
import json

import pytest

from fhmm import FormatError
from fhmm.datasets import read_gold

RECORD = {
    "id": "café",
    "segments": [
        {
            "label": "Bread",
            "sentences": ["Knead the crème dough.", "Let it rise.", "Bake it."],
            "paragraph_starts": [0, 2],
            "speakers": ["Ann", "Ann", "Bo"],
        },
        {"sentences": ["Stars turn.", "Look\u2028up."], "paragraph_starts": [0], "speakers": ["Bo", "Ann"]},
    ],
}
LINE = json.dumps(RECORD, ensure_ascii=False) + "\n"
CHOI = "==========\nKnead the dough . \nBake it . \n==========\nStars turn . \n==========\n"
WIKI = """========,1,preface.
Leith is a port.
========,2,History.
It grew by ***formula*** a year.
***LIST***.
========,3,Docks, old and new.
Ships came.
========,2,Empty.
========,2,Sport.
Golf began here.
"""


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_json_lines(tmp_path):
    (gold,) = read_gold(write(tmp_path, "a.jsonl", LINE))
    assert (gold.id, gold.lengths, gold.labels) == ("café", (3, 2), ("Bread", None))
    assert gold.speakers == ("Ann", "Ann", "Bo", "Bo", "Ann")
    assert gold.unit_starts == (0, 23, 36, 45, 57)
    assert gold.boundaries == (45,)


def test_paragraph_breaks_are_hidden_unless_asked(tmp_path):
    path = write(tmp_path, "a.jsonl", LINE)
    assert read_gold(path)[0].paragraph_starts is None
    assert read_gold(path, paragraphs=True)[0].paragraph_starts == (0, 2, 3)


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(LINE.encode()),
        LINE.encode("utf-8-sig"),
        LINE.encode("utf-16"),
        "\n \n" + LINE + "\n\n",
        LINE.replace("\n", "\r\n"),
        LINE.rstrip(),
        LINE.replace("[0, 2]", "[0.0, 2.0]"),
        LINE.replace('"Ann"', '" Ann "', 1),
    ],
    ids=["gzip", "bom", "utf-16", "blank lines", "crlf", "no last line end", "2.0", "padded speaker"],
)
def test_a_file_as_users_save_it_reads_like_a_clean_one(tmp_path, content):
    saved, clean = write(tmp_path, "saved.txt", content), write(tmp_path, "clean.jsonl", LINE)
    assert read_gold(saved, paragraphs=True) == read_gold(clean, paragraphs=True)


def test_blank_units_and_empty_segments_are_left_out(tmp_path):
    segments = [
        {"sentences": ["One.", " ", "Two."], "paragraph_starts": [1], "speakers": [1, 2, 3]},
        {"label": "Nothing", "sentences": []},
        {"sentences": ["Three.", ""], "paragraph_starts": [1], "speakers": [4, 5]},
    ]
    path = write(tmp_path, "a.jsonl", "\n" + json.dumps({"segments": segments}))
    (gold,) = read_gold(path, paragraphs=True)
    assert (gold.units, gold.lengths) == (("One.", "Two.", "Three."), (2, 1))
    assert (gold.speakers, gold.paragraph_starts, gold.id) == (("1", "3", "4"), (1,), f"{path}:2")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"segments": [', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[1]", '"segments"'),
        ('{"text": "A."}', '"segments"'),
        ('{"segments": []}', "no text"),
        ('{"segments": [["A."]]}', '"sentences"'),
        ('{"segments": [{"sentences": "A."}]}', '"sentences"'),
        ('{"segments": [{"sentences": ["A.", null]}]}', '"sentences"'),
        ('{"segments": [{"sentences": ["A."], "paragraph_starts": [1]}]}', '"paragraph_starts"'),
        ('{"segments": [{"sentences": ["A."], "speakers": []}]}', '"speakers"'),
        ('{"segments": [{"sentences": ["A."], "speakers": ["Bo"]}, {"sentences": ["B."]}]}', "only some"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_record_is_named_with_its_line(tmp_path, line, cause):
    with pytest.raises(FormatError, match=rf"bad\.jsonl, line 3\b.*{cause}"):
        read_gold(write(tmp_path, "bad.jsonl", f"{LINE}\n{line}\n"))


@pytest.mark.parametrize("name", ["0.ref", "0.txt"])
def test_choi(tmp_path, name):
    (gold,) = read_gold(write(tmp_path, name, CHOI))
    assert (gold.units, gold.lengths) == (("Knead the dough .", "Bake it .", "Stars turn ."), (2, 1))


def test_wiki_727k(tmp_path):
    path = write(tmp_path, "1234", WIKI)
    (gold,) = read_gold(path)
    assert gold.units == ("Leith is a port.", "It grew by  a year.", "Ships came.", "Golf began here.")
    assert gold.labels == ("preface", "History", "Docks, old and new", "Sport")
    assert read_gold(path, depth=2)[0].lengths == (1, 2, 1)


@pytest.mark.parametrize(
    ("content", "line"), [(CHOI + "=========\n", 7), (WIKI + "========,two,Art.\n", 11), ("\nPlain prose.\n", 2)]
)
def test_a_bad_separator_or_an_unknown_format_is_named_with_its_line(tmp_path, content, line):
    with pytest.raises(FormatError, match=rf"bad\.txt, line {line}:"):
        read_gold(write(tmp_path, "bad.txt", content))


def test_a_folder_is_read_in_order_without_hidden_files_and_pictures(tmp_path):
    for name, content in {"b/7": WIKI, "a.ref": CHOI, "c.jsonl.gz": gzip.compress(LINE.encode())}.items():
        write(tmp_path, name, content)
    for name in (".git/HEAD", ".hidden.txt", "b/map.png"):
        write(tmp_path, name, "not gold")
    assert [gold.id for gold in read_gold(tmp_path)] == [str(tmp_path / "a.ref"), str(tmp_path / "b" / "7"), "café"]


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(FormatError, match="no document"):
        read_gold(tmp_path)
    with pytest.raises(FormatError, match="no document"):
        read_gold(write(tmp_path, "empty.jsonl", "\n"))
    with pytest.raises(FileNotFoundError):
        read_gold(tmp_path / "absent.jsonl")


def test_choi_has_ten_segments_of_three_to_five_sentences(data):
    golds = read_gold(data / "segmentation" / "choi-3-5.test.jsonl.gz")
    assert len(golds) == 100
    assert {len(gold.lengths) for gold in golds} == {10}
    assert {length for gold in golds for length in gold.lengths} == {3, 4, 5}
