"""Redraw docs/images/page.png and plot.png from the demo talk. It needs Chromium and matplotlib."""

import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import fhmm

DOCS = Path(__file__).parent


def main() -> None:
    with chdir(DOCS.parent / "examples"):  # so that the page is headed by the file's name alone
        result = fhmm.segment(fhmm.read("sourdough.vtt"))
    page, plot = DOCS / "images" / "page.png", DOCS / "images" / "plot.png"
    with tempfile.TemporaryDirectory() as folder:
        html = Path(folder, "page.html")
        html.write_text(result.to_html(), encoding="utf-8")
        options = ["--headless", "--no-sandbox", "--hide-scrollbars", "--window-size=1180,730", "--disable-lcd-text"]
        offline = ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder}"]
        command = ["chromium", *options, *offline, f"--screenshot={page}", html.as_uri()]
        subprocess.run(command, check=True, capture_output=True)
    result.plot().figure.savefig(plot, dpi=100)


if __name__ == "__main__":
    main()
