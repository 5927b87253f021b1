import json

import numpy as np
import pytest


@pytest.fixture
def gold_file(tmp_path):
    """Six documents of three segments, each segment with words of its own: too easy to get wrong."""
    random = np.random.default_rng(0)
    themes = [[stem + letter + "o" for letter in "bcdfghjk"] for stem in ("loaf", "star", "rail")]

    def segment(theme):
        sentences = [" ".join(random.choice(theme, 12)).capitalize() + "." for _ in range(random.integers(6, 14))]
        return {"sentences": sentences, "paragraph_starts": [0, 3]}

    path = tmp_path / "easy.jsonl"
    path.write_text("".join(json.dumps({"segments": list(map(segment, themes))}) + "\n" for _ in range(6)))
    return path
