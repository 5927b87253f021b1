from dataclasses import replace

import fhmm
from evaluation.reproduction import article, protocol
from fhmm.datasets import Story, read_reuters


def story(number, topics, n_words):
    return Story(id=number, title="", body="word " * n_words, topics=tuple(topics.split()), split="train")


def test_classes_are_counted_before_the_length_filter():
    stories = [story(0, "earn", 200)] * 6 + [story(0, "acq", 200)] * 5 + [story(0, "tin", 200)]
    stories += [story(1, "crude", 100), story(2, "crude", 99), story(3, "crude", 0), story(4, "gold", 150)]
    stories += [story(5, "gold", 0), story(6, "gold crude", 100), story(7, "gold crude", 99), story(8, "", 200)]
    stories += [story(9, "gold earn", 200), story(10, "gold tin", 200)]
    selection = protocol.select(stories, n_classes=2)
    assert selection.class_sizes == {"crude": 3, "gold": 2}
    assert [one.id for one in selection.train] == [1, 4]
    assert [one.id for one in selection.test] == [6]


def test_only_the_closing_word_is_dropped():
    wire = replace(story(1, "", 0), body="He told Reuter so.\n REUTER")
    assert protocol.text_of(wire) == "He told Reuter so."


def test_function_words_count_only_among_all_words(stories, content_words):
    all_words = protocol.split(protocol.select(stories), all_words=True)
    assert set(all_words.train.vocabulary.terms) - set(content_words.train.vocabulary.terms) == {"the", "of"}


def test_reuters_gives_the_papers_class_sizes_and_its_article(data):
    selection = protocol.select(read_reuters(data / "reuters21578", headlines=True))
    assert list(selection.class_sizes.items()) == list(protocol.PAPER_CLASS_SIZES.items())
    assert (len(selection.train), len(selection.test)) == (1360, 247)
    (example,) = (one for one in selection.test if one.id == article.STORY_ID)
    assert example.title.startswith("U.S. SEES MORE HARMONY")
    # The paper's fourth setting ends in five segments of one word, which ties its positions to our words.
    n_words = len(fhmm.Document(protocol.text_of(example)).word_spans)
    assert article.SETTINGS[3].paper_starts[1:] == tuple(range(n_words - 5, n_words))
