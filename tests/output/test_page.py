import re

import numpy as np
import pytest

import fhmm
from fhmm._render import page
from fhmm._render.formats import render
from tests.browser import probe_page
from tests.output.helpers import hostile_result, result_of

# Runs in the browser, and leaves what it saw in the page.
PROBE = """
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [plain, hostile, long] = all("article");
const colours = root => all(".text span", root).map(span => getComputedStyle(span).backgroundColor);
const seen = {title: document.title, tags: [...new Set(all("article *").map(node => node.localName))]};
seen.texts = all(".text", plain).map(node => node.textContent);
seen.overlaps = all(".overlap", plain).map(node => node.textContent);
seen.legend = all(".legend label", plain).map(node => node.textContent);
seen.colours = colours(plain);
seen.hostile = [hostile.querySelector(".text").textContent, hostile.querySelector("h1").textContent];
plain.querySelector(".legend label").click();
seen.picked = [colours(plain), colours(hostile)];
plain.querySelector("[type=reset]").click();
seen.reset = colours(plain);
seen.bar = plain.querySelector(".gaps path").getBBox().height;
seen.brokenLinks = all("a").filter(link => !link.closest("article").querySelector(link.hash)).length;
seen.longWords = all(".text", long).reduce((sum, node) => sum + node.textContent.split(" ").length, 0);
seen.longElements = all("*", long).length;
seen.overflow = document.documentElement.scrollWidth - document.documentElement.clientWidth;
seen.requests = performance.getEntriesByType("resource").length;
"""
CLEAR = "rgba(0, 0, 0, 0)"


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    results = [
        result_of(["Bread rises slowly.\n\n", "Stars shine " + "x" * 400], overlap=9),
        hostile_result(),
        result_of(["word " * 500] * 200, n_topics=40),
    ]
    return probe_page("".join(render(results, "html")), PROBE, tmp_path_factory.mktemp("page"))


def test_browser_shows_each_segment_in_its_topics_colour(seen):
    assert seen["texts"] == ["Bread rises slowly.", "Stars shine " + "x" * 400]
    assert seen["overlaps"] == ["slowly."]
    assert seen["legend"] == ["0about050%", "1about150%"]
    assert len(set(seen["colours"]) - {CLEAR}) == 2
    assert seen["bar"] == 75
    assert (seen["brokenLinks"], seen["overflow"], seen["requests"]) == (0, 0, 0)


def test_browser_shows_one_topic_alone_in_one_document(seen):
    assert seen["picked"][0] == [seen["colours"][0], CLEAR]
    assert CLEAR not in seen["picked"][1]
    assert seen["reset"] == seen["colours"]


def test_browser_takes_hostile_text_as_text(seen):
    assert seen["title"] == "Topic segments"
    assert not {"script", "img"} & set(seen["tags"])
    for shown in seen["hostile"]:
        assert '</style><script>document.title="run"</script>' in shown
        assert "&amp;" in shown
    assert "\u202e" not in seen["hostile"][1]


def test_browser_holds_a_hundred_thousand_words_in_few_elements(seen):
    assert seen["longWords"] == 100_000
    assert seen["longElements"] < 5000


def test_a_mixed_word_has_a_blend_and_says_so():
    result = result_of(["one ", "two three"])
    result.word_topics[1] = [0.3, 0.7]
    spans = re.findall(r'background:#(\w+)" title="([^"]*)">(\w+)', result.to_html())
    assert [span[1:] for span in spans] == [
        ("topic 0: 100%", "one"),
        ("topic 1: 70%, topic 0: 30%", "two"),
        ("topic 1: 100%", "three"),
    ]
    one, two, three = (np.array(list(bytes.fromhex(span[0]))) for span in spans)
    np.testing.assert_allclose(two, 0.3 * one + 0.7 * three, atol=1)


def test_the_strip_of_a_crowded_page_still_links_along_the_whole_text():
    widths = re.findall(r'style="left:.*?;width:(.*?)%', result_of(["word "] * 1000, n_topics=3).to_html())
    assert 10 < len(widths) < 30
    assert sum(map(float, widths)) == pytest.approx(100, abs=0.2)


def test_a_text_without_words_is_still_shown():
    assert "?!?" in result_of(["?!?"]).to_html()


def test_notebook_outputs_keep_their_styles_and_anchors_to_themselves():
    first, second = (result_of([text, "more"])._repr_html_() for text in ("one ", "two "))
    assert not set(re.findall('id="(.*?)"', first)) & set(re.findall('id="(.*?)"', second))
    style = re.sub(r"/\*.*?\*/|@[^{]*\{", "", re.search("<style>(.*)</style>", first, re.DOTALL)[1])
    selectors = [selector for rule in re.findall(r"([^{}]+)\{", style) for selector in rule.split(",")]
    assert selectors
    assert all(selector.strip().startswith(".fhmm") for selector in selectors)


def test_past_the_limits_no_mixture_is_computed(monkeypatch):
    monkeypatch.setattr(page, "MAX_WORDS", 2)
    monkeypatch.setattr(page, "MAX_NOTEBOOK_WORDS", 2)
    result = result_of(["one two three"])
    result._detail.topic_runs = None
    with pytest.raises(fhmm.LimitError, match="at most 2 words"):
        result.to_html()
    assert result._repr_html_() is None
    assert "word_topics" not in vars(result)
