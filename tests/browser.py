"""Pages in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pytest


def probe_page(page, probe, folder):
    """Open a page in Chromium with a script added, and return what the script left in its variable ``seen``."""
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    if browser is None:
        pytest.skip("Chromium is not installed; on Debian, apt-get install chromium")
    # Without the content policy the probe can run, and so could any script that the escaping let through.
    text, removed = re.subn("<meta http-equiv[^>]*>", "", page)
    assert removed == 1
    script = f'<script>{probe}\ndocument.body.textContent = "SEEN" + JSON.stringify(seen) + "END";</script>'
    (folder / "page.html").write_text(text.replace("</body>", script + "</body>"), encoding="utf-8")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    command = [browser, *options, f"--user-data-dir={folder}", "--dump-dom", (folder / "page.html").as_uri()]
    dump = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=180, check=True).stdout
    return json.loads(html.unescape(re.search("SEEN({.*})END", dump)[1]))
