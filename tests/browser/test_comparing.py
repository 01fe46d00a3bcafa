"""The main job: from a real file, through a real worker, to the comparison."""

import csv

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    confirm_columns,
    control,
    downloaded,
    drawn,
    open_tab,
    plotted_objects,
    press,
    shown_id,
    upload,
)


def cells(page, table):
    rows = page.get_by_role("table", name=table, exact=True).locator("tbody tr")
    return [row.locator("td").all_inner_texts() for row in rows.all()]


def number(text):
    return 0.0 if text == "best" else float(text.split()[0].replace("−", "-"))


def test_a_real_catalogue_is_uploaded_compared_and_drawn(page, server, shared):
    path = shared / "data" / "xcs-sdss-giles2022.csv"
    temperatures = [float(row["Tx"]) for row in csv.DictReader(path.read_text().splitlines())]
    upload(page, path)
    expect(control(page, "columns.x.value")).to_have_value("Tx")
    expect(control(page, "columns.y.value")).to_have_value("Lx")
    assert len(plotted_objects(drawn(page))) == 150
    confirm_columns(page)
    control(page, "selection.x_min").fill("1.5")
    kept = {row: T for row, T in enumerate(temperatures, 1) if T >= 1.5}
    expect(page.get_by_text(f"150 rows read, {len(kept)} used")).to_be_visible()
    for model in ("1", "3"):
        page.locator(f'[name="models"][value="{model}"]').check()
    press(page, "Compare 3 models")

    comparison = server.finish("comparisons", shown_id(page, "comparisons"))
    expect(page.locator(".verdict")).to_have_text(comparison["verdict"])
    shown = cells(page, "Model comparison")
    assert [row[0] for row in shown] == ["1", "2", "3"]
    for row, ranked in zip(shown, comparison["table"], strict=True):
        assert ranked["description"] in row[1]
        for text, name in zip(row[2:6], ("waic", "wbic", "loo", "ln_evidence"), strict=True):
            assert number(text) == pytest.approx(ranked[name]["difference"], abs=0.0051)
    expect(page.locator(".facts")).to_contain_text(comparison["fits"][0]["result"]["selection"])
    ((_, factor, centred, _),) = cells(page, "Evidence for a break")
    (evidence,) = comparison["breaks"]
    assert number(factor) == pytest.approx(evidence["ln_bayes_factor"], abs=0.0051)
    assert number(centred) == pytest.approx(evidence["ln_bayes_factor_centred"], abs=0.0051)
    assert drawn(page).locator(".point").count() >= 3

    press(page, "Rank")
    press(page, "Rank")
    assert cells(page, "Model comparison") == shown[::-1]

    open_tab(page, "Relations")
    points = plotted_objects(drawn(page))
    assert {row: x for row, (x, _) in points.items()} == pytest.approx(kept, rel=1e-4)

    open_tab(page, "Posteriors")
    assert len(cells(page, "Parameters by model")) == 3
    legend = drawn(page).locator(".legend")
    for ranked in comparison["table"][:2]:
        expect(legend).to_contain_text(f"Model {ranked['model']}")

    open_tab(page, "Export")
    name, latex = downloaded(page, page.get_by_role("button", name="as LaTeX").first)
    assert name.endswith(".tex")
    assert b"\\begin{tabular}" in latex

    open_tab(page, "Ranking")
    page.get_by_role("link", name="Test on mocks").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Model 0")
    expect(control(page, "against")).to_have_value("3")


def test_sub_samples_are_tabled_with_their_differences(page, server, example_fit):
    request = {"models": ["0"], "split": {"column": "z", "at": [0.35]}, "selection": {"x_min": 1}}
    identifier = server.submit("comparisons", catalogue_id=example_fit["catalogue_id"], **request)
    page.goto(f"/#/comparisons/{identifier}/subsamples")
    comparison = server.finish("comparisons", identifier)
    expect(page.get_by_role("progressbar")).to_have_count(0)

    parts = [(part["label"], str(part["n"])) for part in comparison["subsamples"]]
    assert [(row[0].strip(), row[2]) for row in cells(page, "Sub-samples")] == parts
    assert len(parts) == 2
    ((_, _, *shown),) = cells(page, "Differences")
    for text, difference in zip(shown, comparison["differences"], strict=True):
        estimate = difference["estimate"]
        assert number(text) == pytest.approx(estimate["median"], abs=0.1 * estimate["sd"])
    drawn(page)


def test_ticked_fits_are_compared_or_refused_with_the_reason(page, server, refusals):
    catalogue = server.example(n=120, seed=7)["id"]
    requests = {
        "Ticked free": {},
        "Ticked fixed": {"priors": {"beta": 2.0}},
        "Ticked hot": {"selection": {"x_min": 2}},
    }
    for name, request in requests.items():
        server.finish("fits", server.submit("fits", catalogue_id=catalogue, name=name, **request))
    page.goto("/#/?q=Ticked")
    page.get_by_label("Compare Ticked free").check()
    page.get_by_label("Compare Ticked hot").check()
    refusals.add(422)
    press(page, "Compare 2 fits")
    expect(page.get_by_role("alert")).to_contain_text("rows")

    page.get_by_label("Compare Ticked hot").uncheck()
    page.get_by_label("Compare Ticked fixed").check()
    press(page, "Compare 2 fits")
    expect(page.locator(".verdict")).to_be_visible()
    assert len(cells(page, "Model comparison")) == 2
