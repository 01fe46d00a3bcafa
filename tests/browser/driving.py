"""Driving the pages in Chromium, for the tests and the benchmark."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.processes import PATIENCE

LAPTOP = {"width": 1440, "height": 900}
HALF_SCREEN = {"width": 720, "height": 900}


def find_chromium():
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    return next(filter(None, found), None)


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def new_page(browser, server, viewport=LAPTOP):
    """A page with an empty cache, which is logged in and has loaded nothing yet."""
    context = browser.new_context(base_url=server.url, viewport=viewport)
    context.set_default_timeout(PATIENCE * 1000)
    context.request.get(server.link, max_redirects=0)
    return context.new_page()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    tab = page.get_by_role("navigation", name="Views").get_by_role("link", name=name)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def control(page, path):
    """The form control that is tied to a field of the request."""
    return page.locator(f'[name="{path}"]')


def upload(page, *files):
    page.goto("/")
    control(page, "file").set_input_files(files)
    page.wait_for_url("**/#/catalogues/*")


def confirm_columns(page):
    press(page, "Confirm the columns")
    expect(page.get_by_text("How was the sample selected?")).to_be_visible()


def drawn(page, index=0):
    """Bring a figure into view, wait until it is drawn, and return its element."""
    area = page.locator(".plot-area").nth(index)
    area.scroll_into_view_if_needed()
    expect(area).to_have_attribute("aria-busy", "false")
    assert area.get_by_role("alert").all_inner_texts() == []
    graph = area.locator(".js-plotly-plot")
    assert graph.evaluate("graph => graph._fullLayout.height - graph.clientHeight") <= 1
    return graph


def plotted_objects(graph):
    """By catalogue row, the x and y of each object in a figure."""
    return dict(
        graph.evaluate("""graph => graph._fullData.flatMap(trace =>
            Array.from(trace.customdata ?? [], (data, i) =>
                [Number(data[0] ?? data), [trace.x[i], trace.y[i]]]))""")
    )


def downloaded(page, trigger):
    """The name and the bytes of the file that a click on `trigger` saves."""
    with page.expect_download() as saving:
        trigger.click()
    return saving.value.suggested_filename, saving.value.path().read_bytes()


def shown_id(page, collection):
    page.wait_for_url(f"**/#/{collection}/*")
    return page.url.split("/")[-1]
