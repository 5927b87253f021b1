import gzip
import io
import re
import tarfile
import wave
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhmm import FormatError, LimitError
from fhmm._text import decoding, sources
from fhmm._text.decoding import decode, join_blocks, read_lines

pytestmark = pytest.mark.filterwarnings("error")

FRENCH = "Le boulanger du café prépare la pâte très tôt.\r\nIl dit « c’est prêt » à l’élève.\n"
RUSSIAN = "Пекарь замешивает тесто рано утром, а потом ставит хлеб в горячую печь. " * 3


def read_text(source, encoding=None):
    return join_blocks(decode(sources.byte_blocks(source), "<stream>", encoding), "<stream>")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_marked_encodings_need_no_option(encoding, pack):
    assert read_text(io.BytesIO(pack(f"\ufeff{FRENCH}".encode(encoding)))) == FRENCH


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        RUSSIAN,
        "",
        "é",
        "£5",
        '{"segments":[{"id":0,"start":0.0,"end":2.5,"text":"玖炼淡泛"},{"id":1,"start":2.5,"end":4}]}',
        "The sine swings between +1 and −1, so the peak of 240 V is 240 V × √2, which is more.",
        "ok 👍🏽👍🏽 🎉🎉🎉",
        "茶是一种饮料。",
        "cafe\u0301",
        "├── a\n└── b",
        "½ × ± ° µ §",
        "a\u00a0b",
    ],
)
def test_unmarked_utf8_is_never_taken_for_cp1252(text):
    assert read_text(io.BytesIO(text.encode())) == text


def test_cp1252_is_read_with_a_warning():
    with pytest.warns(UserWarning, match="cp1252.*--encoding"):
        assert read_text(io.BytesIO(FRENCH.encode("cp1252"))) == FRENCH


def test_cp1252_is_found_after_many_blocks_of_ascii(monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", 512)
    text = "Plain words on a line.\n" * 500 + FRENCH
    with pytest.warns(UserWarning, match="cp1252"):
        assert read_text(io.BytesIO(text.encode("cp1252"))) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "cp1251"),
        ("パン屋は朝早くから生地をこねて、焼きます。" * 3, "shift_jis"),
        ("Good bread.", "utf-16-le"),
    ],
)
def test_other_encodings_must_be_named(text, encoding):
    with pytest.raises(FormatError, match="--encoding"):
        read_text(io.BytesIO(text.encode(encoding)))
    assert read_text(io.BytesIO(text.encode(encoding)), encoding=encoding) == text


@pytest.mark.parametrize("data", [b"one\ntwo\ncaf\xe9 cr\xe8me", b"one\ntwo\ncaf\xc3"])
def test_a_wrong_encoding_names_the_line(data):
    with pytest.raises(FormatError, match="line 3, is not valid utf-8"):
        read_text(io.BytesIO(data), encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "hex", "", 8])
def test_what_is_no_text_encoding_is_refused(encoding):
    with pytest.raises(ValueError, match="not a text encoding"):
        read_text(io.BytesIO(b"00"), encoding=encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("size", range(400, 404))
def test_blocks_may_end_inside_a_character(monkeypatch, encoding, size):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", size)
    text = "茶是一种饮料𠀋很多人每天都喝" * 200
    assert read_text(io.BytesIO(text.encode(encoding))) == text


@given(st.lists(st.text("a\r\n\u2028\x0c", min_size=1, max_size=5)))
def test_lines_do_not_depend_on_the_blocks(blocks):
    expected = re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", "".join(blocks))
    assert list(decoding.split_lines(blocks, "name")) == expected


def test_the_limit_is_on_what_is_held_at_once(monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(decoding, "MAX_CHARACTERS", 1000)
    short_lines = gzip.compress(b"word\n" * 1000)
    assert list(read_lines(io.BytesIO(short_lines))) == ["word\n"] * 1000
    with pytest.raises(LimitError, match="1,000"):
        read_text(io.BytesIO(short_lines))
    with pytest.raises(LimitError, match="A line"):
        list(read_lines(io.BytesIO(gzip.compress(b"word " * 1000))))


def test_truncated_gzip_is_named():
    with pytest.raises(FormatError, match="truncated gzip"):
        read_text(io.BytesIO(gzip.compress(FRENCH.encode())[:-12]))


def zipped(*names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "<x/>")
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return buffer.getvalue()


def sound():
    with wave.open(buffer := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
    return buffer.getvalue()


BINARIES = {
    "PDF": b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n",
    "Word": zipped("[Content_Types].xml", "word/document.xml"),
    "Excel.*CSV": zipped("[Content_Types].xml", "xl/workbook.xml"),
    "zip": zipped("notes.txt"),
    "model": zipped("header.json"),
    "RTF": rb"{\rtf1\ansi Good bread.}",
    "tar": tarred(),
    "audio.*Whisper": sound(),
    "image": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "If it is text": bytes(range(256)) * 4,
}


@pytest.mark.parametrize("kind", BINARIES)
def test_binary_files_are_named_for_what_they_are(kind):
    with pytest.raises(FormatError, match=kind):
        read_text(io.BytesIO(BINARIES[kind]))


@pytest.mark.parametrize(
    "text", ["PKU is a disorder.", "ID3 builds trees.", "RIFF is a format.", "A stray \0 in a long line."]
)
def test_text_that_resembles_a_signature_is_text(text):
    assert read_text(io.BytesIO(text.encode())) == text
