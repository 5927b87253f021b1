"""Where speech recognisers and caption services put the timed speech in their JSON."""

import re
from typing import Any, NamedTuple

from fhmm._document import Document
from fhmm._formats.input_file import InputFile
from fhmm._formats.speech.timed_records import are_timed, fields_of, to_lines
from fhmm._formats.speech.timing import Line
from fhmm._formats.speech.transcript import transcript

Json = dict[str, Any]

WHISPER_LISTS = ("segments", "transcription", "chunks")
# Other programs give the offsets of characters under these names, so a sign of speech is needed too.
_ASSEMBLYAI_LISTS = ("utterances", "sentences", "paragraphs", "words")
_SIGNS_OF_SPEECH = frozenset({"audio_duration", "audio_url", "duration", "confidence", "speaker", "speaker_id"})
_SENTENCE_ENDS = tuple(".?!。？！")
_PAUSE_SECONDS = 1
_CHARACTERS_SEARCHED = 80
_NOT_LETTERS = re.compile(r"[\W_]+")


class Speech(NamedTuple):
    """The timed records of one recording."""

    #: One list for each channel.
    tracks: list[list[Any]]
    #: How many units of time make a second, where the service's documentation fixes it.
    per_second: int | None = None
    #: The whole text, where the file gives that too.
    text: object = None
    #: What to call the document, if not by its file.
    name: str = ""


def whisper(value: Json) -> Speech | None:
    """Whisper, WhisperX, whisper.cpp and the Transformers pipeline."""
    for key in WHISPER_LISTS:
        items = _objects(value, key)
        if items and fields_of(tuple(items[0])).text and _names_times(items[0]) and not _are_spans(items, value):
            return Speech([value[key]], text=value.get("text"))
    return None


def assemblyai(value: Json) -> Speech | None:
    """AssemblyAI's transcript, sentences or paragraphs, and the lists of words that other services shape alike."""
    per_second = 1000 if "audio_url" in value or "audio_duration" in value else None
    for key in _ASSEMBLYAI_LISTS:
        items = _objects(value, key)
        is_speech = items and ("text" not in value or _SIGNS_OF_SPEECH & {*value, *items[0]})
        if is_speech and are_timed(items) and not _are_spans(items, value):
            records = _word_by_word(value) if key == "words" else _all_word_by_word(items)
            name = str(value.get("id") or "") if "text" in value else ""  # as for any other record with a text
            return Speech([records], per_second, value.get("text"), name)
    return None


def deepgram(value: Json) -> Speech | None:
    """Deepgram's response for recorded audio, with or without utterances, paragraphs, speakers and channels."""
    channels = _objects(value, "results", "channels")
    if utterances := _objects(value, "results", "utterances"):
        if len(channels) > 1:
            utterances = [{**item, "speaker": _on_channel(item.get("channel"), item)} for item in utterances]
        return Speech(_by_channel(_all_word_by_word(utterances), "channel"), 1)
    tracks = []
    for number, channel in enumerate(channels):
        for best in _objects(channel, "alternatives")[:1]:
            sentences = [
                {"speaker": paragraph.get("speaker"), **sentence}
                for paragraph in _objects(best, "paragraphs", "paragraphs")
                for sentence in _objects(paragraph, "sentences")
            ]
            track = sentences if sentences and not best.get("words") else _word_by_word(best)
            tracks.append([{**item, "speaker": _on_channel(number, item)} for item in track] if channels[1:] else track)
    return Speech(tracks, 1) if tracks else None


def amazon(value: Json) -> Speech | None:
    """Amazon Transcribe's output for a batch job, with or without speakers and channels, or for Call Analytics."""
    if are_timed(turns := _objects(value, "Transcript")):
        return Speech([turns])
    if not (whole := _objects(value, "results", "transcripts")):
        return None
    # Older jobs name the speakers only in a list of their own.
    speakers = {
        str(item.get("start_time")): item.get("speaker_label")
        for segment in _objects(value, "results", "speaker_labels", "segments")
        for item in _objects(segment, "items")
    }
    tracks = [
        _amazon_words(_objects(channel, "items"), speakers, channel.get("channel_label"))
        for channel in _objects(value, "results", "channel_labels", "channels") or [value["results"]]
    ]
    if not any(tracks):
        segments = _objects(value, "results", "audio_segments")
        tracks = _by_channel([{"speaker_id": item.get("channel_label"), **item} for item in segments], "speaker_id")
    return Speech(tracks or [whole], 1, whole[0].get("transcript"))


def read(speech: Speech, file: InputFile) -> Document:
    """Return the transcript. Where two speak at once their sentences take turns, and are not mixed word by word."""
    tracks = [
        to_lines(((f"segment {n}", item) for n, item in enumerate(track, 1)), file, speech.per_second)
        for track in speech.tracks
    ]
    groups = [group for track in tracks for group in _utterances(track)]
    lines = [line for group in sorted(groups, key=lambda group: group[0].start_time) for line in group]
    if isinstance(speech.text, str):
        n_missing = _n_letters(speech.text) - _n_letters("".join(line.text for line in lines))
        if n_missing > 0:
            file.warn(
                f"has {n_missing:,} more letters in its whole text than in its timed parts, which alone were read."
            )
    return transcript(lines, file)


def _amazon_words(items: list[Json], speakers: Json, channel: object) -> list[Json]:
    words: list[Json] = []
    for item in items:
        content = "".join(str(best.get("content", "")) for best in _objects(item, "alternatives")[:1])
        if item.get("type") == "punctuation" and words:
            words[-1]["text"] += content
        else:
            speaker = item.get("speaker_label") or speakers.get(str(item.get("start_time"))) or channel
            words.append(
                {"start": item.get("start_time"), "end": item.get("end_time"), "text": content, "speaker": speaker}
            )
    return words


def _all_word_by_word(passages: list[Json]) -> list[Json]:
    return [word for passage in passages for word in _word_by_word(passage)]


def _word_by_word(passage: Json) -> list[Json]:
    """Cut a passage's text where its timed words start. The words themselves may lack punctuation and capitals."""
    key, words = fields_of(tuple(passage)).text, _objects(passage, "words")
    shared = {name: passage[name] for name in ("speaker", "channel") if passage.get(name) is not None}
    if not (key and isinstance(text := passage[key], str) and text.strip()):
        return [{**word, **shared} for word in words]
    lowered = text.lower() if len(text.lower()) == len(text) else text
    starts: list[int] = []
    found_words, at = [], 0
    for word in words:
        spelling = str(word.get(fields_of(tuple(word)).text or "", "")).strip().lower()
        found = lowered.find(spelling, at, at + len(spelling) + _CHARACTERS_SEARCHED) if spelling else -1
        if found >= 0:
            # Cut only at a space, or between characters of a script without any.
            start = lowered.rfind(" ", at, found) + 1 or (found if not starts or text[found] >= "\u3000" else None)
            if start is not None:
                starts.append(start)
                found_words.append(word)
            at = found + len(spelling)
    if 4 * len(found_words) <= len(words):
        return [passage] if not words or _names_times(passage) else [{**word, **shared} for word in words]
    edges = zip([0, *starts[1:]], [*starts[1:], len(text)], strict=True)
    return [{**word, **shared, "text": text[start:end]} for word, (start, end) in zip(found_words, edges, strict=True)]


def _utterances(lines: list[Line]) -> list[list[Line]]:
    """Group single words into sentences. A longer line stands alone."""
    groups: list[list[Line]] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if (
            before is not None
            and before.speaker == line.speaker
            and len(f"{before.text} {line.text}".split()) <= 2
            and not before.text.rstrip().endswith(_SENTENCE_ENDS)
            and abs(line.start_time - before.end_time) <= _PAUSE_SECONDS
        ):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _by_channel(records: list[Json], key: str) -> list[list[Json]]:
    tracks: dict[str, list[Json]] = {}
    for record in records:
        tracks.setdefault(str(record.get(key)), []).append(record)
    return list(tracks.values())


def _on_channel(channel: object, record: Json) -> str:
    """Speakers are numbered afresh on each channel."""
    return f"channel {channel}" + (f", speaker {record['speaker']}" if record.get("speaker") else "")


def _objects(value: object, *keys: str) -> list[Json]:
    """Return the objects in the list that the keys lead to, or none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _names_times(record: Json) -> bool:
    return bool(fields_of(tuple(record)).start) or "offsets" in record or "end" in record


def _are_spans(items: list[Json], value: Json) -> bool:
    """Whether the starts and ends count the characters of the whole text, as a text splitter's do."""
    whole, last = value.get("text"), items[-1]
    start, end, text = last.get("start"), last.get("end"), last.get(fields_of(tuple(last)).text or "")
    return isinstance(whole, str) and isinstance(start, int) and isinstance(end, int) and whole[start:end] == text != ""


def _n_letters(text: str) -> int:
    return len(_NOT_LETTERS.sub("", text))
