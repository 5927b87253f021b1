"""Redraw docs/images/page.png and plot.png from examples/demo.txt. It needs Chromium and matplotlib."""

import subprocess
import tempfile
from pathlib import Path

import fhmm

DOCS = Path(__file__).parent


def main() -> None:
    text = fhmm.read(DOCS.parent / "examples" / "demo.txt").text
    result = fhmm.segment(fhmm.Document(text, source="demo.txt"))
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
