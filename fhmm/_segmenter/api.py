"""The functions that need no Segmenter of the caller's own."""

from collections.abc import Iterable, Iterator
from typing import Any, Unpack

from fhmm import _archive
from fhmm._archive import PathLike
from fhmm._document import Document
from fhmm._segmentation import Outline, Segmentation
from fhmm._segmenter import storage
from fhmm._segmenter.options import Given
from fhmm._segmenter.segmenter import REFIT, SAVED, Segmenter
from fhmm.evidence._base import Evidence


def segment(text: str | Document, **options: Unpack[Given]) -> Segmentation:
    """Cut a text with the bundled model, and return its :class:`Segmentation`.

    The options are those of :meth:`Segmenter.segment`.
    """
    return Segmenter().segment(text, **options)


def outline(text: str | Document, *, depth: int = 2, **options: Any) -> Outline:
    """Return a text's :class:`Outline`, a tree of titled sections, with the bundled model.

    The options are those of :meth:`Segmenter.outline`.
    """
    return Segmenter().outline(text, depth=depth, **options)


def segment_many(
    texts: Iterable[str | Document], *, n_jobs: int | None = None, client: Any = None, **options: Unpack[Given]
) -> Iterator[Segmentation]:
    """Segment many texts with the bundled model, as :meth:`Segmenter.segment_many` does."""
    return Segmenter().segment_many(texts, n_jobs=n_jobs, client=client, **options)


def load(path: PathLike | None = None, *, evidence: Iterable[type[Evidence]] = ()) -> Segmenter:
    """Open a saved :class:`Segmenter` or, with no path, the bundled one. Opening a file never runs code from it.

    Another ``fit`` starts afresh with the saved settings. Set ``wordnet`` again for it, and ``features`` unless they
    were all names.

    Parameters
    ----------
    path : path, optional
        A file that :meth:`Segmenter.save` or ``fhmm train`` wrote.
    evidence : iterable of subclasses of Evidence
        The classes of any clues of your own that the model was trained with.

    Raises
    ------
    FormatError
        If the file is damaged, is not a model, or comes from a newer fhmm.
    """
    if path is None:
        return Segmenter(n_topics=len(storage.bundled().topics.hmm.entry_prob_))
    classes = list(evidence) if isinstance(evidence, Iterable) else None
    if classes is None or not all(isinstance(clue, type) and issubclass(clue, Evidence) for clue in classes):
        raise TypeError(f"evidence must be a list of subclasses of Evidence, not {evidence!r:.80}.")
    own_classes = {clue.name: clue for clue in classes}
    with _archive.opened(path, storage.KIND, storage.VERSION) as state:
        settings = state["settings"]
        segmenter = Segmenter(**{name: settings[name] for name in (*SAVED, *(settings.keys() & REFIT))})
        segmenter._options({})
        segmenter._model = storage.from_state(state, path, own_classes)
    return segmenter
