import io
import json
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import fhmm
from fhmm._cli.main import run

EXAMPLES = Path(__file__).parents[2] / "examples"
MANUAL = """# Bees

Bees live in hives, and a hive has one queen.

## Workers

Workers gather nectar.

#### Dances

A dance points to flowers.

### Stings

A worker stings once.

## Drones

Drones have no sting.

# Stars

## Dwarfs

Red dwarfs burn slowly.
"""


def markdown(text):
    return fhmm.read(io.BytesIO(text.encode()), format="markdown")


def walk(sections, depth=1):
    for section in sections:
        yield depth, section
        yield from walk(section.children, depth + 1)


def headings_of(text):
    tokens = MarkdownIt().parse(text)
    return [
        (int(token.tag[1]), "".join(piece.content for piece in tokens[index + 1].children))
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    ]


@pytest.fixture(scope="module")
def talk():
    return fhmm.read(EXAMPLES / "sourdough.vtt")


@pytest.fixture(scope="module")
def deep(talk):
    return fhmm.outline(talk, depth=3, n_segments=2)


def test_without_headings_the_first_level_is_what_segment_gives(talk):
    for section, segment in zip(fhmm.outline(talk), fhmm.segment(talk), strict=True):
        assert vars(segment).items() <= vars(section).items()


def test_children_join_to_their_parent(talk, deep):
    sections = [section for _, section in walk(deep)]
    assert len(sections) > 4
    assert len({section.title for section in sections}) == len(sections)
    for section in sections:
        assert section.text == talk.text[section.start : section.end]
        if section.children:
            assert len(section.children) > 1
            assert "".join(child.text for child in section.children) == section.text
            assert section.children[0].start_time == section.start_time
            assert section.children[-1].end_time == section.end_time


def test_the_tree_follows_the_headings_levels():
    found = [(depth, section.title) for depth, section in walk(fhmm.outline(markdown(MANUAL), depth=9))]
    # The text between a heading and its first subheading is a child with a made-up title.
    assert "hive" in found.pop(1)[1].lower()
    assert found.pop(2)[0] == 3
    assert found == [
        (1, "Bees"),
        (2, "Workers"),
        (3, "Dances"),
        (3, "Stings"),
        (2, "Drones"),
        (1, "Stars"),
        (2, "Dwarfs"),
    ]
    assert fhmm.outline(markdown(MANUAL), depth=1).render() == "- Bees\n- Stars\n"
    assert fhmm.outline(MANUAL) == fhmm.outline(markdown(MANUAL))


def test_only_a_long_stretch_under_a_heading_is_divided_by_topic(talk):
    bread, stars = fhmm.outline(markdown(f"# Bread\n\n{talk.text}\n\n# Stars\n\nStars shine. Ships sail. Bees hum.\n"))
    assert len(bread.children) > 1
    assert "Bread" not in [child.title for child in bread.children]
    assert stars.children == ()


@pytest.mark.parametrize("text", ["", " \n", "One sentence."])
def test_nothing_to_divide(text):
    outline = fhmm.outline(text)
    assert [section.children for section in outline] == [()] * bool(text)
    assert outline.render("markdown").count("#") == bool(text.strip())


def test_markdown_adds_the_headings_and_nothing_else(talk, deep):
    written = deep.render("markdown")
    assert headings_of(written) == [(depth, section.title) for depth, section in walk(deep)]
    assert re.sub(r"(?m)^#+ .*\n\n", "", written).split() == talk.text.split()
    remaining = iter(written)
    assert all(character in remaining for character in talk.text)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_markdown_keeps_the_authors_headings_and_front_matter(line_end):
    text = f"---\ntitle: Notes\n---\nThese notes are about nature.\n\n{MANUAL}".replace("\n", line_end)
    written = fhmm.outline(markdown(text), titler=lambda sections: ["New"] * len(sections)).render("markdown")
    assert written.startswith(text[: text.index("These")])
    assert re.sub(f"#+ New{line_end * 2}", "", written).replace(f"---{line_end * 2}", f"---{line_end}") == text
    assert re.findall("#+ New", written) == ["# New", "## New"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("read", [markdown, str])
@pytest.mark.parametrize(
    "block", ["```\n{}\n\n{}\n```", "> {} {}", "> {}\n>\n> {}", "- {}\n\n  {}\n- Next.", "1. {}\n{}\n\n2. Next."]
)
def test_markdown_puts_no_heading_inside_a_block(block, read, line_end):
    def outside_headings(text):
        return re.sub(r"<h\d>.*</h\d>|</?[uo]l.*>|</?p>|\s", "", MarkdownIt().render(text))

    inside = block.format("Bees hum. Bees sting.", "Stars shine. Stars burn.")
    text = f"Ships sail.\n\n{inside}\n\nCats purr.\n".replace("\n", line_end)
    written = fhmm.outline(read(text), n_segments=9).render("markdown")
    assert outside_headings(written) == outside_headings(text)
    assert {(1, "Ships"), (1, "Cats")} <= set(headings_of(written))


def test_front_matter_stays_first_in_a_string_without_headings():
    front = "---\ntitle: Notes\n---\n"
    assert fhmm.outline(f"{front}Bees hum.", n_segments=1).render("markdown").startswith(f"{front}\n# ")


@pytest.mark.parametrize("lead", ["---", "[![Build](https://a.example/b.svg)](https://a.example)", "![A hive](h.png)"])
def test_a_rule_or_a_picture_under_a_heading_is_no_section(lead):
    text = f"# Bees\n\n{lead}\n\n## Workers\n\nThey work.\n\n## Drones\n\nThey do not.\n"
    outline = fhmm.outline(markdown(text))
    assert outline.render() == "- Bees\n  - Workers\n  - Drones\n"
    assert outline.render("markdown") == text


def test_the_first_chapter_may_stand_right_under_a_table_of_contents():
    names = [f"Chapter {number}" for number in range(1, 5)]
    text = "\n\n".join(["Contents", *names, *(f"{name}\n\nBees hum." for name in names)])
    assert [section.title for section in fhmm.outline(text, depth=1)][1:] == names


def test_a_pages_headings_get_their_marks():
    page = b"<h1>Bees</h1><h2>Workers</h2><p>They gather nectar.</p><h2>Drones</h2><p>They do not.</p>"
    written = fhmm.outline(fhmm.read(io.BytesIO(page), format="html")).render("markdown")
    assert headings_of(written) == [(1, "Bees"), (2, "Workers"), (2, "Drones")]


def test_a_titlers_text_stays_text():
    hostile = "<b>*a*</b> [b](c) &amp; `d` #"
    outline = fhmm.outline("Bees hum.", titler=lambda sections: [f"{hostile}\n\x1b"])
    assert headings_of(outline.render("markdown")) == [(1, f"{hostile} \\x1b")]
    assert outline.render() == f"- {hostile} \\x1b\n"


def test_the_page_has_the_outline_as_its_contents():
    page = fhmm.segment(markdown(MANUAL), n_segments=1).to_html()
    contents = re.search("<nav>.*</nav>", page)[0]
    links = re.findall(r'href="#([^"]+)".*?<bdi>(.*?)</bdi>', contents)
    assert [title for _, title in links] == [section.title for _, section in walk(fhmm.outline(markdown(MANUAL)))]
    assert contents.count("<ol>") == 3
    assert all(page.count(f'id="{target}"') == 1 for target, _ in links)
    below = page.split(f'id="{links[-1][0]}"')[1]
    assert re.sub("<[^>]*>", "", below).startswith("># Stars")


def test_the_command_writes_each_format(tmp_path, capfd):
    source, target = tmp_path / "manual.md", tmp_path / "outline.json"
    source.write_text(MANUAL)
    assert run(["outline", str(source), "--depth", "1"]) == 0
    assert run(["outline", str(source), "--depth", "1", "-f", "markdown"]) == 0
    assert capfd.readouterr().out == f"- Bees\n- Stars\n{MANUAL}"
    assert run(["outline", str(source), "-o", str(target)]) == 0
    (dwarfs,) = json.loads(target.read_text())["sections"][1]["children"]
    assert (dwarfs["title"], dwarfs["end"], dwarfs["children"]) == ("Dwarfs", len(MANUAL), [])
    assert run(["outline", str(source), "-o", str(source)]) == 2
    assert run(["outline", str(source), str(source), "-f", "markdown"]) == 1


def test_a_wrong_depth_is_named():
    with pytest.raises(ValueError, match="depth"):
        fhmm.outline("Bees hum.", depth=0)
