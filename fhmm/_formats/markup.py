"""The layout of a string whose markup is not known, and whose text must stay as it is."""

import re
from dataclasses import replace
from pathlib import PurePath

from fhmm._formats.html_source import html_layout
from fhmm._formats.markdown import markdown_layout
from fhmm._formats.plain import plain_layout
from fhmm._formats.readers import READERS
from fhmm._formats.rst import rst_layout
from fhmm._text.layout import Layout, with_line_feeds

_LAYOUTS = {"markdown": markdown_layout, "rst": rst_layout, "html": html_layout, "text": plain_layout}
_SAMPLE = 100_000
_PAGE = re.compile(
    r"\ufeff?\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)[\s>]", re.I | re.DOTALL
)
_FENCED = re.compile(r"^ {0,3}(```|~~~)[^`~\n]*\n(?<!\n\n)(?:(?! {0,3}\1).*\n)++ {0,3}\1 *$", re.MULTILINE)
# Both markups have such headings, and reStructuredText's reader takes no indented prose for code.
_UNDERLINED = re.compile(r"^\w.*\n(={3,}|-{3,}) *$", re.MULTILINE)
_SIGNS = {
    "markdown": re.compile(
        r"^#{1,6} \S|^```[^`\n]*$|\]\([^()\s]+\)|^ *\|? *:?-{3,}:? *\||\A---\s*\n\w+:|^\$\$", re.MULTILINE
    ),
    "rst": re.compile(
        r"^ *\.\. (?:[\w:-]+::|_[^\n:]+:)|:\w{1,20}:`|>`_|::[ ]*\n *\n[ \t]|^\w.*\n([~^*\"+])\1{2,} *$", re.MULTILINE
    ),
    "html": re.compile(r"</(?:p|h[1-6]|div|li|tr|pre|section)>|<p>", re.IGNORECASE),
}


def markup_layout(text: str, source: str | None = None) -> Layout:
    """Return the layout by the extension of ``source``, or else by the content."""
    extension = PurePath((source or "").lower().removesuffix(".gz")).suffix
    if extension == ".pdf":
        # Loaders and pdftotext put a form feed between pages.
        pages = tuple(feed.end() for feed in re.finditer("\f", text))
        return replace(plain_layout(text), page_starts=(0, *pages) if pages else (), extracted=True)
    # A loader may have taken a page's tags out already, so only the content can say that a text is HTML.
    named = [markup for markup in ("markdown", "rst") if extension in READERS[markup].extensions.split()]
    markup = named[0] if named else guess_markup(text)
    layout = _LAYOUTS[markup](text)
    is_stripped = markup != "html" and any(extension in READERS[kind].extensions.split() for kind in ("html", "docx"))
    return replace(layout, extracted=is_stripped)


def guess_markup(text: str) -> str:
    """Return "markdown", "rst", "html" or "text": the markup with the most signs in the opening of the text."""
    sample = with_line_feeds(text[:_SAMPLE])
    if _PAGE.match(sample):
        return "html"
    # Code may be in any markup.
    sample = _FENCED.sub("```", sample)
    counts = {markup: len(signs.findall(sample)) for markup, signs in _SIGNS.items()}
    # Markdown may hold any amount of HTML, and prose may speak of tags.
    if not sample.lstrip("\ufeff \t\n").startswith("<") or (counts["markdown"] and "<pre" not in sample):
        del counts["html"]
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else "rst" if _UNDERLINED.search(sample) else "text"
