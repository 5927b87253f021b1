"""Which format a file is in: by its extension, or by how it starts where that says nothing."""

import re
from pathlib import PurePath

FORMATS = ("text", "markdown", "html", "srt", "vtt", "json", "jsonl", "csv", "tsv")

_EXTENSIONS = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".tsv", ".tab"), "tsv"),
    ".srt": "srt",
    ".vtt": "vtt",
    ".json": "json",
    ".csv": "csv",
}
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_OPENINGS = {
    "vtt": re.compile(r"WEBVTT(\s|$)"),
    "srt": re.compile(r"\d+[ \t]*[\r\n]+\d+:\d\d:\d\d[,.]\d+ *-->"),
    "html": re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)[\s>]", re.IGNORECASE),
    "json": re.compile(r'(\[\s*)?\{\s*"[^"\r\n]*"\s*:'),
    "tsv": re.compile(r"start\tend\ttext[\r\n]"),
}
# Standard input has no name to go by, and a heading or a fence there is Markdown.
_MARKDOWN = re.compile(r"^(#{1,6} \S|```)", re.MULTILINE)


def guess_format(name: str, head: str, text_column: str | None) -> str:
    """Return the format of the file ``name`` whose text starts with ``head``."""
    extension = PurePath(name.lower().removesuffix(".gz")).suffix
    start = head.lstrip()
    found = _EXTENSIONS.get(extension) or next((kind for kind, mark in _OPENINGS.items() if mark.match(start)), None)
    if found == "json" and _JSON_LINES.match(start):
        return "jsonl"
    if found == "jsonl" and re.match(r"\[\s*\{", start):
        return "json"
    if found is not None:
        return found
    # Spreadsheets save tab-separated tables as .txt.
    first_cells = re.split(r"[,;\t|]", re.split(r"[\r\n]", start, maxsplit=1)[0])
    if text_column is not None and (name == "<stdin>" or fold_name(text_column) in map(fold_name, first_cells)):
        return "csv"
    return "markdown" if not extension and _MARKDOWN.search(head) else "text"


def fold_name(name: str) -> str:
    """Return a column's name without its case, spaces, dashes and quotation marks."""
    return re.sub(r'[\s_\-"\ufeff\u200b]', "", name).casefold()
