from collections import Counter

import pytest

from fhmm import FormatError
from fhmm.datasets import Story, read_reuters

SGML = """<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" CGISPLIT="TRAINING-SET" OLDID="90" NEWID="7">
<TOPICS><D>tea</D><D>ship</D></TOPICS>
<PLACES><D>kenya</D></PLACES>
<TEXT>&#2;
<TITLE>LEAF &amp; SONS &lt;LEAF> SAILS</TITLE>
<DATELINE>    MOMBASA - </DATELINE><BODY>A ship left port.
    It carries tea.
 Reuter
&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN" CGISPLIT="TRAINING-SET" OLDID="91" NEWID="8">
<TOPICS></TOPICS>
<TEXT TYPE="BRIEF">&#2;
<TITLE>A HEADLINE ALONE</TITLE>
</TEXT>
</REUTERS>
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_stories_with_a_body_are_read(tmp_path, line_end):
    (tmp_path / "reut2-000.sgm").write_text(SGML, newline=line_end)
    body = "A ship left port.\n    It carries tea.\n Reuter"
    assert read_reuters(tmp_path) == [
        Story(id=7, title="LEAF & SONS <LEAF> SAILS", body=body, topics=("tea", "ship"), split="test")
    ]


def test_headlines_without_a_body_are_read_if_asked(tmp_path):
    (tmp_path / "reut2-000.sgm").write_text(SGML)
    headline = Story(id=8, title="A HEADLINE ALONE", body="", topics=(), split="train")
    assert read_reuters(tmp_path, headlines=True) == [*read_reuters(tmp_path), headline]


def test_a_file_cut_short_is_named_with_its_line(tmp_path):
    (tmp_path / "reut2-000.sgm").write_text(SGML[:-30])
    with pytest.raises(FormatError, match=r"reut2-000\.sgm, line 12"):
        read_reuters(tmp_path)


def test_a_folder_without_the_collection_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError, match="reut2"):
        read_reuters(tmp_path)


def test_the_collection_has_its_published_counts(data):
    stories = read_reuters(data / "reuters21578")
    single = Counter(story.topics[0] for story in stories if len(story.topics) == 1)
    assert len(stories) == len({story.id for story in stories}) == 19_043
    assert len(read_reuters(data / "reuters21578", headlines=True)) == 21_578
    assert [topic for topic, _ in single.most_common(4)] == ["earn", "acq", "crude", "trade"]
