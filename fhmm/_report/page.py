"""A report as one HTML page that needs nothing else: no script, no font and no network."""

import textwrap
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fhmm._render.escape import for_html, for_label
from fhmm._render.labels import counted

if TYPE_CHECKING:
    from fhmm._report.result import TopicReport, TypicalPassage

_TOPICS_IN_GRID = 40
_NEIGHBOURS = 4
_OPENING_CHARACTERS, _MOST_CHARACTERS = 320, 5000


def whole_page(report: "TopicReport") -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"<title>Topics</title>\n<style>body {{ margin: 0 }}\n{_style()}</style>\n</head>\n"
        f"<body>\n{_Page(report, 'topic').article()}</body>\n</html>\n"
    )


def notebook_view(report: "TopicReport") -> str:
    # The outputs of a notebook share one set of anchors.
    anchor = f"fhmm-{zlib.crc32(report.shares.tobytes() + ascii(report.names).encode()):08x}"
    return f'<style>{_style()}</style><div class="fhmm-topics-notebook">{_Page(report, anchor).article()}</div>'


def _style() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")


class _Page:
    """The topics come largest first throughout."""

    def __init__(self, report: "TopicReport", anchor: str) -> None:
        self.report, self.anchor = report, anchor
        self.order: list[int] = np.argsort(-report.shares, kind="stable").tolist()
        self.labels = [
            for_label(name or ", ".join(words[:3])) for name, words in zip(report.names, report.top_words, strict=True)
        ]

    def article(self) -> str:
        report = self.report
        return (
            f'<article class="fhmm-topics">\n<h1>{counted(len(self.order), "topic")}</h1>'
            f'<p class="note">{counted(report.n_documents, "document")}, cut into '
            f"{counted(report.n_passages, 'passage')}</p>\n{self._overview()}\n{self._grid()}\n"
            f"<h2>Each topic and its typical passages</h2>\n{''.join(map(self._section, self.order))}</article>\n"
        )

    def _link(self, topic: int) -> str:
        return f'<a href="#{self.anchor}-{topic}"><b>{topic}</b> <bdi>{self.labels[topic]}</bdi></a>'

    def _words(self, topic: int) -> str:
        return f"<bdi>{for_label(', '.join(self.report.top_words[topic]))}</bdi>"

    def _overview(self) -> str:
        shares, coherence, catch_all = self.report.shares, self.report.coherence, self.report.catch_all
        rows = "".join(
            f'<tr><th scope="row">{self._link(topic)}</th><td class="share"><span>{shares[topic]:.1%}</span>'
            f'<i style="width:{5 * shares[topic] / shares.max():.2f}em"></i></td>'
            f'<td class="number">{_score(coherence[topic])}</td>'
            f'<td class="number">{_score(catch_all[topic])}</td><td>{self._words(topic)}</td></tr>\n'
            for topic in self.order
        )
        return (
            '<div class="scrolls"><table class="overview"><thead><tr><th>Topic</th><th>Share of words</th>'
            f'<th class="number">Coherence</th><th class="number">Catch-all</th><th>Top words</th></tr></thead>\n'
            f"<tbody>{rows}</tbody></table></div>"
            '<p class="note">Coherence (NPMI, from −1 to 1) is high where the top words occur close together. '
            "Catch-all (from 0 to 1) is high for a topic that takes a few words from many passages and is the subject "
            "of few.</p>"
        )

    def _grid(self) -> str:
        heading, counts = "<h2>Which topics follow which</h2>", self.report.transitions
        if not counts.any():
            return f'{heading}<p class="note">No document has more than one passage.</p>'
        topics = self.order[:_TOPICS_IN_GRID]
        head = "".join(f'<th scope="col" title="{self.labels[topic]}">{topic}</th>' for topic in topics)
        rows = "".join(
            f'<tr><th scope="row">{self._link(row)}</th>{"".join(self._cell(row, column) for column in topics)}</tr>\n'
            for row in topics
        )
        part = f" These are the {len(topics)} largest topics." if len(topics) < len(self.order) else ""
        return (
            f'{heading}<p class="note">How often a passage on the row’s topic is followed by one on the column’s, '
            f"in the same document. A darker cell is a larger part of its row.{part}</p>"
            f'<div class="scrolls"><table class="grid"><thead><tr><td></td>{head}</tr></thead>\n'
            f"<tbody>{rows}</tbody></table></div>"
        )

    def _cell(self, row: int, column: int) -> str:
        counts = self.report.transitions[row]
        if not counts[column]:
            return "<td></td>"
        # The extra counts keep a row of one or two passages pale.
        strength = np.sqrt(counts[column] / (counts.sum() + 4))
        title = f"{self.labels[row]} → {self.labels[column]}"
        return f'<td style="background:rgb(90 155 220 / {strength:.2f})" title="{title}">{counts[column]}</td>'

    def _section(self, topic: int) -> str:
        report = self.report
        passages = "".join(map(_passage, report.passages[topic])) or '<p class="note">No passage to show.</p>'
        return (
            f'<section id="{self.anchor}-{topic}"><div><h3><b>{topic}</b> <bdi>{self.labels[topic]}</bdi></h3>'
            f'<p class="note">{report.shares[topic]:.1%} of words · coherence {_score(report.coherence[topic])}</p>'
            f'<p class="words">{self._words(topic)}</p>'
            f"{self._neighbours('Comes after', report.transitions[:, topic], topic)}"
            f"{self._neighbours('Is followed by', report.transitions[topic], topic)}</div>"
            f"<div>{passages}</div></section>\n"
        )

    def _neighbours(self, heading: str, counts: NDArray[np.int64], topic: int) -> str:
        others = [other for other in np.argsort(-counts, kind="stable").tolist() if counts[other] and other != topic]
        items = "".join(f"<li>{self._link(other)}<span>{counts[other]:,}</span></li>" for other in others[:_NEIGHBOURS])
        return f"<h4>{heading}</h4><ul>{items}</ul>" if items else ""


def _score(value: float) -> str:
    return "–" if np.isnan(value) else f"{value:z.2f}"


def _passage(passage: "TypicalPassage") -> str:
    """A long passage shows its opening, and the rest on a click."""
    source = f"Document {passage.document}" if passage.source is None else for_label(str(passage.source))
    text = passage.text.strip()
    text = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} …"
    body = f'<blockquote lang="" dir="auto">{for_html(text)}</blockquote>'
    if len(text) > _OPENING_CHARACTERS:
        opening = textwrap.wrap(" ".join(text.split()), _OPENING_CHARACTERS, max_lines=2)[0]
        body = f'<details><summary><span lang="" dir="auto">{for_html(opening)} …</span></summary>{body}</details>'
    return (
        f"<figure><figcaption><bdi>{source}</bdi> · characters {passage.start:,}-{passage.end:,} · "
        f"{passage.share:.0%} on this topic</figcaption>{body}</figure>"
    )
