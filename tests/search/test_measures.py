import pytest

from evaluation.chunking import recall_and_iou
from evaluation.retrieval import Searcher
from evaluation.retrieval_joined import DEPTH, join, judge, windows
from evaluation.retrieval_scores import average_precision, difference, verdict
from evaluation.retrieval_sets import Collection, read_collection


def test_average_precision_counts_a_missed_document_as_zero():
    assert average_precision([7, 3, 8, 4], {3, 4, 5}) == pytest.approx((1 / 2 + 2 / 4) / 3)


def test_the_evaluation_ranks_as_search_does(two_subjects):
    texts = ["", *(document.text for document in two_subjects)]
    searcher = Searcher(Collection("small", texts, ["comet flour flour"], [{2, 9}]))
    for ranking, precisions in (("likelihood", searcher.likelihood()), ("bm25", searcher.bm25())):
        hits = searcher.index.search("comet flour flour", n_hits=99, ranking=ranking)
        assert precisions.tolist() == [average_precision([int(hit.source[1:]) - 1 for hit in hits], {2, 9})]


def test_only_an_interval_without_zero_is_a_gain():
    assert verdict(difference([0.2, 0.9, 0.5] * 9, [0.1, 0.8, 0.4] * 9)) == "gain"
    assert verdict(difference([0.2, 0.9, 0.5] * 9, [0.9, 0.1, 0.5] * 9)) == "unclear"


def test_joined_files_hold_each_document_and_windows_cover_them():
    texts = [f"text number {number}" for number in range(45)]
    joined = join(texts, 0)
    assert [joined.files[file][start:end].strip() for file, start, end in joined.documents] == texts
    assert "".join(joined.files[file][start:end] for file, start, end in windows(joined.files, 7)) == "".join(
        joined.files
    )


def test_a_hit_succeeds_only_if_most_of_it_is_in_one_relevant_document():
    relevant = [(0, 100, 200)]
    assert judge([(0, 90, 150)], relevant) == (True, 1, 60)
    assert judge([(0, 0, 1000)], relevant) == (False, 1, 1000)
    assert judge([(1, 100, 200), (0, 50, 140), (0, 140, 160)], relevant) == (False, 3, 210)
    assert judge([], relevant) == (False, DEPTH + 1, 0)


def test_recall_and_iou_count_each_character_once():
    assert recall_and_iou([(0, 0, 15), (1, 10, 30)], [(0, 10, 25), (0, 20, 30)]) == (5 / 20, 5 / 50)


@pytest.mark.parametrize(("name", "sizes"), [("Cranfield", (1400, 225)), ("CISI", (1460, 76)), ("TIME", (423, 83))])
def test_collections_have_their_known_sizes(data, name, sizes):
    collection = read_collection(name)
    assert (len(collection.texts), len(collection.queries)) == sizes


def test_the_judgments_of_time_point_to_the_right_articles_after_the_gap(data):
    collection = read_collection("TIME")
    for query, word in ((6, "SIHANOUK"), (68, "BAATH")):
        assert all(word in collection.texts[document] for document in collection.relevant[query])
