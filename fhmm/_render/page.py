"""One HTML page that needs nothing else: no script, no font and no network."""

import zlib
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, pairwise
from pathlib import Path

from fhmm._errors import LimitError
from fhmm._render.escape import for_html, for_label
from fhmm._render.labels import clock, counted, facts, title, topic_label
from fhmm._render.palette import COLOURS, N_PATTERNS, Palette, cut_offsets, palette_of
from fhmm._render.strip import strip
from fhmm._render.tinting import TintedText
from fhmm._results import Result, Section

MAX_WORDS = 1_000_000
# A notebook keeps every output in its own file, and shows it without being asked.
MAX_NOTEBOOK_WORDS = 200_000
_CHARACTERS_A_LINE = 85


def require_fit(result: Result) -> None:
    """Raise LimitError, before any mixture is computed, if the text is too long for a page."""
    if len(result.word_spans) > MAX_WORDS:
        raise LimitError(
            f"An HTML page shows at most {MAX_WORDS:,} words of a document, and this one has "
            f"{len(result.word_spans):,}. Split the text, or choose the format text, json or csv."
        )


def whole_page(results: Iterable[Result]) -> Iterator[str]:
    """Yield a page with the documents one after another."""
    results = iter(results)
    first_two = list(islice(results, 2))
    name = first_two[0].source if len(first_two) == 1 else None
    for result in first_two:
        require_fit(result)
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>{for_label(name or 'Topic segments')}</title>\n"
        f"<style>body {{ margin: 0 }}\n{_style()}</style>\n</head>\n<body>\n"
    )
    for index, result in enumerate(chain(first_two, results), 1):
        yield from _article(result, f"d{index}", "Topic segments" if len(first_two) == 1 else f"Document {index}")
    yield "</body>\n</html>\n"


def notebook_view(result: Result) -> str | None:
    """Return the page's body with its style, or None for a text so long that the plain summary serves better."""
    if len(result.word_spans) > MAX_NOTEBOOK_WORDS:
        return None
    # The outputs of a notebook share one set of anchors.
    identity = f"{cut_offsets(result)}{result.text}".encode(errors="surrogatepass")
    article = "".join(_article(result, f"fhmm-{zlib.crc32(identity):08x}", "Topic segments"))
    return f'<style>{_style()}</style><div class="fhmm-notebook">{article}</div>'


@cache
def _style() -> str:
    """The fixed rules, and for each entry of the legend the rules that show its topic alone."""
    rules = [Path(__file__).with_name("page.css").read_text(encoding="utf-8")]
    for column in range(N_PATTERNS * len(COLOURS)):
        picked = f'.fhmm:has(input[value="{column}"]:checked)'
        rules.append(
            f"{picked} .text span:not(.t{column}) {{ background: none !important; color: #6b7280; border: 0 }}\n"
            f"{picked} .mixture path:not(.t{column}) {{ fill: #f3f4f6 }}\n"
        )
    return "".join(rules)


def _article(result: Result, anchor: str, unnamed: str) -> Iterator[str]:
    require_fit(result)
    summary = [counted(len(result.word_spans), "word"), counted(len(result), "segment")]
    if result.unknown_share >= 0.005:
        summary.append(f"{result.unknown_share:.0%} of content words unknown to the model")
    yield (
        f'<article class="fhmm">\n<header><h1><bdi>{for_label(result.source or unnamed)}</bdi></h1>'
        f"<p>{' · '.join(summary)}</p></header>\n"
    )
    if len(result):
        palette, outline = palette_of(result), result._detail.sections(result._segments)
        yield strip(result, palette, anchor)
        yield f'\n<div class="columns"><aside>{_legend(palette)}\n'
        yield f"<nav><h2>Contents</h2>{_contents(outline, anchor)}</nav></aside>\n<div>\n"
        yield from _sections(result, palette, anchor, sorted(set(_starts(outline))))
        yield "</div></div>\n"
    yield "</article>\n"


def _chip(palette: Palette, column: int, label: object) -> str:
    return f'<b class="chip p{palette.pattern(column)}" style="background:{palette.colours[column]}">{label}</b>'


def _legend(palette: Palette) -> str:
    """Radio buttons, in a form of their own so that each document has its own choice."""
    if not palette.topics:
        return ""
    entries = [
        f'<label><input type="radio" name="topic" value="{column}">{_chip(palette, column, topic)}'
        f"<bdi>{for_label(label)}</bdi><small>{palette.shares[column]:.0%}</small></label>"
        for column, (topic, label) in enumerate(zip(palette.topics, palette.labels, strict=True))
    ]
    if palette.shares[-1] >= 0.005:
        other = _chip(palette, len(palette.topics), "&nbsp;")
        entries.append(f"<p>{other}<span>other topics</span><small>{palette.shares[-1]:.0%}</small></p>")
    return (
        '<form class="legend" autocomplete="off"><h2>Topics <small>pick one to see it alone</small></h2>'
        f'{"".join(entries)}<input type="reset" value="Show all topics"></form>'
    )


def _contents(sections: Sequence[Section], anchor: str) -> str:
    entries = "".join(
        f'<li><a href="#{anchor}-at-{section.start}">'
        f"<small>{number if section.start_time is None else clock(section.start_time)}</small>"
        f"<bdi>{for_label(title(section, number))}</bdi></a>{_contents(section.children, anchor)}</li>"
        for number, section in enumerate(sections, 1)
    )
    return entries and f"<ol>{entries}</ol>"


def _starts(sections: Sequence[Section]) -> Iterator[int]:
    for section in sections:
        yield section.start
        yield from _starts(section.children)


def _target(anchor: str, offset: int) -> str:
    return f'<b id="{anchor}-at-{offset}"></b>'


def _sections(result: Result, palette: Palette, anchor: str, targets: list[int]) -> Iterator[str]:
    tinted = TintedText(result, palette)
    columns = {topic: column for column, topic in enumerate(palette.topics)}
    for number, (segment, cut) in enumerate(zip(result, cut_offsets(result), strict=False), 1):
        own = result.text[cut : segment.end]
        start = segment.end - len(own.lstrip())
        repeated = result.text[segment.start : cut].strip()
        # The browser lays out only the sections in view, and needs a guess at the height of the others.
        height = 6 + 1.7 * (len(own) // _CHARACTERS_A_LINE + own.count("\n"))
        # The contents link to the top of a segment, or to a place in its text.
        end = max(start, cut + len(own.rstrip()))
        places = targets[bisect_left(targets, cut) : bisect_left(targets, segment.end)]
        top = "".join(_target(anchor, place) for place in places if place <= start)
        inner = [place for place in places if place > start]
        text = "".join(
            (_target(anchor, first) if first > start else "") + tinted.between(first, min(last, end))
            for first, last in pairwise([start, *inner, end])
        )
        yield (
            f'<section id="{anchor}-{number}" style="contain-intrinsic-size:auto {height:.0f}em">'
            f"{top}<h2><span>{number}</span><bdi>{for_label(title(segment, number))}</bdi>"
            f"{_chip(palette, columns.get(segment.topic, len(columns)), for_label(topic_label(segment)))}</h2>"
            f'<p class="facts">{for_label(" · ".join(facts(segment, number)))}</p>'
            f'<p class="facts"><bdi>{for_label(", ".join(segment.keywords))}</bdi></p>'
            + (f'<div class="overlap" lang="" dir="auto">{for_html(repeated)}</div>' if repeated else "")
            + f'<div class="text" lang="" dir="auto">{text}</div></section>\n'
        )
