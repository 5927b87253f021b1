"""Chunks for a search index, each within a token limit: python examples/chunking.py [FILE...]"""

import re
import sys
from pathlib import Path

import fhmm


def count_tokens(text):
    """With a real tokenizer, this is len(tokenizer.encode(text))."""
    return len(re.findall(r"\w+|[^\w\s]", text))


paths = sys.argv[1:] or [Path(__file__).with_name("demo.txt")]
for result in fhmm.segment_many(map(fhmm.read, paths), max_size=150, overlap=25, length=count_tokens, n_jobs=-1):
    print(result.source)
    for chunk in result:
        print(f"{chunk.start:6} {chunk.end:6} {count_tokens(chunk.text):4} tokens  {', '.join(chunk.keywords)}")
