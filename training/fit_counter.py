"""Teach the network how many segments a text has, once it knows where boundaries are."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fhmm._maxent.context import Outputs
from fhmm._maxent.counting import N_TOTALS, Counter, summary
from training.cases import Case, Text
from training.mix import CHAPTERS, CONVERSATION, OTHER
from training.network import BOUNDARY, Batch, Boundaries
from training.sources import SPEECH

N_HIDDEN, N_STEPS, BATCH_TEXTS, RATE = 32, 1500, 512, 1e-2
# Noise on the mean state, in standard deviations, keeps the layer from telling corpora apart by small habits.
STATE_NOISE, TOTALS_NOISE = 0.4, 0.06
COUNT_WEIGHT = 3
# Long runs of joined texts are few in the mix, and taking one for a single talk would lose most of its cuts.
FEED_WEIGHT = 5
# All the mix's text in other languages is prose, but users' text without paragraphs is more often a podcast.
FOREIGN_TALK_WEIGHT, FOREIGN_PROSE_WEIGHT = 8.0, 0.2
# English prose without its paragraph breaks gives little away, and a wrong cut costs more than a missed one.
SHARE_WITHOUT_BREAKS = 0.6


@torch.no_grad()
def summary_of(network: Boundaries, text: Text) -> np.ndarray:
    state, outputs = network.read(Batch([text]))
    chances = outputs[:, BOUNDARY].double().sigmoid()
    sums = float(chances.sum()), float(chances @ chances)
    return summary(Outputs(state.numpy(), outputs[:, BOUNDARY].numpy(), state.mean(0).numpy(), *sums), text.n_words)


def fit(summaries: np.ndarray, cases: Sequence[Case], rng: np.random.Generator) -> Counter:
    """Learn each text's kind and, for text that is not speech, the median of its log count."""
    torch.manual_seed(rng.integers(1 << 31))
    inputs = torch.from_numpy(summaries).float()
    kinds = torch.tensor([case.share.kind for case in cases])
    log_segments = torch.tensor([np.log1p(_wanted_cuts(case)) for case in cases]).float()
    corrections = log_segments - inputs[:, -N_TOTALS]
    chances = torch.tensor([_chance(case) for case in cases])
    centre, spread = inputs.mean(0), inputs.std(0) + 0.01
    noise = torch.tensor([STATE_NOISE] * (len(centre) - N_TOTALS) + [TOTALS_NOISE] * N_TOTALS)
    hidden, output = nn.Linear(len(centre), N_HIDDEN), nn.Linear(N_HIDDEN, len(CHAPTERS) + 2)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], RATE, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, N_STEPS)
    for _ in range(N_STEPS):
        drawn = torch.multinomial(chances, BATCH_TEXTS, replacement=True)
        outputs = output(hidden((inputs[drawn] - centre) / spread + noise * torch.randn(len(drawn), len(noise))).relu())
        errors = functional.smooth_l1_loss(outputs[:, -1], corrections[drawn], beta=0.2, reduction="none")
        loss = functional.cross_entropy(outputs[:, :-1], kinds[drawn])
        optimiser.zero_grad()
        (loss + COUNT_WEIGHT * (errors * (kinds[drawn] == OTHER)).mean()).backward()
        optimiser.step()
        schedule.step()
    entry = hidden.weight.T / spread[:, None]
    return Counter(
        _with_bias(entry, hidden.bias - centre @ entry),
        _with_bias(output.weight.T, output.bias),
        np.array(CHAPTERS, np.float32),
    )


def _chance(case: Case) -> float:
    """Return how often a text is drawn, against the usual."""
    if case.share.kind == CONVERSATION and _is_foreign(case):
        return FOREIGN_TALK_WEIGHT
    if _is_unbroken_prose(case) and _is_foreign(case):
        return FOREIGN_PROSE_WEIGHT
    return FEED_WEIGHT if case.share.is_long_run else 1.0


def _wanted_cuts(case: Case) -> float:
    share = SHARE_WITHOUT_BREAKS if _is_unbroken_prose(case) and not _is_foreign(case) else 1
    return (case.levels == 1).sum() * case.share.kept * share


def _is_foreign(case: Case) -> bool:
    return case.text.wording.nnz == 0


def _is_unbroken_prose(case: Case) -> bool:
    return case.share.is_natural and case.share.source not in SPEECH and not case.shows_breaks


def _with_bias(weights: Tensor, bias: Tensor) -> np.ndarray:
    return torch.vstack([weights, bias]).detach().numpy()
