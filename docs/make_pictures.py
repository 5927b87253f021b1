"""Redraw page.png, plot.png and topics.png in docs/images from the examples. It needs Chromium and matplotlib."""

import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import fhmm

DOCS = Path(__file__).parent


def screenshot(page: str, name: str, height: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder, "page.html")
        html.write_text(page, encoding="utf-8")
        options = ["--headless", "--no-sandbox", "--hide-scrollbars", "--disable-lcd-text"]
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}"]
        picture = [f"--window-size=1180,{height}", f"--screenshot={DOCS / 'images' / name}"]
        subprocess.run(["chromium", *options, *offline, *picture, html.as_uri()], check=True, capture_output=True)


def topics_page(document: fhmm.Document) -> str:
    model = fhmm.NMF(5, weighting="tfidf").fit(fhmm.Corpus.from_texts(document.text.split("\n\n")))
    return fhmm.topic_report(model, [document]).to_html()


def main() -> None:
    with chdir(DOCS.parent / "examples"):  # so that the pages show the files' names alone
        result, document = fhmm.segment(fhmm.read("sourdough.vtt")), fhmm.read("demo.txt")
    screenshot(result.to_html(), "page.png", 730)
    screenshot(topics_page(document), "topics.png", 860)
    result.plot().figure.savefig(DOCS / "images" / "plot.png", dpi=100)


if __name__ == "__main__":
    main()
