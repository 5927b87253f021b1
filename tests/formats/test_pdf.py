import textwrap
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption

import fhmm
from tests.formats.document_writers import HEIGHT, column, drawn_pdf, scan, typeset_pdf
from tests.formats.helpers import parts, read

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BEES = (
    "Our bees spend the winter packed in a tight ball inside the hive, where they eat stored honey and shiver to keep "
    "the queen warm until the willow flowers and the first of them can fly out again to look for pollen and water."
)
BIKES = (
    "A bicycle chain wears out long before the gears do, and so we measure it with a gauge after every thousand miles "
    "of riding and fit a new one before it has had the time to grind down the teeth of the sprockets at the back."
)


def text_of(*pages, **options):
    return read("a.pdf", drawn_pdf(pages, **options)).text


def headings(document):
    return list(zip(document._layout.heading_levels, parts(document, document._layout.headings), strict=True))


def test_a_paragraph_runs_on_past_the_furniture_and_the_pages_are_kept():
    first, second = textwrap.wrap(BEES, 40), textwrap.wrap(BIKES, 40)
    bodies = [first[:3], first[3:], [], second]
    pages = [
        [(72, 40, f"{title} {page}"), *column(body), (280, 800, f"Page {page} of 44")]
        for page, (title, body) in enumerate(zip(["Bees", "Bees", "Bees", "Bicycles"], bodies, strict=True), 41)
    ]
    document = read("<stdin>", drawn_pdf(pages))
    assert document.text == f"{BEES}\n\n{BIKES}"
    assert document._layout.page_starts == (0, BEES.index(first[3]), len(BEES) + 2, len(BEES) + 2)


def test_what_only_looks_like_furniture_stays():
    pages = [[(72, 60, f"Chapter {n}", 16), *column(["The same words.", "Again."]), (72, 400, "Yours")] for n in "1234"]
    assert text_of(*pages).split() == " ".join(f"Chapter {n} The same words. Again. Yours" for n in "1234").split()


def test_an_opening_paragraph_may_recur_and_a_recurring_title_is_kept_once():
    page = [(72, 40, "Minutes", 16), *column(["The same words."]), *column(textwrap.wrap(BEES, 30), y=124)]
    assert text_of(page, page, page) == "Minutes" + f"\n\nThe same words.\n\n{BEES}" * 3


@pytest.mark.parametrize("order", ["by column", "by row", "right first"])
def test_two_columns_are_read_in_turn_however_they_are_drawn(order):
    left, right = column(textwrap.wrap(BEES, 45)), column(textwrap.wrap(BIKES, 45), x=310)
    lines = {"by column": left + right, "right first": right + left}.get(order) or sorted(
        left + right, key=lambda line: line[1]
    )
    assert text_of([*lines, (200, 70, "A title that spans both of them", 18)]).split("\n\n") == [
        "A title that spans both of them",
        BEES,
        BIKES,
    ]


def test_a_table_is_read_by_rows():
    rows = [(f"Hive number {n} of the orchard", f"Inspected on day {n} of the month") for n in range(6)]
    cells = [(x, 100 + 12 * n, cell) for n, row in enumerate(rows) for x, cell in zip((72, 310), row, strict=True)]
    assert text_of(cells).split("\n\n") == ["\t".join(row) for row in rows]


def test_a_hyphen_goes_only_where_it_broke_a_word():
    lines = ["The long-term plan is for the bee-", "keeper to sell in a long-", "term way to Anglo-", "Saxon and well-"]
    assert text_of(column([*lines, "known pre-", "and post-war bak-"]), column(["ers."])) == (
        "The long-term plan is for the beekeeper to sell in a long-term way to Anglo-Saxon and well-known pre- and "
        "post-war bakers."
    )


def test_a_word_processors_hyphens_are_the_writers_own():
    page = column([*["and so on"] * 30, "as minority-", "serving ones."])
    assert "minority-serving" in text_of([lambda canvas: canvas.setProducer("Microsoft Word"), *page])


def test_a_footnote_splits_no_sentence_and_stays_on_its_page():
    lines = textwrap.wrap(BEES, 60)
    document = read("a.pdf", drawn_pdf([[*column(lines[:2], y=700), (72, 750, "1 A note.", 8)], column(lines[2:])]))
    assert document.text == f"1 A note.\n\n{BEES}"
    assert document._layout.page_starts == (0, document.text.index(lines[2]))
    assert (
        read("a.pdf", typeset_pdf([(0, 'Swarms.<super size="6">12</super> See p.12')], has_furniture=False)).text
        == "Swarms. See p.12"
    )


def test_type_sizes_give_headings_and_their_levels():
    blocks = [(1, "Animals"), (2, "Bees"), (0, BEES), (1, "Machines with a title long enough to wrap"), (0, BIKES)]
    assert headings(read("a.pdf", typeset_pdf(blocks, n_columns=2))) == [block for block in blocks if block[0]]


def test_bookmarks_give_headings_that_type_does_not_show():
    def bookmarks(canvas):
        for level, title in enumerate(["BEES", "In winter"]):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title, level)

    document = read("a.pdf", drawn_pdf([[bookmarks, *column(["1. Bees", "In winter", *textwrap.wrap(BEES, 60)])]]))
    assert headings(document) == [(1, "1. Bees"), (2, "In winter")]
    assert document.text.endswith(f"\n\n{BEES}")


def test_scaled_and_turned_type_is_read_and_a_watermark_is_not():
    def page(text):
        def draw(canvas):
            canvas.rotate(90)
            canvas.scale(10, 10)
            canvas.setFont("Helvetica", 1)
            for row, line in enumerate(textwrap.wrap(text, 60)):
                canvas.drawString(7, -20 - 1.2 * row, line)
            canvas.rotate(-45)
            canvas.drawString(40, 0, "DRAFT")

        return [draw]

    assert text_of(page(BEES), page(BIKES)) == f"{BEES}\n\n{BIKES}"


def test_line_numbers_are_left_out():
    lines = textwrap.wrap(BEES, 20)
    numbers = [(50, 100 + 12 * row, str(row + 1), 6) for row in range(len(lines))]
    assert text_of([item for pair in zip(numbers, column(lines), strict=True) for item in pair]).split() == BEES.split()


def test_code_keeps_its_lines_and_list_items_stay_apart():
    code = [(72, 200 + 12 * row, line, 10, "Courier") for row, line in enumerate(["x = 1.", "Print(x)"])]
    document = read("a.pdf", drawn_pdf([[*column(["• Smoke", "• Veil", "1. Open", "2. Look"]), *code]]))
    assert document.text == "• Smoke\n\n• Veil\n\n1. Open\n\n2. Look\n\nx = 1.\nPrint(x)"
    assert parts(document, document._layout.blocks) == ["x = 1.\nPrint(x)"]


def test_what_was_typed_into_a_form_is_read():
    def field(canvas):
        canvas.acroForm.textfield(value="Carniolan", x=72, y=HEIGHT - 300)

    assert text_of([(72, 200, "Breed:"), field]).split() == ["Breed:", "Carniolan"]


def test_scanned_pages_are_named():
    with pytest.raises(fhmm.FormatError, match=r"a.pdf is scanned.*OCR"):
        text_of([scan], [scan])
    with pytest.warns(UserWarning, match="scans or pictures in place of text on pages 2-3, 5;"):
        text = text_of(column(["Bees."]), [scan], [scan, (72, 400, "Stamp.")], [], [scan])
    assert text == "Bees.\n\nStamp."
    assert text_of([scan, *column(textwrap.wrap(BEES, 60))]) == BEES  # its text has been recognised


def test_a_password_is_needed_only_where_a_viewer_would_ask():
    with pytest.raises(fhmm.FormatError, match=r"a\.pdf is encrypted"):
        text_of(column(["Bees."]), encrypt="secret")
    assert text_of(column(["Bees."]), encrypt=StandardEncryption("", "owner", canPrint=0)) == "Bees."


@pytest.fixture
def binary_streams(monkeypatch):
    monkeypatch.setattr("reportlab.rl_config.useA85", 0)


@pytest.mark.usefixtures("binary_streams")
def test_damage_is_reported():
    content = drawn_pdf([column(["Bees."]), column(["Bicycles."])])
    for broken in (content[:300], content[9:300], bytes(300) + b"end"):
        with pytest.raises(fhmm.FormatError, match="damaged"):
            read("a.pdf", broken)
    start = content.rindex(b"\nstream\n") + 12
    with pytest.warns(UserWarning, match="is damaged, and some of its text may be missing"):
        assert read("a.pdf", content[:start] + bytes(20) + content[start + 20 :]).text == "Bees."


def test_limits_are_checked_before_any_page_is_read(monkeypatch):
    monkeypatch.setattr("fhmm._formats.pdf.contents.read_page", None)
    monkeypatch.setattr("fhmm._formats.pdf.contents.MAX_PDF_PAGES", 2)
    with pytest.raises(fhmm.LimitError, match="has 3 pages; the limit is 2"):
        text_of([], [], [])
    monkeypatch.setattr("fhmm._text.limits.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(fhmm.LimitError, match="unpacks to more than 1,000 bytes"):
        read("a.pdf", b"%PDF-1.4\n1 0 obj<</Filter/FlateDecode>>stream\n" + zlib.compress(bytes(1001)) + b"endstream")


def test_threads_may_read_at_once():
    content = typeset_pdf([(0, BEES)] * 5, has_furniture=False)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: read("a.pdf", content).text, range(8))) == {"\n\n".join([BEES] * 5)}
