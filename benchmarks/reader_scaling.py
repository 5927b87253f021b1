"""What ten times a file of each kind costs to read: ``python -m benchmarks.reader_scaling``."""

import argparse
import gc
import io
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress

import fhmm
from fhmm._formats.markup import markup_layout
from fhmm._text.dialogue import find_dialogue

MOST_GROWTH = 15
_CUE = "00:00:01,000 --> 00:00:02,000\n"
# Files that would make a careless reader look back or ahead without end.
AWKWARD: dict[str, Callable[[int], str]] = {
    "one-cue.srt": lambda n: _CUE + "some <i>words</i>\n\n" * n,
    "open-tags.srt": lambda n: _CUE + "<i a <v b {\\ c " * 10 * n,
    "restarts.srt": lambda n: f"{_CUE}one\n\n00:00:03,000 --> 00:00:04,000\ntwo\n\n" * n,
    "backwards.json": lambda n: str([{"start": n - i, "end": n - i + 1, "text": "a b"} for i in range(n)]).replace(
        "'", '"'
    ),
    "one-word.json": lambda n: str(
        [{"start": i, "end": i + 1, "text": " a" if i < n / 2 else "a"} for i in range(n)]
    ).replace("'", '"'),
    "only-times.txt": lambda n: "[0:01] " * 5 * n,
    "digits.txt": lambda n: "1:1 seconds " * 5 * n,
    "rows.csv": lambda n: "id,text\n" + '1,"one\ntwo"\n' * n,
    "open-quote.tsv": lambda n: 'id\ttext\n1\t"one\n' + "2\ttwo\n" * n,
}
_PROSE = "The bees of hive {} eat stored honey and shiver to keep the queen warm until the willow flowers. " * 3
# Each is written n times over.
MARKUP = {
    "article.html": f"<h2>Bees</h2><p>{_PROSE}<table><tr><td>a<td>b</table>",
    "unclosed.html": "<p><font size=2>a<li><b>b</i>",
    "open-tags.html": '<a b="c <!x <',
    "menus.html": "<div><nav><a>a</a><p>some words</div>",
    "article.md": f"## Bees\n\n{_PROSE}[a](b) $x$\n\n$$\na\n=\nb\n$$\n\n",
    "open-formulas.md": "\\[ a \\( b $c \\begin{align} <!-- ]( <a {/* `` ` \n",
    "article.rst": f"Bees\n====\n\n{_PROSE}:a:`b`::\n\n  code\n\n.. note:: a\n\n",
    "open-tables.rst": "=== ===\na   b\n\n`a <b \n\n",
}


def _word_file(n: int) -> bytes:
    from tests.formats.document_writers import paragraph, text_box, word_file

    table = f"<w:tbl><w:tr><w:tc>{paragraph(text_box(paragraph('Boxed')))}</w:tc></w:tr></w:tbl>"
    return word_file((paragraph("Bees", "Heading1") + paragraph(_PROSE) + table) * n)


def _pdf(n: int) -> bytes:
    from tests.formats.document_writers import typeset_pdf

    return typeset_pdf([(0, _PROSE.replace("{}", str(hive))) for hive in range(n // 3)], n_columns=2)


def seconds_to_read(name: str, content: str | bytes) -> float:
    """The best of three, in processor time. Times in ordinary text are found later, so that is counted too."""
    times = []
    for _ in range(3):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        file.name = name
        gc.collect()
        start = time.process_time()
        with suppress(fhmm.FormatError, fhmm.LimitError):
            for document in fhmm.read_corpus(file) if name in AWKWARD else [fhmm.read(file)]:
                find_dialogue(document.text, document._layout)
        if name in MARKUP:
            markup_layout(str(content))
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    from tests.formats.writers import EXTRACTED, STAMPED, speech

    parser = argparse.ArgumentParser(prog="python -m benchmarks.reader_scaling", description=__doc__)
    parser.add_argument("--lines", type=int, default=5000, help="the large size")
    n_lines = parser.parse_args().lines
    files = AWKWARD | {
        name: lambda n, write=write: write(speech([f"Hive {number} gave honey." for number in range(n)]))
        for name, write in (EXTRACTED | STAMPED).items()
    }
    files |= {name: part.__mul__ for name, part in MARKUP.items()} | {"report.docx": _word_file, "paper.pdf": _pdf}
    warnings.simplefilter("ignore")
    print("| File | Seconds | Over a tenth of the lines |\n|---|---:|---:|")
    growths = []
    for name, write in files.items():
        small, large = (seconds_to_read(name, write(n)) for n in (n_lines // 10, n_lines))
        growths.append(large / small)
        print(f"| {name} | {large:.3f} | {growths[-1]:.1f}x |", flush=True)
    return int(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
