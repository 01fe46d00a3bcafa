import pytest

from tests.browser.driving import chromium, find_chromium, new_page
from tests.support.server import Server


# Playwright keeps an event loop running, so it must not outlast these tests.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("pages") / "home") as server:
        yield server


@pytest.fixture(scope="session")
def idle_server(tmp_path_factory):
    """It has no worker, so what the forms submit stays queued."""
    with Server(tmp_path_factory.mktemp("idle") / "home", workers=0) as server:
        yield server


@pytest.fixture(scope="session")
def example_fit(server):
    catalogue = server.example(n=120)
    fit = server.submit("fits", catalogue_id=catalogue["id"], selection={"x_min": 1.0})
    return server.finish("fits", fit)


@pytest.fixture
def refusals():
    """The HTTP statuses that a test provokes. Chromium logs each as a console error."""
    return set()


@pytest.fixture
def open_page(browser, refusals):
    """Opens pages, and fails the test if one logs an error or asks anything of another host."""
    pages, errors, foreign = [], [], []

    def open_page(server, **options):
        page = new_page(browser, server, **options)
        own = (f"{server.url}/", f"blob:{server.url}/", "data:")
        page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda asked: asked.url.startswith(own) or foreign.append(asked.url))
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    expected = [f"responded with a status of {status} " for status in refusals]
    assert [error for error in errors if not any(text in error for text in expected)] == []
    assert foreign == []


@pytest.fixture
def page(open_page, server):
    return open_page(server)


@pytest.fixture
def idle_page(open_page, idle_server):
    return open_page(idle_server)
