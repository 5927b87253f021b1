"""The built-in clues by name, and a user's choice among them."""

from collections.abc import Iterable

from fhmm._checks import one_of
from fhmm._segmenter.maxent import NETWORK
from fhmm._segmenter.model import Model
from fhmm.evidence._base import Evidence
from fhmm.evidence._bigrams import Bigrams
from fhmm.evidence._cohesion import Cohesion
from fhmm.evidence._cues import Cues
from fhmm.evidence._entities import Entities
from fhmm.evidence._first_uses import FirstUses
from fhmm.evidence._position import Position
from fhmm.evidence._pronouns import Pronouns
from fhmm.evidence._similarity import Similarity
from fhmm.evidence._structure import Structure
from fhmm.evidence._style import Style
from fhmm.evidence._synonyms import Synonyms

# Clues that keep all they need in their own state.
SELF_CONTAINED: dict[str, type[Evidence]] = {
    clue.name: clue for clue in (Cues, Bigrams, Entities, Synonyms, FirstUses, Pronouns, Structure, Style, Position)
}
NAMES = (NETWORK, "word-frequency", *SELF_CONTAINED, "topics", "cohesion", "similarity", "wording")


def shared_clues(model: Model) -> dict[str, Evidence]:
    """Return the clues that rest on parts of a model which its other methods use too."""
    clues = [model.word_frequency, model.topics, Cohesion(model.lexicon), Similarity(model.lexicon), model.wording]
    return {clue.name: clue for clue in clues if clue is not None}


def check_features(features: Iterable[str | Evidence] | None) -> list[str | Evidence]:
    """Return the chosen names and clues; by default the bundled model, and cue phrases found in the user's texts."""
    if features is None:
        return [NETWORK, Cues(broadcast=False)]
    if isinstance(features, str | Evidence):
        raise TypeError("features must be a list of clues or of their names, even if there is only one.")
    chosen = [item if isinstance(item, Evidence) else one_of("each feature", item, NAMES) for item in features]
    if not chosen:
        raise ValueError(f"features is empty; choose from {', '.join(NAMES)}.")
    for clue in chosen:
        if isinstance(clue, Evidence) and not (
            isinstance(getattr(clue, "name", None), str) and hasattr(clue, "feature_names")
        ):
            raise TypeError(f"{type(clue).__name__} needs the attributes name and feature_names.")
    return [item for index, item in enumerate(chosen) if item not in chosen[:index]]
