"""JSON and JSON Lines, each of which is often given the other's extension."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

from fhmm._document import Document
from fhmm._formats import records
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.readers import PRINTED_SNIPPETS
from fhmm._formats.speech import recognisers
from fhmm._formats.speech.recognisers import Speech
from fhmm._formats.speech.timed_records import N_SAMPLED, are_timed

_START_KEYS = {"start", "offsets", "timestamp"}
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
# Python's pprint breaks a long string into several, one on each line. One left open is matched too, but once.
_PYTHON_STRINGS = re.compile(r"""(?:(?:'(?:[^'\\\n]|\\.)*+'?|"(?:[^"\\\n]|\\.)*+"?)\s*+)++""")


def read(file: InputFile) -> Iterator[Entry]:
    """Yield a transcript or an object as one document, or one for each item of a list."""
    if _JSON_LINES.match(file.opening()):
        yield from records.entries(records.json_lines(file.lines(), file.name), file)
        return
    text = file.text()
    if re.match(PRINTED_SNIPPETS, text.lstrip()):
        text = _PYTHON_STRINGS.sub(_as_json_string, text)
    value = records.parse_json(text, file.name) if text.strip() else ""
    if recordings := _recordings(value, file):
        for key, speech in recordings.items():
            document = recognisers.read(speech, file)
            source = (speech.name or file.name) if len(recordings) == 1 else f"{file.name}#{key}"
            yield Document._with_layout(document.text, document._layout, source)
    elif isinstance(value, list):
        yield from records.entries(((f"item {n}", item) for n, item in enumerate(value, 1)), file)
    else:
        yield from records.entries([("line 1", value)], file)


def read_lines(file: InputFile) -> Iterator[Entry]:
    """Yield a document for each line that is not blank."""
    if re.match(r"\s*\[\s*\{", file.opening()):
        return read(file)
    return records.entries(records.json_lines(file.lines(), file.name), file)


def _as_json_string(strings: re.Match[str]) -> str:
    try:
        return json.dumps(ast.literal_eval(f"({strings[0]})"))
    except (SyntaxError, ValueError):
        return strings[0]  # for the JSON parser to point at


def _recordings(value: Any, file: InputFile) -> dict[object, Speech]:
    """Return the transcripts in parsed JSON, or none if it holds records."""
    if isinstance(value, dict) and (speech := recognisers.whisper(value)):
        return {1: speech}
    # Naming a column says that the items are documents, even if they have times.
    if file.columns.are_named:
        return {}
    if isinstance(value, list):
        if _is_caption_list(value):
            return {1: Speech([value])}
        # youtube-transcript-api writes a list for each video.
        is_nested = all(isinstance(item, list) for item in value) and any(map(_is_caption_list, value))
        return {number: Speech([item]) for number, item in enumerate(value, 1)} if is_nested else {}
    if not isinstance(value, dict):
        return {}
    if speech := recognisers.amazon(value) or recognisers.deepgram(value) or recognisers.assemblyai(value):
        return {1: speech}
    if isinstance(value.get(file.columns.find_text(list(value))), str):
        return {}
    if any(value.get(key) == [] for key in recognisers.WHISPER_LISTS):
        return {1: Speech([])}
    return {key: Speech([item]) for key, item in value.items() if isinstance(item, list) and are_timed(item)}


def _is_caption_list(items: list[Any]) -> bool:
    """Posts and log entries have a time too, but no end; and the times of a programme are clock readings."""
    has_shape = any(
        isinstance(item, dict) and "text" in item and item.keys() & _START_KEYS and ":" not in str(item.get("start"))
        for item in items[:N_SAMPLED]
    )
    return has_shape and are_timed(items, with_ends=True)
