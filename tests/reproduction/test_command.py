import re
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from evaluation.pages import fill
from evaluation.reproduction import __main__ as command
from evaluation.reproduction import article, perplexity, protocol

GENERATED = re.compile(r"(<!-- begin (\S+) -->)(.*?)(<!-- end \2 -->)", re.DOTALL)


@pytest.fixture
def page(tmp_path):
    """The real page, without its results."""
    path = tmp_path / "page.md"
    path.write_text(GENERATED.sub(r"\1\n\4", command.PAGE.read_text("utf-8")), "utf-8")
    return path


@pytest.fixture
def folder(tmp_path, stories, monkeypatch):
    """Invented stories as SGML, and the constants that make them stand for Reuters."""
    example = replace(stories[-1], id=article.STORY_ID, body=" ".join([stories[-1].body] * 3))
    records = [
        f'<REUTERS LEWISSPLIT="TRAIN" NEWID="{story.id}"><TOPICS><D>{"</D><D>".join(story.topics)}</D></TOPICS>'
        f"<BODY>{story.body}</BODY></REUTERS>\n"
        for story in [*stories, example]
    ]
    (tmp_path / "reuters").mkdir()
    (tmp_path / "reuters" / "reut2-000.sgm").write_text("".join(records))
    monkeypatch.setattr(protocol, "PAPER_CLASS_SIZES", {"crude": 20, "sugar": 18, "gold": 16})
    return tmp_path / "reuters"


def run(folder, page, *options):
    return CliRunner().invoke(command.main, [str(folder), "--page", str(page), "--seeds", "2", *options])


# Every seed clusters the invented stories perfectly, and SciPy warns of a t-test on equal scores.
@pytest.mark.filterwarnings("ignore::RuntimeWarning:scipy")
def test_the_command_fills_the_page_and_draws_its_figures(folder, page, stories, monkeypatch):
    # The test extra has no tomotopy, and test_measures.py covers the peers.
    monkeypatch.setitem(perplexity.MODELS, perplexity.VARIATIONAL, perplexity.MODELS["Unigram"])
    monkeypatch.setitem(perplexity.MODELS, perplexity.GIBBS, perplexity.MODELS["Unigram"])
    before = page.read_text("utf-8")
    result = run(folder, page)
    assert result.exit_code == 0, result.output
    after = page.read_text("utf-8")
    assert GENERATED.sub(r"\1\n\4", after) == before
    assert all("| --- |" in part[3] for part in GENERATED.finditer(after))
    assert result.stdout in after
    assert re.search(r"mixtures are extremely close to GaP's .* \*\*holds\*\* \|", after)
    assert stories[-1].body[:40] not in after
    drawn = {f"images/{path.name}" for path in (page.parent / "images").iterdir()}
    assert drawn == set(re.findall(r"\]\((images/.*?)\)", after))


def test_the_article_is_printed_whole_under_each_setting(folder, page, stories):
    result = run(folder, page, "--article")
    printed = " ".join(re.findall(r"^- T\d+ (.*)", result.stdout, re.MULTILINE))
    assert printed.split() == ((stories[-1].body.split() * 3)[:-1]) * 6
    assert [part[2] for part in GENERATED.finditer(page.read_text("utf-8")) if part[3].strip()] == ["article"]


def test_an_incomplete_collection_is_refused(folder, page):
    shutil.copy(folder / "reut2-000.sgm", folder / "reut2-001.sgm")
    result = run(folder, page)
    assert result.exit_code == 1
    assert "class sizes" in result.stderr
    assert not (page.parent / "images").exists()


def test_a_folder_without_the_collection_is_named(tmp_path, page):
    result = run(tmp_path, page)
    assert result.exit_code == 1
    assert "holds no reut2" in result.stderr


def test_filling_replaces_only_the_named_part():
    page = "a\n<!-- begin x -->\nold\n<!-- end x -->\nb\n<!-- begin y -->\nkept\n<!-- end y -->\n"
    assert fill(page, {"x": r"\1"}) == page.replace("\nold\n", "\n\n\\1\n\n")
    with pytest.raises(ValueError, match="no place for 'z'"):
        fill(page, {"z": ""})
