"""Takes the README's picture of the map report: `python -m benchmarks.map_picture`."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

_ROOT = Path(__file__).parent.parent


def main() -> None:
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        report, posts = Path(folder, "map.html"), _ROOT / "examples" / "export.csv"
        subprocess.run([sys.executable, "-m", "jorl", "link", posts, "-o", report], check=True)
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1366, "height": 740})
        page.goto(report.as_uri())
        page.get_by_role("button", name="Houston").click()
        page.evaluate("void map.setView([30.3, -93.6], 6, { animate: false })")
        page.wait_for_selector("#posts mark.chosen")
        page.mouse.move(0, 0)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        page.screenshot(path=_ROOT / "docs" / "figures" / "map.png")


if __name__ == "__main__":
    main()
