"""Record what PyTorch makes of a text, so that the tests can hold the kernels to it without PyTorch."""

import json
from pathlib import Path

import torch

import fhmm
from fhmm._segmenter.model import Model
from training.cases import Inputs
from training.network import BOUNDARY, Batch, Boundaries

TESTS = Path(__file__).resolve().parents[1] / "tests"
PATH, TEXTS = TESTS / "bundle" / "trainer_output.json", ("01_clean_control.txt", "13_rolling.srt")
N_SEGMENTS = 7


@torch.no_grad()
def write(model: Model, inputs: Inputs, trained: Boundaries) -> None:
    """The wording tables must already be rounded."""
    record = {}
    for name in TEXTS:
        batch = Batch([inputs.of(model.read(fhmm.read(TESTS / "inputs" / name)))])
        state, outputs = trained.read(batch)
        log_odds = {"layers": outputs[:, BOUNDARY], "placing": trained.place(state, batch, [N_SEGMENTS])}
        record[name] = {part: values.double().round(decimals=4).tolist() for part, values in log_odds.items()}
    PATH.write_text(json.dumps({"n_segments": N_SEGMENTS, "texts": record}) + "\n", encoding="utf-8")
