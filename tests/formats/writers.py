"""The same speech, written as each tool writes it."""

import csv
import io
import json
import pprint
from typing import NamedTuple

NAMES = ("Ana Lima", "Bo Chen")


class Said(NamedTuple):
    start: float
    end: float
    name: str
    text: str

    @property
    def words(self):
        step = (self.end - self.start) / len(words := self.text.split())
        return [Said(self.start + n * step, self.start + (n + 1) * step, self.name, w) for n, w in enumerate(words)]

    @property
    def number(self):
        return NAMES.index(self.name)


def speech(sentences):
    """Two sentences for each speaker in turn, starting on whole seconds, at about two words a second."""
    said, start = [], 0
    for number, sentence in enumerate(sentences):
        seconds = len(sentence.split()) // 2 + 1
        said.append(Said(start, start + seconds - 0.25, NAMES[number // 2 % 2], sentence))
        start += seconds
    return said


def words_of(said):
    return [word for line in said for word in line.words]


def clock(time, point="."):
    return f"{int(time) // 3600:02}:{int(time) // 60 % 60:02}:{time % 60:06.3f}".replace(".", point)


def lines(style, above=""):
    def write(said):
        return above + "".join(
            style.format(
                n=number,
                name=line.name,
                surname=line.name.split()[-1],
                text=line.text,
                srt=f"{clock(line.start, ',')} --> {clock(line.end, ',')}",
                vtt=f"{clock(line.start)} --> {clock(line.end)}",
                hms=clock(line.start)[:8],
                until=clock(line.end + 0.25)[:8],
                ms=f"{int(line.start) // 60}:{int(line.start) % 60:02}",
                frames=clock(line.start)[:8].replace(":", ";") + ";00",
                loose=f"0:{int(line.start) // 60}:{int(line.start) % 60}.0",
                worded=f"{int(line.start) // 60} minutes {int(line.start) % 60} seconds",
                start=line.start,
                end=line.end,
                speaker=line.number,
            )
            for number, line in enumerate(said, 1)
        )

    return write


def highlighted(said, style="<u>{}</u>".format):
    cues = []
    for line in said:
        for index, word in enumerate(line.words):
            shown = (style(text) if n == index else text for n, text in enumerate(line.text.split()))
            cues.append(word._replace(text=" ".join(shown)))
    return lines("{n}\n{srt}\n{text}\n\n")(cues)


def pieces(said):
    halves = ((word, half) for word in words_of(said) for half in (" " + word.text[:4], word.text[4:]))
    return [word._replace(text=half) for word, half in halves if half]


def table(header, row, separator=",", above=""):
    def write(said):
        csv.writer(file := io.StringIO(), delimiter=separator).writerows([header, *map(row, said)])
        return above + file.getvalue()

    return write


def as_json(shape):
    return lambda said: json.dumps(shape(said), indent=1)


def whole(said):
    return " ".join(line.text for line in said)


def bare(word):
    return word.text.lower().strip(".,?!")


def in_ms(line, **more):
    return {"text": line.text, "start": round(line.start * 1000), "end": round(line.end * 1000), **more}


def caption_list(said):
    return [{"text": line.text, "start": line.start, "duration": line.end - line.start} for line in said]


def assemblyai(key, named):
    def item(line):
        return in_ms(line, confidence=0.9, speaker=line.name if named else None)

    def shape(said):
        passages = [{**item(line), "words": list(map(item, line.words))} for line in said]
        if key in ("sentences", "paragraphs"):
            return {"id": "job", "audio_duration": 9, key: passages}
        words = list(map(item, words_of(said)))
        return {"audio_url": "a.mp3", "text": whole(said), "words": words, "utterances": passages if named else None}

    return as_json(shape)


def deepgram(*features):
    def word(word):
        return {"word": bare(word), "punctuated_word": word.text, "start": word.start, "end": word.end} | speaker(word)

    def speaker(line):
        return {"speaker": line.number} if "diarize" in features else {}

    def channel(said):
        best = {"transcript": whole(said), "words": list(map(word, words_of(said)))}
        if "paragraphs" in features:
            paragraphs = [{"sentences": [{"text": s.text, "start": s.start, "end": s.end}]} | speaker(s) for s in said]
            best = {"transcript": whole(said), "paragraphs": {"transcript": whole(said), "paragraphs": paragraphs}}
        return {"alternatives": [best, {"transcript": "A worse guess.", "words": []}]}

    def shape(said):
        tracks = [[line for line in said if line.name == name] for name in NAMES] if "multi" in features else [said]
        results = {"channels": list(map(channel, tracks))}
        if "utterances" in features:
            results["utterances"] = [
                {"start": s.start, "end": s.end, "channel": n, "transcript": s.text, "words": list(map(word, s.words))}
                | speaker(s)
                for n, track in enumerate(tracks)
                for s in track
            ]
        return {"metadata": {"channels": len(tracks)}, "results": results}

    return as_json(shape)


def amazon(feature=None):
    def times(line):
        return {"start_time": f"{line.start:.3f}", "end_time": f"{line.end:.3f}"}

    def items(said):
        for word in words_of(said):
            label = {"speaker_label": f"spk_{word.number}"} if feature == "speakers" else {}
            text = word.text.rstrip(".,") or word.text
            yield {**times(word), **label, "type": "pronunciation", "alternatives": [{"content": text}]}
            if text != word.text:
                yield {"type": "punctuation", "alternatives": [{"content": word.text[len(text) :]}]}

    def shape(said):
        results = {"transcripts": [{"transcript": whole(said)}], "items": list(items(said))}
        if feature == "old speakers":
            labelled = [[{**times(word), "speaker_label": f"spk_{word.number}"} for word in s.words] for s in said]
            results["speaker_labels"] = {"segments": [{"items": words} for words in labelled]}
        if feature == "channels":
            tracks = [list(items(line for line in said if line.name == name)) for name in NAMES]
            channels = [{"channel_label": f"ch_{n}", "items": track} for n, track in enumerate(tracks)]
            results["channel_labels"] = {"channels": channels}
        return {"jobName": "job", "results": results}

    return as_json(shape)


def call_analytics(said):
    def turn(line):
        times = {"BeginOffsetMillis": round(line.start * 1000), "EndOffsetMillis": round(line.end * 1000)}
        return {"Content": line.text, "ParticipantRole": line.name, **times}

    return {"JobName": "job", "Transcript": list(map(turn, said))}


def whisper_cpp(said):
    return {"transcription": [{"offsets": {"from": s.start * 1000, "to": s.end * 1000}, "text": s.text} for s in said]}


def bare_words(said):
    words = [{"word": bare(word), "start": word.start, "end": word.end} for word in words_of(said)]
    return {"duration": 9, "text": whole(said), "words": words}


# Files whose text is taken out of them. Those that name speakers have a + in their name.
EXTRACTED = {
    "plain.srt": lines("{n}\n{srt}\n{text}\n\n"),
    "unnumbered.srt": lines("{srt}\n{text}\n\n"),
    "cramped.srt": lines("{n}\r\n{srt}\r\n{text}\r\n"),
    "double-spaced.srt": lines("{n}\n\n{srt}\n\n{text}\n\n\n"),
    "whole-seconds.srt": lines("{n}\n{hms} -> {until}\n{text}\n\n"),
    "one-line.srt": lines("{n}\n{srt} {text}\n\n"),
    "highlighted.srt": highlighted,
    "pieces.srt": lambda said: lines("{n}\n{srt}\n{text}\n\n")(pieces(said)),
    "whisper-cpp+.srt": lines("{n}\n{srt}\n(speaker {speaker}) {text}\n\n"),
    "spaced.vtt": lines("{vtt} align:start line:0%\n\n{text}\n \nNOTE checked\nby Ana\n\n", "WEBVTT\nKind: x\n\n"),
    "zoom+.vtt": lines("{n}\n{vtt}\n{name}: {text}\n\n", "WEBVTT\n\n"),
    "teams+.vtt": lines("0f3a-77c1/{n}-0\n{vtt}\n<v {name}>{text}</v>\n\n", "WEBVTT\n\n"),
    "pieces.json": as_json(lambda said: whisper_cpp(pieces(said))),
    "bare-words.json": as_json(bare_words),
    "milliseconds.json": as_json(lambda said: {"segments": list(map(in_ms, said))}),
    "assemblyai.json": assemblyai("words", False),
    "assemblyai-utterances+.json": assemblyai("utterances", True),
    "assemblyai-sentences.json": assemblyai("sentences", False),
    "assemblyai-paragraphs+.json": assemblyai("paragraphs", True),
    "deepgram.json": deepgram(),
    "deepgram-diarized+.json": deepgram("diarize"),
    "deepgram-paragraphs+.json": deepgram("diarize", "paragraphs"),
    "deepgram-utterances+.json": deepgram("diarize", "utterances"),
    "deepgram-channels+.json": deepgram("multi"),
    "deepgram-channel-utterances+.json": deepgram("multi", "utterances"),
    "amazon.json": amazon(),
    "amazon-speakers+.json": amazon("speakers"),
    "amazon-old-speakers+.json": amazon("old speakers"),
    "amazon-channels+.json": amazon("channels"),
    "amazon-call+.json": as_json(call_analytics),
    "youtube.json": as_json(caption_list),
    "youtube-command.json": as_json(lambda said: [caption_list(said)]),
    "youtube-fetched.json": as_json(lambda said: {"snippets": caption_list(said), "video_id": "v"}),
    "youtube-printed.txt": lambda said: pprint.pformat([caption_list(said)], width=50),
    "youtube-str.json": lambda said: str(caption_list(said)),
    "rows.jsonl": lambda said: "".join(json.dumps(in_ms(line)) + "\n" for line in said),
    "whisper.tsv": lambda said: (
        "start\tend\ttext\n" + "".join("{start}\t{end}\t{text}\n".format(**in_ms(s)) for s in said)
    ),
    "seconds+.csv": table(["start", "end", "speaker", "text"], lambda line: line),
    "starts.csv": table(["Timestamp", "Sentence"], lambda s: [clock(s.start)[:8], s.text], above="My talk\n\n"),
    "german.csv": table(["Start (s)", "Text"], lambda s: [f"{s.start},0", s.text], ";"),
    "two-units.csv": table(
        ["start", "duration_ms", "text"], lambda s: [clock(s.start), 1000 * (s.end - s.start), s.text]
    ),
    "premiere+.csv": table(
        ["Speaker Name", "Start Time", "End Time", "Text"],
        lambda s: [s.name, clock(s.start)[:8] + ":00", clock(s.end)[:8] + ":20", s.text],
    ),
}
# Files whose text stays as it is.
STAMPED = {
    "times.txt": lines("{hms} {text}\n\n"),
    "brackets.txt": lines("[{ms}] {text}\r\n"),
    "dashes.txt": lines("{ms} - {text}\n"),
    "inline.txt": lines("[{hms}] {text} "),
    "youtube.txt": lines("{ms}\n{text}\n", "Transcript\nSearch in video\n"),
    "youtube-worded.txt": lines("{ms}{worded}{text}\n"),
    "youtube-worded-lines.txt": lines("{ms}\n{worded}\n{text}\n"),
    "youtube.sbv": lambda said: lines("{vtt}\n{text}\n\n")(said).replace(" --> ", ","),
    "whisper.txt": lines("[{vtt}]  {text}\n"),
    "faster-whisper.txt": lines("[{start:.2f}s -> {end:.2f}s] {text}\n"),
    "seconds.txt": lines("[{start:.1f} - {end:.1f}] {text}\n"),
    "whole-seconds.txt": lines("({start}s) {text}\n"),
    "units.txt": lambda said: "".join(f"{s.start // 60}m{s.start % 60:02}s {s.text}\n" for s in said),
    "audacity.txt": lines("{start:.6f}\t{end:.6f}\t{text}\n"),
    "braces.txt": lines("{{{hms}}} {text}\n"),
    "zoom+.txt": lines("[{name}] {hms}\n{text}\n\n"),
    "zoom-captions+.txt": lines("{hms} {name}: {text}\n"),
    "zoom-panel+.txt": lines("{name}\n{hms}\n{text}\n"),
    "zoom-ranges+.txt": lines("{hms} --> {until}\n{name}: {text}\n\n"),
    "zoom-chat+.txt": lines("{hms}\t From {name} to Everyone:\n\t{text}\n"),
    "teams+.txt": lines("{name}   {ms}\n{text}\n\n", "Weekly call\nMay 4, 2026, 3:00PM\n12m 5s\n\n"),
    "teams-old+.txt": lines("{loose} --> {loose}\n{name}\n{text}\n"),
    "teams-copied+.txt": lines("{name[0]}{surname[0]}\n{name}\n{worded}{ms}\n{name} {worded}\n{text}\n"),
    "otter+.txt": lines("{name}  {ms}  \n{text}\n\n"),
    "rev+.txt": lines("{name} ({hms}):\n{text}\n\n"),
    "rev-old+.txt": lines("{name}: ({ms})\n{text}\n\n"),
    "podcast+.txt": lines("{name} [{hms}]: {text}\n\n", "Episode 4\n\n00:00 Opening\n09:30 Stars\n25:00 Close\n\n"),
    "podcast-above+.txt": lines("{name}\n({hms}) {text}\n"),
    "podcast-bullet+.txt": lines("{name} • {ms}\n{text}\n\n"),
    "meet+.txt": lines("{hms}\n\n{name}: {text}\n"),
    "premiere+.txt": lines("{frames} - {frames}\n{name}\n{text}\n\n"),
    "cells+.txt": lines("{hms}\t{name}\t{text}\n"),
    "one-bracket+.txt": lines("[{name} {ms}] {text}\n"),
    "bold+.md": lines("**{name}** ({ms}): {text}\n\n", "# Bread\n\n"),
    "descript+.md": lines("[{hms}] **{name}:** {text}\n\n"),
    "headings+.md": lines("### {name} ({ms})\n\n{text}\n\n"),
    "table+.md": lines("| {ms} | {name} | {text}\n", "| When | Who | What |\n|---|---|---|\n"),
    "links.md": lines("- [{ms}](https://video.example/watch?t={start}) {text}\n"),
    "bold-times.md": lines("**[{hms}]** {text}\n\n"),
}
