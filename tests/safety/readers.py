"""For each format that we read: write some bytes to a file, read it, and use whatever comes out.

The tests and the fuzzer share these. Each takes the bytes and a path to write to.
"""

import gzip
import json
import warnings
from contextlib import suppress
from functools import partial

import fhmm
from fhmm._formats.markup import markup_layout
from fhmm.datasets import read_gold, read_reuters
from tests.formats.document_writers import column, drawn_pdf, paragraph, text_box, word_file
from tests.formats.writers import EXTRACTED, STAMPED, speech

from .sound import check

_WORD = {"word": " Bread", "start": 0.0, "end": 0.5}
_WHISPER = {"segments": [{"start": 0, "end": 2.5, "text": " Bread rises.", "speaker": "A", "words": [_WORD]}]}
_SECTION = {"label": "a", "sentences": ["Bread.", "Yeast."], "paragraph_starts": [0], "speakers": ["A", "B"]}
_CUE = "00:00:01,000 --> 00:00:02,500"

# A good file of each format, for mutations to start from.
SEEDS = {
    "text": [
        "Mr. Li said: “Go.” 3.5 km… 京都は古い。\r\n\r\nΝαι! e\u0301 👩‍🔬".encode(),
        "Hi. Bye.".encode("utf-16"),
        gzip.compress(b"Caf\xe9 \x93x\x94.", mtime=0),
    ],
    "markdown": [b"---\na: b\n---\n# T\nOne. Two.\n\n```py\nx\n```\n> q\n- a\n1. b\n\nH\n==\n|a|b|\n|-|-|\n|1|2|\n"],
    "html": [b"<html><title>T</title><nav>n</nav><main><h1>A</h1><p>x &amp; y<br>z<pre>c</pre><![CDATA[x]]><li>b&#9;"],
    "srt": [f"1\n{_CUE}\n<i>ANN: Bread</i> {{\\an8}}\n\n2\n01:00:03,000 --> 01:00:04,000\n>> Stars &amp; x\n".encode()],
    "vtt": [f"WEBVTT\n\nNOTE x\n\n{_CUE.replace(',', '.')} align:start\n<v Ann>Hi<00:00:01.500><c> all</c>\n".encode()],
    "json": [json.dumps(_WHISPER).encode(), b'[{"id": 1, "text": "One."}, {"text": null}]'],
    "jsonl": [b'{"id": 1, "text": "One."}\n\n{"text": "Two \\ud800."}\n'],
    "csv": [b'id,text\r\n1,"One, ""two""\nthree"\r\n,\r\n', b"sep=;\nid;Text\n1;x\n"],
    "tsv": [b"id\ttext\n1\tOne.\n", b"start\tend\ttext\n0\t1500\tOne.\n1500\t2000\tTwo.\n"],
    "gold-jsonl": [json.dumps({"id": "d", "segments": [_SECTION, _SECTION]}).encode()],
    "gold-choi": [b"==========\nOne .\nTwo .\n==========\nThree .\n==========\n"],
    "gold-wiki727k": [b"========,1,preface.\nOne.\n***LIST***\n========,2,History.\nTwo.\n"],
    "gold-markdown": [b"# A\nOne. Two.\n\n## B\n```\nx\n```\nThree.\n"],
    "reuters": [
        b'<REUTERS LEWISSPLIT="TRAIN" NEWID="1">\n<TOPICS><D>a</D></TOPICS><TITLE>T</TITLE>'
        b"<BODY>x &lt;y&#3;</BODY></REUTERS>\n"
    ],
}
_BODY = (
    paragraph("Bread", "Heading1", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')
    + f"<w:tbl><w:tr><w:tc>{paragraph(text_box(paragraph('Yeast.')))}</w:tc></w:tr></w:tbl>"
)
_PAGE = [(72, 60, "Bread", 16), *column(["It rises slow-", "ly."]), (290, 800, "1")]
SEEDS["rst"] = [
    b"T\n===\n\n- a::\n\n    x\n\n.. code:: py\n   :a: b\n\n   y\n\n.. c\n\n= =\na b\n= =\n\n:math:`x` `a <b>`_\n"
]
SEEDS["markdown"].append(b"a $x$ [b](c) <!-- d -->\n$$\na\n=\n$$\n\\[\nb\n\\]\n")
SEEDS["pdf"] = [drawn_pdf([_PAGE, _PAGE], pageCompression=0)]
SEEDS["docx"] = [word_file(_BODY)]
# Changes to a zip archive only fail its checksum, so the XML inside is a target of its own.
SEEDS["docx-body"] = [_BODY.encode()]
SEEDS["markup"] = SEEDS["html"] + SEEDS["rst"] + SEEDS["markdown"]
_SAID = speech(["Bread rises slowly.", "It does.", "Stars shine.", "Yes."])
for _name, _write in (EXTRACTED | STAMPED).items():
    _format = {"txt": "text", "sbv": "text", "md": "markdown"}.get(_suffix := _name.split(".")[1], _suffix)
    SEEDS.setdefault("transcript" if _format in ("csv", "jsonl") else _format, []).append(_write(_SAID).encode())
SEEDS["guessed"] = [seed for seeds in SEEDS.values() for seed in seeds]


def _documents(format, path):
    return list(fhmm.read_corpus(path, format=None if format == "guessed" else format))


def _word_bodies(format, path):
    path.write_bytes(word_file(path.read_bytes().decode(errors="replace")))
    return _documents("docx", path)


def _strings(format, path):
    text = path.read_bytes().decode(errors="replace")
    return [fhmm.Document._with_layout(text, markup_layout(text))]


def _golds(format, path):
    golds = read_gold(path, format=format.removeprefix("gold-"), paragraphs=True)
    for gold in golds:
        assert sum(gold.lengths) == len(gold.units)
        assert len(gold.boundaries) + 1 == len(gold.labels)
    return [gold.document for gold in golds]


def _stories(format, path):
    return [fhmm.Document(story.body) for story in read_reuters(path.replace(path.with_name("reut2-000.sgm")).parent)]


def read_and_use(format, content, path):
    special = {"reuters": _stories, "docx-body": _word_bodies, "markup": _strings}
    read = special.get(format, _golds if format.startswith("gold-") else _documents)
    path.write_bytes(content)
    documents = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        with suppress(fhmm.FormatError, fhmm.LimitError):
            documents = read(format, path)
        for document in documents[:2]:
            result = fhmm.segment(document)
            check([document, result])
            timed = ("chapters", "vtt") if result and result[0].start_time is not None else ()
            for output in ("json", *timed):
                result.render(output).encode()


READERS = {format: partial(read_and_use, format) for format in SEEDS}
