"""The home page, the states of a job that waits, and logging in."""

from playwright.sync_api import expect

from tests.browser.driving import confirm_columns, control, press, shown_id

HOSTILE = '<b onmouseover="x">Coma</b> & "friends"'


def test_items_are_renamed_searched_and_deleted(idle_page, idle_server, refusals):
    page = idle_page
    catalogue, other = (idle_server.example(n=30, seed=seed) for seed in (11, 12))
    idle_server.submit("fits", catalogue_id=catalogue["id"], name="First try")
    page.goto("/")
    press(page, f"Rename {catalogue['name']}")
    page.keyboard.type(HOSTILE + "\n")
    expect(page.get_by_role("link", name=HOSTILE)).to_be_visible()

    control(page, "q").fill("first")
    expect(page.get_by_role("article")).to_have_count(1)
    page.reload()
    expect(page.get_by_role("article")).to_contain_text([HOSTILE])
    expect(page.get_by_role("article")).to_contain_text("Simulated")
    expect(page.get_by_role("listitem")).to_contain_text("Queued")

    refusals.add(409)
    press(page, f"Delete {HOSTILE}")
    press(page, "Delete")
    expect(page.get_by_role("button", name="Delete them all")).to_be_visible()
    assert len(idle_server.get("fits", catalogue_id=catalogue["id"])) == 1
    press(page, "Delete them all")
    expect(page.get_by_text("No name contains")).to_be_visible()
    left = {entry["id"] for entry in idle_server.get("catalogues")}
    assert other["id"] in left
    assert catalogue["id"] not in left


def test_a_fit_that_no_worker_takes_says_so_and_can_be_cancelled(idle_page, idle_server):
    page = idle_page
    page.goto("/")
    press(page, "Try an example")
    confirm_columns(page)
    expect(control(page, "selection.x_min")).to_have_value("1")
    press(page, "Fit model 0")
    identifier = shown_id(page, "fits")
    expect(page.get_by_text("Waiting for a free worker")).to_be_visible()
    expect(page.locator("#banner")).to_have_text(idle_server.health()["message"])
    press(page, "Cancel")
    expect(page.get_by_text("This was cancelled")).to_be_visible()
    assert idle_server.get(f"fits/{identifier}")["status"] == "cancelled"


def test_a_failed_fit_shows_its_cause_and_how_to_repeat_it(idle_page, idle_server):
    identifier = idle_server.submit("fits", catalogue_id=idle_server.example(n=30)["id"])
    failed = idle_server.get(f"fits/{identifier}") | {"status": "failed", "error": HOSTILE}
    idle_page.route(f"**/api/fits/{identifier}", lambda route: route.fulfill(json=failed))
    idle_page.goto(f"/#/fits/{identifier}")
    expect(idle_page.get_by_role("alert")).to_contain_text(HOSTILE)
    expect(idle_page.get_by_role("alert")).to_contain_text("Change and refit")
    expect(idle_page.get_by_role("group", name="Command line")).to_contain_text("scalerel fit")


def test_a_logged_out_browser_logs_in_and_returns_to_its_view(idle_page, idle_server, refusals):
    page = idle_page
    catalogue = idle_server.example(n=30, seed=13)
    page.goto(f"/#/catalogues/{catalogue['id']}")
    expect(page.get_by_text("30 rows read")).to_be_visible()
    page.context.clear_cookies()
    refusals.add(401)
    press(page, "Confirm the columns")
    page.get_by_label("Token").fill(idle_server.token)
    press(page, "Log in")
    expect(page.get_by_role("heading", level=1)).to_have_text(catalogue["name"])
    assert idle_server.token not in page.url


def test_an_address_of_nothing_leads_home(idle_page, refusals):
    refusals.add(404)
    idle_page.goto("/#/fits/gone")
    expect(idle_page.get_by_role("heading", level=1)).to_have_text("Not found")
    idle_page.get_by_role("main").get_by_role("link").click()
    expect(idle_page.get_by_role("heading", level=1)).to_be_focused()
    expect(idle_page.get_by_text("Add a catalogue", exact=True)).to_be_visible()
