"""Keep a user's text as text wherever it is shown. Every result can be encoded as UTF-8."""

import html
import json
import re

from fhmm._patterns import lazy

# Controls but for white space, lone surrogates, and the two code points that XML forbids.
_BROKEN = "\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff"
# Embeddings, overrides and isolates reorder whatever follows them on the line.
_BIDI = "\u202a-\u202e\u2066-\u2069"
_LINE_BREAKS = "\n\r\x0b\x0c\x85\u2028\u2029"

_UNPRINTABLE = lazy(f"[{_BROKEN}{_BIDI}]")
_NOT_HTML = lazy(f"[{_BROKEN}]")
_BREAKS = lazy(f"[\t{_LINE_BREAKS}]+")
_RARE_BREAKS = lazy("[\x0b\x0c\x85\u2028\u2029]")
_RAW_IN_JSON = lazy(f"[{_BROKEN}{_BIDI}{_LINE_BREAKS}]")
_MARKDOWN = lazy(r"[\\`*_\[\]<>&#~|${}]")
_FORMULA = lazy(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def _spelled_out(match: re.Match[str]) -> str:
    return match[0].encode("unicode_escape").decode("ascii")


def for_terminal(text: str) -> str:
    """Return one line, with each character that could steer a terminal spelled out as Python would."""
    return _UNPRINTABLE.sub(_spelled_out, _BREAKS.sub(" ", text))


def for_spreadsheet(text: str) -> str:
    """Return a cell that no spreadsheet takes for a formula, and that is safe to print."""
    text = _UNPRINTABLE.sub(_spelled_out, _RARE_BREAKS.sub("\n", text))
    return f"'{text}" if _FORMULA.match(text) else text


def for_html(text: str) -> str:
    """Return running text for an element of its own, whose end confines any change of direction."""
    return html.escape(_NOT_HTML.sub("\ufffd", _RARE_BREAKS.sub("\n", text)), quote=False)


def for_label(text: str) -> str:
    """Return one line for an HTML element or a quoted attribute."""
    return html.escape(for_terminal(text))


def for_caption(text: str) -> str:
    """Return one line of a WebVTT cue; with ``>`` escaped it cannot hold a timing arrow either."""
    return html.escape(for_terminal(text), quote=False)


def for_markdown(text: str) -> str:
    """Return one line in which no character is markup."""
    return _MARKDOWN.sub(r"\\\g<0>", for_terminal(text))


def json_line(record: object) -> str:
    """Return one line of JSON, without its line end, that is safe to print and loses nothing."""
    line = json.dumps(record, ensure_ascii=False, allow_nan=False)
    return _RAW_IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
