"""Find where a text changes topic, and what each word is about."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from fhmm._config import __version__ as __version__
from fhmm._config import show_config as show_config

if _TYPE_CHECKING:
    from fhmm._corpus.corpus import Corpus as Corpus
    from fhmm._corpus.vocabulary import Vocabulary as Vocabulary
    from fhmm._document import Document as Document
    from fhmm._errors import FormatError as FormatError
    from fhmm._errors import LimitError as LimitError
    from fhmm._errors import NotFittedError as NotFittedError
    from fhmm._factor.gap import GaP as GaP
    from fhmm._factor.nmf import NMF as NMF
    from fhmm._formats.read import read as read
    from fhmm._formats.read import read_corpus as read_corpus
    from fhmm._hmm.model import ForgetfulHMM as ForgetfulHMM
    from fhmm._report.result import TopicReport as TopicReport
    from fhmm._report.result import TypicalPassage as TypicalPassage
    from fhmm._report.survey import topic_report as topic_report
    from fhmm._results import Section as Section
    from fhmm._results import Segment as Segment
    from fhmm._search.index import PassageIndex as PassageIndex
    from fhmm._search.passages import Hit as Hit
    from fhmm._segmentation import Outline as Outline
    from fhmm._segmentation import Segmentation as Segmentation
    from fhmm._segmenter.api import load as load
    from fhmm._segmenter.api import outline as outline
    from fhmm._segmenter.api import segment as segment
    from fhmm._segmenter.api import segment_many as segment_many
    from fhmm._segmenter.segmenter import Segmenter as Segmenter

# Each public name and its module, imported on first use so that `import fhmm` stays cheap.
_HOMES = {
    "Corpus": "fhmm._corpus.corpus",
    "Document": "fhmm._document",
    "ForgetfulHMM": "fhmm._hmm.model",
    "FormatError": "fhmm._errors",
    "GaP": "fhmm._factor.gap",
    "LimitError": "fhmm._errors",
    "NMF": "fhmm._factor.nmf",
    "NotFittedError": "fhmm._errors",
    "Vocabulary": "fhmm._corpus.vocabulary",
    "read": "fhmm._formats.read",
    "read_corpus": "fhmm._formats.read",
    "Segmenter": "fhmm._segmenter.segmenter",
    "load": "fhmm._segmenter.api",
    "outline": "fhmm._segmenter.api",
    "segment": "fhmm._segmenter.api",
    "segment_many": "fhmm._segmenter.api",
    "Hit": "fhmm._search.passages",
    "PassageIndex": "fhmm._search.index",
    "Outline": "fhmm._segmentation",
    "Section": "fhmm._results",
    "Segment": "fhmm._results",
    "Segmentation": "fhmm._segmentation",
    "topic_report": "fhmm._report.survey",
    "TopicReport": "fhmm._report.result",
    "TypicalPassage": "fhmm._report.result",
}
_MODULES = ("datasets", "evidence", "metrics")

__all__ = ["show_config", *_HOMES]


def __getattr__(name: str) -> object:
    if name in _MODULES:
        return _import_module(f"fhmm.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'fhmm' has no attribute {name!r}")
    globals()[name] = getattr(_import_module(_HOMES[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*__all__, *_MODULES, "__version__"])
