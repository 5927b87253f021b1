"""Parameters that come from outside: from a caller, or from a file."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fhmm._archive import State, stored_array
from fhmm._arrays import distributions, probabilities
from fhmm._checks import whole_number
from fhmm._engine.limits import check_table_size
from fhmm._hmm.baum_welch import scaled_exits
from fhmm._hmm.chain import N_GAP_KINDS, Parameters
from fhmm._hmm.online import Memory
from fhmm._hmm.settings import Settings, checked_settings


def given_parameters(
    emission: ArrayLike, entry_prob: ArrayLike, exit_prob: ArrayLike, background: ArrayLike | None, settings: Settings
) -> Parameters:
    """Check and copy a caller's parameters. No value is changed."""
    table = np.asarray(emission)
    if table.ndim != 2 or not table.size:
        found = table.shape if table.ndim else f"a {type(emission).__name__}"
        raise ValueError(f"emission must be a dense array of shape (n_topics, n_words), not {found}.")
    if np.shape(entry_prob) == table.shape[1:] != table.shape[:1]:
        raise ValueError(f"emission has shape {table.shape}, but needs a row for each topic. Transpose it.")
    if table.dtype.kind in "iuf" and table.min() >= 0 and 1 < table.max() < np.inf:
        raise ValueError("emission must hold probabilities, not counts or weights. Divide each row by its sum.")
    n_topics, n_words = table.shape
    check_table_size(n_topics, n_words)
    distributions("emission", table, table.shape)
    entries = distributions("entry_prob", entry_prob, (n_topics,)).astype(float)
    exits = probabilities("exit_prob", exit_prob, (n_topics,)).astype(float)
    if background is None:
        shares = entries / np.maximum(exits, 1e-9)
        shares = (shares / shares.sum()).astype(table.dtype if table.dtype.kind == "f" else float)
        common = (shares @ table).astype(float)
    else:
        common = distributions("background", background, (n_words,)).astype(float)
    topics = np.array(table.T, np.float32 if table.dtype == np.float32 else float, order="C")
    gap_exits = scaled_exits(exits, settings.first_gap_factors)
    return Parameters(topics, common, settings.background_weight, entries, exits, gap_exits)


def parameters_state(parameters: Parameters) -> State:
    return dict(vars(parameters))


def stored_parameters(state: State) -> Parameters:
    """Rebuild parameters from a file, trusting nothing in it."""
    dtype: Any = np.float32 if state["topics"].dtype == np.float32 else np.float64
    topics = stored_array(state, "topics", dtype, (None, None))
    n_words, n_topics = topics.shape
    if not topics.size:
        raise ValueError("the model has no topics or no words")
    check_table_size(n_topics, n_words)
    distributions("topics", topics.T, (n_topics, n_words))
    shapes = {
        "background": (n_words,),
        "entry_prob": (n_topics,),
        "exit_prob": (n_topics,),
        "gap_exit_prob": (N_GAP_KINDS, n_topics),
    }
    arrays = {
        name: probabilities(name, stored_array(state, name, float, shape), shape) for name, shape in shapes.items()
    }
    for name in ("background", "entry_prob"):
        distributions(name, arrays[name], shapes[name])
    weight = checked_settings(None, state["background_weight"], "learned", ()).background_weight
    return Parameters(topics=topics, background_weight=weight, **arrays)


def stored_memory(state: State, n_topics: int) -> Memory:
    """Rebuild what ``partial_fit`` remembers."""
    shapes = {"totals": (n_topics,), "exits": (N_GAP_KINDS + 1, n_topics), "visits": (N_GAP_KINDS + 1, n_topics)}
    counts = {name: stored_array(state, name, float, shape) for name, shape in shapes.items()}
    if any(values.min() < 0 or values.max() > 1e30 for values in counts.values()):
        raise ValueError("the counts of earlier batches are impossible")
    return Memory(whole_number("n_batches", state["n_batches"]), **counts)
