"""Chunks of a set number of tokens, against LangChain's recursive splitter under the same tokenizer."""

from collections.abc import Callable
from functools import partial
from itertools import islice

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, best_in_turns, in_new_process

_ARTICLES = data.FOLDER / "segmentation" / "wikipedia-en.test.jsonl.gz"
_N_DOCUMENTS = 2 if data.SMALL else 150
_MAX_SIZE = 256

Length = Callable[[str], int]
Split = Callable[[str], list[str]]


def _documents() -> tuple[str, list[str]]:
    """Return the name of the data, and texts with blank lines between their paragraphs."""
    if not _ARTICLES.exists() or data.SMALL:
        paragraphs = (" ".join(passage) for passages in data.synthetic_passages() for passage in passages)
        return "synthetic texts", ["\n\n".join(islice(paragraphs, 25)) for _ in range(_N_DOCUMENTS)]
    texts = []
    for gold in fhmm.datasets.read_gold(_ARTICLES, paragraphs=True)[:_N_DOCUMENTS]:
        starts = set(gold.paragraph_starts or ())
        texts.append("".join(("\n\n" if n in starts else " ") + unit for n, unit in enumerate(gold.units)).strip())
    return "Wikipedia articles", texts


def _token_counter() -> Length:
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    from evaluation.peers.minilm import MODEL

    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = tokenizer.truncation = None
    encode = tokenizer.compile().encode
    return lambda text: len(encode(text, add_special_tokens=False).ids)


def _against_langchain(work: str, splitter_under: Callable[[Length], Split]) -> Row:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    name, texts = _documents()
    length = _token_counter()
    peer = RecursiveCharacterTextSplitter(chunk_size=_MAX_SIZE, chunk_overlap=0, length_function=length)
    split = splitter_under(length)
    # The model is loaded, and neither side is the first to show the tokenizer a word.
    split("A first call.")
    for text in texts:
        length(text)
    ours: list[str] = []
    seconds = [
        best_in_turns(partial(peer.split_text, text), lambda text=text: ours.extend(split(text)), rounds=1)
        for text in texts
    ]
    return Row(
        work=f"Chunks of {_MAX_SIZE} tokens under MiniLM's tokenizer, {work}",
        peer="LangChain's recursive splitter",
        peer_seconds=sum(theirs for theirs, _ in seconds),
        our_seconds=sum(mine for _, mine in seconds),
        must=0.7,
        amount=(sum(len(text.split()) for text in texts), "words"),
        note=f"{len(texts)} {name}, each met once; our longest chunk has {max(map(length, ours))} tokens",
    )


def _segment(length: Length) -> Split:
    return lambda text: [chunk.text for chunk in fhmm.segment(text, max_size=_MAX_SIZE, length=length)]


def _split_text(length: Length) -> Split:
    from fhmm.integrations.langchain import TopicTextSplitter

    return TopicTextSplitter(chunk_size=_MAX_SIZE, length_function=length).split_text


ROWS = {
    "chunks-langchain": partial(in_new_process, _against_langchain, "titled, by `fhmm.segment`", _segment),
    "splitter-langchain": partial(in_new_process, _against_langchain, "by `TopicTextSplitter`", _split_text),
}
