"""Opens reports in Chromium, offline: light and dark, on a desktop and on a phone.

Usage: test_in_browser.py FOLDER_OF_PROGRAMS FOLDER_FOR_SCREENSHOTS
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from datetime import date, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

PROGRAMS, SHOTS = (Path(argument).resolve() for argument in sys.argv[1:3])
HOSTILE = '<img src=x onerror="document.title=1"></script><script>document.title=1</script>'
SCREENS = {"desktop": {"width": 1360, "height": 900}, "phone": {"width": 375, "height": 740}}

# Labels that leave their plot, or that lie on one another.
MISPLACED_LABELS = """() => [...document.querySelectorAll("svg")].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")];
  const boxes = texts.map(text => text.getBoundingClientRect());
  const outside = a => a.left < frame.left - 1 || a.right > frame.right + 1
    || a.bottom > frame.bottom + 1;
  const meet = (a, b) => a !== b && a.left < b.right - 1 && b.left < a.right - 1
    && a.top < b.bottom - 3 && b.top < a.bottom - 3;
  return texts.filter((_, i) => outside(boxes[i]) || boxes.some(other => meet(boxes[i], other)))
    .map(text => text.textContent);
})"""


def write_fleet(profile, folder):
    """Six weeks of 20 nodes, in which one GPU declines."""
    for host, gpu, week in itertools.product(range(1, 21), range(4), range(6)):
        own = profile | {"host": {"name": f"node{host:02}"}, "models": {}}
        card = {"index": gpu, "uuid": f"GPU-{host}-{gpu}", "serial": f"1654{host:02}{gpu}"}
        own["device"] = own["device"] | card
        own["run"] = own["run"] | {"start": f"{date(2025, 1, 6) + timedelta(weeks=week)}T00:00:00Z"}
        rate = own["metrics"]["dram.read_gb_s"]
        share = 0.97**week if (host, gpu) == (7, 3) else 1 - (host * gpu + week) % 7 / 1000
        own["metrics"] = own["metrics"] | {
            "dram.read_gb_s": rate | {"value": rate["value"] * share}
        }
        run = folder / f"node{host:02}" / str(week) / f"gpu{gpu}"
        run.mkdir(parents=True)
        (run / "profile.json").write_text(json.dumps(own))


def write_reports(folder):
    def run(program, *arguments, check=True, **options):
        command = [PROGRAMS / program, *arguments]
        return subprocess.run(
            command, cwd=folder, check=check, capture_output=True, **options
        ).stdout

    script = '{"gpus":8,"sags":2}'
    run("warpgauge-scripted", "run", "--soak=2m", env=os.environ | {"SCRIPT": script}, check=False)
    profile = json.loads(run("warpgauge", "export", "h200-sxm", "--to", "json"))
    write_fleet(profile, folder / "fleet")
    profile["device"]["name"] = profile["host"]["name"] = profile["device"]["serial"] = HOSTILE
    (folder / "hostile.json").write_text(json.dumps(profile))
    reports = {
        "one": ["h200-sxm"],
        "two": ["h100-sxm", "h200-sxm"],
        "node": ["runs"],
        "hostile": ["hostile.json", "h100-sxm"],
        "fleet": ["fleet", "--hosts", "node[01-21]"],
        "hostile-fleet": ["fleet", "hostile.json"],
    }
    for name, profiles in reports.items():
        run("warpgauge", "report", *profiles, "-o", f"{name}.html")
    return [folder / f"{name}.html" for name in reports]


def check_plot(page, figure, touch):
    assert figure.locator("figcaption").inner_text().endswith(".")
    if not figure.get_attribute("id").startswith("hierarchy"):
        assert figure.locator("text.axis").count() == (1 if figure.locator(".bar").count() else 2)
        mark = figure.locator(".mark:has(title), .tile, .bar").last
        mark.evaluate("mark => mark.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(50)  # scrolling hides the tip
        (mark.tap if touch else mark.hover)(force=True)
        tip = page.locator("#tip:visible").inner_text(timeout=3000)
        assert any(letter.isdigit() for letter in tip)
    with page.expect_download() as saving:
        figure.get_by_role("button").click()
    saved = ElementTree.parse(saving.value.path()).getroot()
    assert saved.tag.endswith("svg") and ".paper" in saved[0].text


def check_search_and_links(page):
    page.get_by_role("searchbox").fill("popc B32")
    rows = page.locator("#tables tr:visible:not(:has(th[scope=col]))").all_inner_texts()
    assert rows and all("popc" in row for row in rows)
    page.get_by_role("searchbox").fill("tlb reach")
    assert "reach_bytes" in page.locator("#figures").inner_text()
    for link in page.locator("nav a").all():
        link.click()
        assert page.locator(link.get_attribute("href")).is_visible()


def check_report(browser, report, screen, scheme):
    touch = screen == "phone"
    options = {"viewport": SCREENS[screen], "color_scheme": scheme, "has_touch": touch}
    page = browser.new_context(offline=True, **options).new_page()
    problems, requests = [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    page.screenshot(path=SHOTS / f"{report.stem}-{screen}-{scheme}.png", full_page=True)

    assert requests == [report.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    red = page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))")
    assert (red < 128) == (scheme == "dark")
    figures = page.locator("figure:has(svg)").all()
    assert len(figures) >= 8
    assert page.locator("img").count() == 0
    if report.stem == "hostile":
        assert HOSTILE in page.locator("h1").inner_text() and HOSTILE in page.title()
    elif report.stem == "hostile-fleet":
        assert page.locator("#inventory").inner_text().count(HOSTILE) == 3
    else:
        assert not (misplaced := page.evaluate(MISPLACED_LABELS)), misplaced
    if report.stem in ("one", "two"):
        check_search_and_links(page)
    if report.stem == "fleet":
        page.locator(".hosts td.fail a").click()
        assert "1654073" in page.locator("tr:target").inner_text()
    for figure in figures if scheme == "light" else []:
        check_plot(page, figure, touch)
    assert not problems, problems
    page.context.close()


def main():
    SHOTS.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for report in write_reports(Path(folder)):
            for screen in SCREENS:
                for scheme in ("light", "dark"):
                    check_report(browser, report, screen, scheme)
        print(f"report test: passed in Chromium {browser.version}; screenshots are in {SHOTS}")


if __name__ == "__main__":
    main()
