"""How quickly the pages answer, in Chromium."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page

import scalerel
from benchmarks.running import WITH_CUT, print_table
from scalerel.figures.points import MOST_POINTS, THINNED_POINTS
from tests.browser.driving import chromium, confirm_columns, control, drawn, new_page
from tests.support.server import Server

SIZES = (353, 35_300)
REPEATS = 5

_IS_DRAWN = """document.querySelector('.plot-area[aria-busy="false"]')"""
_AFTER_FRAME = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# It runs in the smallest page that the server has, so that Plotly comes the same way for both.
_EMPTY_PAGE = "/static/login.html"
_EMPTY_CHART = f"""window.finished = new Promise(finish => {{
  addEventListener("DOMContentLoaded", () => {{
    const chart = document.body.appendChild(document.createElement("div"));
    const script = document.createElement("script");
    script.src = "/static/plotly.min.js";
    script.onload = () => Plotly.newPlot(chart, []).then(finish);
    document.head.append(script);
  }});
}}).then(() => {_AFTER_FRAME}).then(() => performance.now());"""
_RESULT = f"""window.finished = new Promise(finish => {{
  new MutationObserver(() => {_IS_DRAWN} && document.querySelector("table") && finish())
    .observe(document, {{ subtree: true, childList: true, attributeFilter: ["aria-busy"] }});
}}).then(() => {_AFTER_FRAME}).then(() => performance.now());"""


def _seconds_from_navigation(browser: Browser, server: Server, address: str, clock: str) -> float:
    page = new_page(browser, server)
    page.add_init_script(clock)
    page.goto(address, wait_until="commit")
    milliseconds = page.evaluate("window.finished")
    if clock == _RESULT:
        drawn(page)
    page.context.close()
    return milliseconds / 1000


def finished_fit(server: Server, objects: int) -> str:
    """The id of model 0's fit to a simulated catalogue."""
    catalogue = server.example(n=objects)["id"]
    fit = server.submit("fits", catalogue_id=catalogue, **WITH_CUT)
    return server.finish("fits", fit)["id"]


def time_drawing(
    browser: Browser, server: Server, fit: str, *, all_points: bool = False, repeats: int = REPEATS
) -> tuple[float, float]:
    """Median seconds to draw a finished fit's page, and to load Plotly and draw an empty chart.

    Both run from the start of navigation, with an empty cache, to the frame after the chart.
    Without `all_points` the page draws a subset of a large sample, as it does by default.
    """
    address = f"/#/fits/{fit}" + "?all_points=true" * all_points
    pages = ((address, _RESULT), (_EMPTY_PAGE, _EMPTY_CHART))
    pairs = [
        [_seconds_from_navigation(browser, server, *page) for page in pages] for _ in range(repeats)
    ]
    result, empty = (statistics.median(times) for times in zip(*pairs, strict=True))
    return result, empty


def _seconds_until_drawn(page: Page, action: Callable[[], None], beside: str) -> float:
    start = time.perf_counter()
    action()
    page.wait_for_function(f"{_IS_DRAWN} && document.querySelector('[aria-label=\"{beside}\"]')")
    seconds = time.perf_counter() - start
    drawn(page)
    return seconds


def time_upload_and_fit(browser: Browser, server: Server, catalogue: Path) -> tuple[float, float]:
    """Seconds from choosing a file to its drawn preview, and from "Fit model 0" to the result."""
    page = new_page(browser, server)
    page.goto("/")
    file = control(page, "file")
    file.wait_for(state="attached")
    upload = _seconds_until_drawn(page, lambda: file.set_input_files(catalogue), "First rows")
    confirm_columns(page)
    control(page, "selection.x_min").fill("1")
    drawn(page)
    fit = _seconds_until_drawn(
        page, page.get_by_role("button", name="Fit model 0").click, "Parameters"
    )
    page.context.close()
    return upload, fit


def _print_upload_and_fit(browser: Browser, server: Server, folder: Path, repeats: int) -> None:
    runs = []
    for seed in range(1 + repeats):
        catalogue = folder / f"simulated-{seed}.ecsv"
        scalerel.simulate(SIZES[0], seed=seed).write(catalogue)
        runs.append(time_upload_and_fit(browser, server, catalogue))
    steps = ("Upload to drawn preview", "Fit to drawn result")
    print_table(
        [f"{SIZES[0]} objects", "First after the start (s)", "Later, median (s)"],
        [
            [step, f"{first:.2f}", f"{statistics.median(later):.2f}"]
            for step, (first, *later) in zip(steps, zip(*runs, strict=True), strict=True)
        ],
    )


def _drawing_rows(
    browser: Browser, server: Server, objects: int, repeats: int
) -> Iterator[list[str]]:
    fit = finished_fit(server, objects)
    for points in (THINNED_POINTS, objects) if objects > MOST_POINTS else (objects,):
        result, empty = time_drawing(
            browser, server, fit, all_points=points == objects, repeats=repeats
        )
        yield [
            f"{objects:,}",
            f"{points:,}",
            *(f"{n:.2f}" for n in (result, empty, result / empty)),
        ]


def main(sizes: Sequence[int] = SIZES, repeats: int = REPEATS) -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "home") as server,
        chromium() as browser,
    ):
        _print_upload_and_fit(browser, server, Path(folder), repeats)
        print_table(
            ["Objects", "Points drawn", "Result (s)", "Empty chart (s)", "Ratio"],
            (row for objects in sizes for row in _drawing_rows(browser, server, objects, repeats)),
        )
