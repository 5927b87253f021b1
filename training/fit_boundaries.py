"""Teach the network where boundaries are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from training.cases import Case
from training.network import BOUNDARY, BREAK, Batch, Boundaries, Sizes, joined

# Its chapter times are interpolated, so half of its cuts are a few sentences off.
ROUGHLY_LABELLED = "podcast-changelog"
_NEARBY = np.array([0.3, 0.6, 1, 0, 1, 0.6, 0.3])
# The deepest level of heading that counts as a boundary for the placing layers, and how often each is drawn.
_DEPTHS, _DEPTH_SHARES = (1, 2, 99), (0.6, 0.3, 0.1)


@dataclass(frozen=True)
class Settings:
    epochs: int = 3
    batch_gaps: int = 3500
    rate: float = 3e-3
    decay: float = 0.1
    wording_decay: float = 0.5
    dropout: float = 0.15
    word_dropout: float = 0.1
    wording_dropout: float = 0.2  # of whole texts, so that the other clues must work alone
    count_noise: float = 0.25  # the count is only a hint, since outside training it is mostly an estimate
    break_weight: float = 0.3


def fit(cases: Sequence[Case], sizes: Sizes, settings: Settings, rng: np.random.Generator) -> Boundaries:
    """Return the trained network."""
    torch.manual_seed(rng.integers(1 << 31))
    network = Boundaries([case.text for case in cases[::9]], sizes, settings.dropout)
    batches = [batch for _ in range(settings.epochs) for batch in _batches(cases, settings.batch_gaps, rng)]
    optimisers = _optimisers(network, settings)
    schedules = [
        torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / len(batches)))
        for optimiser in optimisers
    ]
    for batch in batches:
        network.zero_grad()
        _loss(network, batch, settings, rng).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        for stepped in (*optimisers, *schedules):
            stepped.step()
    return network.eval()


def _batches(cases: Sequence[Case], n_gaps: int, rng: np.random.Generator) -> Iterator[list[Case]]:
    batch, size = [], 0
    for index in rng.permutation(len(cases)):
        batch.append(cases[index])
        size += len(cases[index].levels)
        if size >= n_gaps:
            yield batch
            batch, size = [], size - n_gaps


def _optimisers(network: Boundaries, settings: Settings) -> list[torch.optim.Optimizer]:
    stacks = network.layers, network.placing
    hidden = [weights for stack in stacks for weights in (stack.entry.weight, *stack.layers)]
    others = [layer.weight for stack in stacks for layer in (stack.pooled, stack.output)]
    groups = [
        {"params": others, "weight_decay": settings.decay},
        {"params": [weights for weights in network.parameters() if weights.ndim == 1], "weight_decay": 0},
        # The larger epsilon keeps rare words from taking steps as long as common ones.
        {"params": [network.wording], "weight_decay": settings.wording_decay, "lr": 2 * settings.rate, "eps": 5e-6},
    ]
    return [
        torch.optim.Muon(hidden, settings.rate, settings.decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(groups, settings.rate, betas=(0.9, 0.99), fused=True),
    ]


def _loss(network: Boundaries, cases: list[Case], settings: Settings, rng: np.random.Generator) -> Tensor:
    batch = Batch([case.text for case in cases])
    has_wording = np.repeat(rng.random(len(cases)) >= settings.wording_dropout, [c.text.wording.nnz for c in cases])
    is_kept = has_wording & (rng.random(len(has_wording), np.float32) >= settings.word_dropout)
    batch.row_weights *= torch.from_numpy(is_kept) / (1 - settings.word_dropout)
    marks = [(case.levels > 0) & (case.levels <= rng.choice(_DEPTHS, p=_DEPTH_SHARES)) for case in cases]
    state, outputs = network.read(batch)
    placed = network.place(state, batch, [(1 + own.sum()) * rng.lognormal(0, settings.count_noise) for own in marks])

    def log_loss(log_odds: Tensor, targets: list[np.ndarray]) -> Tensor:
        return functional.binary_cross_entropy_with_logits(log_odds, joined(targets).float(), reduction="none")

    losses = log_loss(outputs[:, BOUNDARY], [targets(case, case.levels == 1) for case in cases])
    losses = losses + log_loss(placed, list(map(targets, cases, marks)))
    break_weights = batch.by_gap([settings.break_weight * _hides_breaks(case) for case in cases])
    losses = losses + break_weights * log_loss(outputs[:, BREAK], [case.breaks for case in cases])
    return losses @ batch.by_gap([case.share.weight for case in cases]) / settings.batch_gaps


def targets(case: Case, marks: np.ndarray) -> np.ndarray:
    """Where labels are rough, move half of each to the gaps nearby, and most to those that open a turn."""
    if not (case.share.source == ROUGHLY_LABELLED and case.share.is_natural and len(marks) > len(_NEARBY)):
        return marks
    prior = 1 + 3 * case.breaks
    spread = prior * np.convolve(marks / np.convolve(prior, _NEARBY, "same"), _NEARBY, "same")
    return np.minimum((marks + spread) / 2, 1)


def _hides_breaks(case: Case) -> bool:
    # In QMSum every unit is a turn, which leaves nothing to guess.
    return case.share.is_natural and not case.shows_breaks and not case.share.source.startswith("qmsum")
