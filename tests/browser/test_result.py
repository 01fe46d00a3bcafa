"""The views of a finished fit."""

import csv
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from scalerel.figures.points import MOST_POINTS
from tests.browser.driving import (
    HALF_SCREEN,
    control,
    downloaded,
    drawn,
    open_tab,
    plotted_objects,
    press,
    shown_id,
)
from tests.support.fits import QUICK
from tests.support.server import answer

COLUMN_MM = 84


def test_the_first_view_gives_the_numbers_and_fetches_one_figure(page, server, example_fit):
    figures = []
    page.on("request", lambda asked: "/figures/" in asked.url and figures.append(asked.url))
    page.goto(f"/#/fits/{example_fit['id']}")
    result = example_fit["result"]
    assert len(plotted_objects(drawn(page))) == result["n"]
    table = page.get_by_role("table", name="Parameters")
    slope = table.get_by_role("row", name="slope").locator(".measured").inner_text()
    beta = result["parameters"]["beta"]
    assert float(slope.split()[0]) == pytest.approx(beta["median"], abs=0.1 * beta["sd"])
    for words in ("dex", "natural log", "erg"):
        expect(table).to_contain_text(words)
    for words in ("Simulated", result["selection"], result["description"]):
        expect(page.get_by_role("main")).to_contain_text(words)
    assert len(figures) == 1


def test_every_view_fits_half_a_screen_and_survives_a_reload(open_page, server, example_fit):
    page = open_page(server, viewport=HALF_SCREEN)
    page.goto(f"/#/fits/{example_fit['id']}")
    figures = {"Posteriors": 1, "Sample": 2, "Checks": 4, "Predict": 0, "chance": 0, "Export": 0}
    for tab, number in (figures | {"Relation": 1}).items():
        open_tab(page, tab)
        expect(page.locator(".busy")).to_have_count(0)
        expect(page.locator(".plot-area")).to_have_count(number)
        for index in range(number):
            assert drawn(page, index).evaluate("graph => graph.data.length") > 0
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= HALF_SCREEN["width"]
        unnamed = "input, select, button"
        names = "all => all.filter(c => !(c.labels?.length || c.ariaLabel || c.textContent)).length"
        assert page.locator(unnamed).evaluate_all(names) == 0

    page.get_by_label("Self-similar slope").check()
    page.reload()
    expect(page.get_by_label("Self-similar slope")).to_be_checked()
    expect(drawn(page).locator(".legend")).to_contain_text("self-similar", ignore_case=True)


def test_tabs_are_followed_by_keyboard_and_keep_the_focus(page, example_fit):
    page.goto(f"/#/fits/{example_fit['id']}")
    page.get_by_role("link", name="Change and refit").focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    tab = page.get_by_role("link", name="Posteriors")
    expect(tab).to_have_attribute("aria-current", "page")
    expect(tab).to_be_focused()


def test_selected_points_are_left_out_of_a_refit(page, server, example_fit):
    page.goto(f"/#/fits/{example_fit['id']}")
    graph = drawn(page)
    press(page, "Select points")
    page.wait_for_function("document.querySelector('.plot')._fullLayout.dragmode === 'lasso'")
    graph.scroll_into_view_if_needed()
    box = graph.locator(".nsewdrag").bounding_box()
    corners = [(0.7, 0.005), (0.995, 0.005), (0.995, 0.995), (0.7, 0.995), (0.7, 0.005)]
    for index, (across, down) in enumerate(corners):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=4)
        if index == 0:
            page.mouse.down()
    page.mouse.up()
    temperatures = {row: x for row, (x, _) in plotted_objects(graph).items()}
    page.get_by_role("link", name="Refit without").click()
    press(page, "Fit model 0")

    refit = server.finish("fits", shown_id(page, "fits"))
    left_out = refit["request"]["exclude_rows"]
    hottest = sorted(temperatures, key=temperatures.get, reverse=True)
    assert 0 < len(left_out) < len(hottest) / 2
    assert set(left_out) == set(hottest[: len(left_out)])
    assert len(plotted_objects(drawn(page))) == len(hottest) - len(left_out)


def test_selecting_in_a_thinned_sample_draws_every_object(page, server):
    catalogue = server.example(n=MOST_POINTS + 1)["id"]
    identifier = server.submit("fits", catalogue_id=catalogue, **QUICK)
    page.goto(f"/#/fits/{identifier}")
    assert len(plotted_objects(drawn(page))) < MOST_POINTS
    press(page, "Select points")
    graph = drawn(page)
    assert len(plotted_objects(graph)) == MOST_POINTS + 1
    assert graph.evaluate("graph => graph._fullLayout.dragmode") == "lasso"


def test_a_figure_is_saved_at_a_journals_column_width(page, example_fit):
    page.goto(f"/#/fits/{example_fit['id']}")
    name, svg = downloaded(page, page.get_by_role("button", name="Save as SVG"))
    assert "simulated" in name
    width = float(ElementTree.fromstring(svg).get("width"))
    assert width / 96 * 25.4 == pytest.approx(COLUMN_MM, abs=0.5)
    _, png = downloaded(page, page.get_by_role("button", name="Save as PNG"))
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">I", png[16:20])[0] / 600 * 25.4 == pytest.approx(COLUMN_MM, abs=0.5)


def test_exports_and_recipes_are_the_services(page, server, example_fit):
    page.goto(f"/#/fits/{example_fit['id']}/export")
    recipes = server.get(f"fits/{example_fit['id']}/recipes")
    for label, key in (("Python", "python"), ("curl", "curl"), ("Command line", "command")):
        expect(page.get_by_role("group", name=label)).to_have_text(recipes[key])
    exports = server.get(f"fits/{example_fit['id']}/exports")
    expect(page.locator(".entries button")).to_have_count(len(exports))
    _, draws = downloaded(page, page.get_by_role("button", name="draws as ECSV").first)
    assert draws == server.client.get(example_fit["links"]["draws"]).content


def test_predictions_for_one_object_and_for_a_table(page, server, example_fit):
    page.goto(f"/#/fits/{example_fit['id']}/predict")
    control(page, "object.value").fill("4")
    control(page, "object.z").fill("0.3")
    press(page, "Predict")
    request = {"objects": [{"value": 4, "z": 0.3}, {"value": 2, "z": 0.2}]}
    path = f"/api/fits/{example_fit['id']}/predictions"
    first, second = answer(server.client.post(path, json=request))["objects"]
    shown = page.locator(".measured").inner_text()
    exponent = 40 + "⁰¹²³⁴⁵⁶".index(shown[-1])
    median = float(shown.strip("(").split()[0]) * 10.0**exponent
    assert median == pytest.approx(first["median"], rel=0.06)

    file = {"name": "new.csv", "mimeType": "text/csv", "buffer": b"T,z\n4,0.3\n2,0.2\n"}
    control(page, "objects").set_input_files(file)
    expect(page.locator(".measured")).to_have_count(2)
    _, table = downloaded(page, page.get_by_role("button", name="Download as CSV"))
    _, last = csv.DictReader(table.decode().splitlines())
    assert float(last["value [keV]"]) == 2
    assert float(last["median [erg/s]"]) == second["median"]


def test_a_campaign_reports_its_mocks_and_another_is_cancelled(page, server, example_fit):
    def start(mocks):
        page.goto(f"/#/fits/{example_fit['id']}/chance")
        control(page, "against").select_option("1")
        control(page, "mocks").fill(str(mocks))
        press(page, "Run the mocks")
        return shown_id(page, "campaigns")

    result = server.finish("campaigns", start(3))["result"]
    expect(page.locator(".verdict")).to_have_text(result["verdict"])
    rows = page.get_by_role("table", name="Bias and coverage").locator("tbody tr")
    expect(rows).to_have_count(len(result["parameters"]))
    drawn(page)

    long = start(1000)
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("This was cancelled")).to_be_visible()
    assert server.get(f"campaigns/{long}")["status"] == "cancelled"


def test_an_unconverged_fit_is_marked_wherever_it_is_shown(page, server, example_fit):
    # 400 draws cannot reach an effective sample size of 1,000.
    request = {"name": "Too short", "sampling": {"draws": 400, "budget": 1}}
    identifier = server.submit("fits", catalogue_id=example_fit["catalogue_id"], **request)
    assert not server.finish("fits", identifier)["converged"]
    for address in (f"/#/fits/{identifier}/export", "/#/?q=Too+short"):
        page.goto(address)
        expect(page.get_by_text("Unconverged", exact=True)).to_be_visible()
    page.get_by_role("link", name="Too short").click()
    expect(page.locator(".notes")).to_contain_text("Raise the sampler's budget or draws")
