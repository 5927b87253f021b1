"""What ten times the page, Word file or PDF costs to read: ``python -m benchmarks.document_scaling``."""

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

MOST_GROWTH = 15
_PROSE = "The bees of hive {} eat stored honey and shiver to keep the queen warm until the willow flowers. " * 3
# Each is written n times over. Most would make a careless reader look back or ahead without end.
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
    return word_file((paragraph("Bees", "Heading1") + paragraph(_PROSE) + table) * n)  # type: ignore[no-any-return]


def _pdf(n: int) -> bytes:
    from tests.formats.document_writers import typeset_pdf

    return typeset_pdf([(0, _PROSE.replace("{}", str(hive))) for hive in range(n // 3)], n_columns=2)  # type: ignore[no-any-return]


def seconds_to_read(name: str, content: bytes) -> float:
    """The best of three, in processor time. Markup is also laid out as a string of unknown kind."""
    times = []
    for _ in range(3):
        file = io.BytesIO(content)
        file.name = name
        gc.collect()
        start = time.process_time()
        with suppress(fhmm.LimitError):
            fhmm.read(file)
        if name in MARKUP:
            markup_layout(content.decode())
        times.append(time.process_time() - start)
    return min(times)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.document_scaling", description=__doc__)
    parser.add_argument("--parts", type=int, default=2000, help="the large size")
    n_parts = parser.parse_args().parts
    files: dict[str, Callable[[int], bytes]] = {name: part.encode().__mul__ for name, part in MARKUP.items()}
    warnings.simplefilter("ignore")
    print("| File | Seconds | Over a tenth of the parts |\n|---|---:|---:|")
    growths = []
    for name, write in (files | {"report.docx": _word_file, "paper.pdf": _pdf}).items():
        small, large = (seconds_to_read(name, write(n)) for n in (n_parts // 10, n_parts))
        growths.append(large / small)
        print(f"| {name} | {large:.3f} | {growths[-1]:.1f}x |", flush=True)
    return int(max(growths) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
