"""Chapters for a recording, from its captions: python examples/transcript.py [CAPTIONS]"""

import sys
from pathlib import Path

import fhmm

captions = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_name("talk.vtt")
result = fhmm.segment(fhmm.read(captions))

print(result.render("chapters"))
for segment in result:
    speakers = " and ".join(segment.speakers) or "someone"
    print(f"{segment.end_time - segment.start_time:.0f} s from {speakers}: {segment.text[:50]}...")

Path("chapters.vtt").write_text(result.render("vtt"), encoding="utf-8")
Path("transcript.html").write_text(result.to_html(), encoding="utf-8")
print("\nWrote chapters.vtt and transcript.html.")
