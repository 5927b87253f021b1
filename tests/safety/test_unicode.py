"""Any string is a text: it gives a sound result, and no error."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fhmm

from .odd import texts
from .samples import PASSAGES
from .sound import check, refusal_allowed

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

METHODS = st.sampled_from(["maxent", "topic", "word-frequency", "cohesion", "topic-cohesion"])
LANGUAGES = st.sampled_from(["en", "tr", "ja", "th", "ar", "fr"])
LIMITS = st.sampled_from([{}, {"n_segments": 3}, {"max_size": 1}, {"max_size": 30, "overlap": 9}, {"min_size": 50}])


@pytest.mark.kernels
@settings(max_examples=100)
@given(texts, METHODS, LANGUAGES, LIMITS)
def test_segment(text, method, language, limits):
    result = fhmm.segment(text, method=method, language=language, **limits)
    check([fhmm.Document(text), result])
    assert all(len(segment.text) <= limits.get("max_size", len(text)) for segment in result)


@given(st.lists(st.tuples(texts, texts), max_size=4))
def test_sentences_and_speakers_in_every_output(turns):
    document = fhmm.Document.from_sentences([text for text, _ in turns], speakers=[name for _, name in turns])
    (result,) = fhmm.segment_many([document], n_segments=2)
    check([document, result])
    for format in ("text", "csv", "html"):
        result.render(format).encode()
    assert [part["start"] for part in json.loads(result.render("json"))["segments"]] == [part.start for part in result]


@given(st.lists(texts, max_size=4), METHODS)
def test_stream(pieces, method):
    segments = list(fhmm.Segmenter().stream(pieces, method=method, delay=100, max_size=300))
    check(segments)
    assert "".join(segment.text for segment in segments).strip() == "".join(pieces).strip()


@given(st.lists(texts, max_size=4), LANGUAGES)
def test_corpus(tmp_path_factory, documents, language):
    path = tmp_path_factory.mktemp("unicode") / "corpus"
    corpus = fhmm.Corpus.from_texts(documents, language=language, path=path)
    check([corpus, fhmm.Corpus.from_tokens([text.split(" ") for text in documents])])
    assert fhmm.Corpus.open(path).vocabulary == corpus.vocabulary
    check(fhmm.Corpus.from_texts(documents, vocabulary=fhmm.Vocabulary(list(dict.fromkeys(documents)))))


@settings(max_examples=10)
@given(st.lists(texts, max_size=3), texts)
def test_training_and_saving(tmp_path_factory, documents, phrase):
    path, clues = tmp_path_factory.mktemp("unicode") / "model", ["topics", "bigrams", "word-frequency"]
    with refusal_allowed():
        clues.append(fhmm.evidence.Cues([phrase]))
    documents = [f"{text} {' '.join(PASSAGES)}" for text in [*documents, phrase]]
    boundaries = [[text.rindex(PASSAGES[1])] for text in documents]
    segmenter = fhmm.Segmenter(n_topics=2, init="random", features=clues).fit(documents, boundaries)
    segmenter.save(path)
    check(result := fhmm.load(path).segment(documents[0]))
    assert result == segmenter.segment(documents[0])


@given(st.lists(texts, max_size=3), texts)
def test_search(tmp_path_factory, documents, query):
    path = tmp_path_factory.mktemp("unicode") / "index"
    named = {f"{number}{text[:9]}": text for number, text in enumerate([*documents, PASSAGES[0]])}
    index = fhmm.PassageIndex().add(fhmm.Document(text, source=source) for source, text in named.items())
    index.save(path)
    hits = fhmm.PassageIndex.open(path).search(f"{query} dough")
    assert hits == index.search(f"{query} dough") != []
    assert all(hit.text == named[hit.source][hit.start : hit.end] for hit in hits)
    assert index.remove(*named).sources == ()


@given(texts)
def test_langchain(text):
    module = pytest.importorskip("fhmm.integrations.langchain", exc_type=ImportError)
    for chunk in module.TopicTextSplitter(chunk_size=50, add_start_index=True).create_documents([text]):
        assert text.startswith(chunk.page_content, chunk.metadata["start_index"])


@given(texts)
def test_llama_index(text):
    core = pytest.importorskip("llama_index.core")
    from fhmm.integrations.llama_index import TopicNodeParser

    parser = TopicNodeParser(chunk_size=50, chunk_overlap=0, tokenizer=list)
    text = text.encode(errors="replace").decode()  # LlamaIndex's own documents refuse lone surrogates
    for node in parser.get_nodes_from_documents([core.Document(text=text)]):
        assert node.text == text[node.start_char_idx : node.end_char_idx]
