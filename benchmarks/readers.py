"""Reading the public corpora and gold files."""

import json
import tempfile
from pathlib import Path

from benchmarks import data
from fhmm.datasets import read_gold, read_reuters


class ReadGold:
    params = (data.SCALES,)
    param_names = ("scale",)

    def setup(self, scale: int) -> None:
        records = ({"segments": [{"sentences": passage} for passage in text]} for text in data.synthetic_passages())
        self.folder = tempfile.TemporaryDirectory()
        Path(self.folder.name, "gold.jsonl").write_text("".join(json.dumps(item) + "\n" for item in records) * scale)

    def teardown(self, scale: int) -> None:
        self.folder.cleanup()

    def time_read_gold(self, scale: int) -> None:
        read_gold(self.folder.name)


class ReadReuters:
    def setup(self) -> None:
        if not data.HAS_REUTERS:
            raise NotImplementedError("Reuters is absent")  # asv's way to skip

    def time_read_reuters(self) -> None:
        read_reuters(data.FOLDER / "reuters21578")
