"""The fit's form: every field of a request can be set, and survives "change and refit"."""

from typing import get_args

import pytest
from playwright.sync_api import expect
from pydantic import BaseModel

from scalerel.request import ComparisonRequest, FitRequest
from tests.browser.driving import (
    confirm_columns,
    control,
    downloaded,
    open_tab,
    press,
    shown_id,
)
from tests.support.server import answer

COMPLETENESS = "L [erg/s],T,z,completeness\n" + "".join(
    f"{L},{T},{z},{0.5 if L < 1e44 else 1}\n"
    for L in (1e40, 1e48)
    for T in (0.1, 50)
    for z in (0, 1)
)
BAND = "T,z,ratio\n" + "".join(f"{T},{z},0.3\n" for T in (0.1, 50) for z in (0, 1))


def as_file(text):
    return {"name": "table.csv", "mimeType": "text/csv", "buffer": text.encode()}


@pytest.fixture
def catalogue(idle_server):
    return idle_server.example(n=60)["id"]


def open_form(page, catalogue):
    page.goto(f"/#/catalogues/{catalogue}")
    confirm_columns(page)


def enter(page, steps):
    """Set controls in turn, unfolding their sections. A lone string is a button to press."""
    for step in steps:
        page.locator("details").evaluate_all("all => all.forEach(fold => { fold.open = true; })")
        if isinstance(step, str):
            press(page, step)
            continue
        path, value = step
        field = control(page, path)
        if isinstance(value, bool):
            field.set_checked(value)
        elif isinstance(value, dict):
            with page.expect_response("**/api/tables/*"):
                field.last.set_input_files(value)
            expect(field.last).to_have_js_property("validationMessage", "")
        elif field.evaluate("element => element.localName") == "select":
            field.select_option(value)
        else:
            field.fill(value)


def submitted(page, button):
    """The request that a button sends. It is held back, since not all options combine."""
    bodies = []

    def hold(route):
        bodies.append(route.request.post_data_json)
        route.fulfill(status=422, json={"message": "Held back."})

    for collection in ("fits", "comparisons"):
        page.route(f"**/api/{collection}", hold)
    press(page, button)
    expect(page.locator(".submit-bar")).to_contain_text("Held back.")
    page.unroute_all()
    (body,) = bodies
    del body["catalogue_id"]
    return body


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return {annotation}
    return {model for part in get_args(annotation) for model in models_in(part)}


def all_fields(model):
    own = {(model.__name__, name) for name in model.model_fields}
    nested = {m for field in model.model_fields.values() for m in models_in(field.annotation)}
    return own.union(*map(all_fields, nested))


def changed_fields(value):
    if isinstance(value, dict | list):
        return set().union(
            *map(changed_fields, value.values() if isinstance(value, dict) else value)
        )
    if not isinstance(value, BaseModel):
        return set()
    fields = type(value).model_fields
    own = {(type(value).__name__, name) for name, given in value if given != fields[name].default}
    return own | changed_fields(dict(value))


def choose_everything(page):
    numbers = {
        "selection": {"x_min": 1.5, "x_max": 9, "y_min": 1e42, "y_max": 1e46},
        "selection.flux_limit": {"value": 3e-14, "width": 0.15},
        "selection.threshold": {"width": 0.1},
        "selection.error_cut": {"fraction": 0.25},
        "selection.sigmoid": {
            **{"intercept": 1, "log_y": 2, "log_x": 3, "z": -4},
            **{"y_pivot": 2e44, "x_pivot": 4},
        },
        "cosmology": {"H0": 67.7, "Om0": 0.31},
        "sampling": {"draws": 4000, "budget": 2},
        "options": {"degrees_of_freedom": 5},
        "priors.beta": {"loc": 3, "scale": 0.5, "low": 0, "high": 6},
        "priors.sigma": {"shape": 1, "rate": 0.1},
    }
    typed = {f"{part}.{name}": n for part, own in numbers.items() for name, n in own.items()}
    typed |= {"pivot": 4, "y_pivot": 1e44, "x_ez_power": 0.5, "y_ez_power": -2, "seed": 3}
    typed |= {"reference_redshift": 0.3}
    chosen = {
        "selection.threshold.column": "L_minus",
        "selection.error_cut.axis": "y",
        "selection.sigmoid.values": "measured",
        "selection.table.values": "true",
        "options.scatter": "student_t",
        "conversion": "symmetric",
        "time_factor": "1+z",
        "sampling.method": "nuts",
    }
    parts = ("flux_limit", "threshold", "error_cut", "sigmoid", "table")
    options = ("evolving_width", "evolving_slope", "x_scatter")
    options += ("break_scatter", "smooth_break", "evolving_break")
    enter(
        page,
        [
            *((f"selection.{part}", True) for part in parts),
            *((f"options.{option}", True) for option in options),
            *chosen.items(),
            ("options.gaussians", "2"),
            ("selection.table", as_file(COMPLETENESS)),
            ("selection.flux_limit.band", "table"),
            ("selection.flux_limit.band", as_file(BAND)),
            *(
                step
                for name in ("beta", "sigma")
                for step in (("priors", name), "Change or fix it")
            ),
            ("priors.sigma.distribution", "gamma_precision"),
            *((path, str(number)) for path, number in typed.items()),
            "Add a filter",
            ("filters.0.value", "0.2"),
            ("filters.0.column", "z"),
            ("filters.0.op", ">"),
            ("exclude_rows", "3, 17"),
            ("split", "column"),
            ("split.column", "z"),
            ("split.at", "0.3"),
            ("split.models", True),
        ],
    )
    page.locator('[name="criteria"][value="wbic"]').uncheck()
    page.locator('[name="models"][value="7"]').check()
    return typed | chosen | {"options.gaussians": 2, "exclude_rows": [3, 17], "split.at": [0.3]}


def value_at(request, path):
    for key in path.split("."):
        request = request[key]
    return request


def test_every_field_of_a_request_can_be_set(idle_page, catalogue, refusals):
    page = idle_page
    refusals.add(422)
    open_form(page, catalogue)
    wanted = choose_everything(page)
    everything = submitted(page, "Compare 2 models, with sub-samples")
    assert {path: value_at(everything, path) for path in wanted} == wanted
    assert everything["filters"] == [{"column": "z", "op": ">", "value": 0.2}]
    assert everything["selection"]["table"]["completeness"][0] == [[0.5, 0.5], [0.5, 0.5]]
    page.reload()
    assert submitted(page, "Compare 2 models, with sub-samples") == everything

    band = page.get_by_label("The limit's band")
    band.select_option("column")
    enter(
        page, [("selection.flux_limit.band.column", "L"), ("selection.flux_limit.band.unit", "W")]
    )
    paper = submitted(page, "Run the paper's analysis")
    assert paper["paper"] is True

    open_tab(page, "1. Columns")
    mapping = [
        ("columns.band", "0.5-2.0 keV"),
        ("columns.aperture", "R500"),
        ("columns.core_excised", "true"),
        ("columns.cosmology", True),
        ("columns.cosmology.H0", "71"),
        ("relation", "custom"),
        ("columns.x.errors", "symmetric"),
        ("columns.x.error", "T_plus"),
        ("columns.x.percent", True),
        ("columns.y.errors", "bounds"),
        ("columns.y.log", True),
        ("columns.y.label", "log L"),
        ("columns.y.upper_limit", "z"),
        ("columns.correlation", "z"),
    ]
    enter(page, mapping)
    confirm_columns(page)
    enter(page, [("split", "")])
    page.locator('[name="models"][value="0"]').uncheck()
    custom = submitted(page, "Fit model 7")

    sent = [*map(ComparisonRequest.parse, (everything, paper)), FitRequest.parse(custom)]
    missing = (all_fields(FitRequest) | all_fields(ComparisonRequest)) - changed_fields(sent)
    shared = {name for name in FitRequest.model_fields if name in ComparisonRequest.model_fields}
    reached = {name for model, name in changed_fields(sent) if model.endswith("Request")}
    missing -= {
        (model, name) for model, name in missing if name in shared & reached and "Request" in model
    }
    # A question's answer sets the first, and a split the others; other tests cover them.
    assert missing == {
        ("Columns", "confirmed"),
        ("FitRequest", "subsample"),
        ("Subsample", "label"),
        ("Subsample", "missing"),
        ("Subsample", "split"),
    }


@pytest.mark.parametrize(
    ("collection", "button", "own"),
    [
        ("fits", "Fit model 7", {"model": "7", "subsample": {"split": "z", "label": "near"}}),
        (
            "comparisons",
            "Compare 2 models, with sub-samples",
            {"models": ["3", "7"], "split": {"column": "z", "at": [0.3], "models": ["3"]}},
        ),
        ("comparisons", "Run the paper's analysis", {"paper": True, "priors": {}, "options": {}}),
    ],
)
def test_a_request_survives_change_and_refit(idle_page, idle_server, collection, button, own):
    request = {
        "filters": [{"column": "name", "op": "not in", "value": ["a, b", "c"]}],
        "exclude_rows": [2, 5],
        "selection": {"x_min": 1.0, "flux_limit": {"value": 1e-18, "width": 0.1, "band": "same"}},
        "conversion": "symmetric",
        "cosmology": {"H0": 68, "Om0": 0.3},
        "pivot": 4.0,
        "options": {"gaussians": 2, "break_scatter": True},
        "priors": {"gamma_mu": 0, "beta": {"distribution": "normal", "loc": 3, "scale": 1}},
        "criteria": ["waic"],
        "sampling": {"draws": 2000},
        "seed": 4,
    }
    catalogue = idle_server.example()["id"]
    first = idle_server.submit(collection, catalogue_id=catalogue, **request | own)
    idle_page.goto(f"/#/{collection}/{first}")
    idle_page.get_by_role("link", name="Change and refit").click()
    press(idle_page, button)
    second = shown_id(idle_page, collection)
    assert second != first
    before, after = (idle_server.get(f"{collection}/{key}")["request"] for key in (first, second))
    assert after == before


def test_an_ambiguous_number_is_not_sent(idle_page, idle_server, catalogue):
    open_form(idle_page, catalogue)
    enter(idle_page, [("pivot", "1,5")])
    idle_page.get_by_text("Pivot, cosmology and errors").click()
    press(idle_page, "Fit model 0")
    expect(control(idle_page, "pivot")).to_be_focused()
    assert idle_server.get("fits", catalogue_id=catalogue) == []

    idle_page.keyboard.press("Control+A")
    idle_page.keyboard.type("1.5\n")
    assert idle_server.get(f"fits/{shown_id(idle_page, 'fits')}")["request"]["pivot"] == 1.5


def test_the_preview_leaves_out_what_the_selection_does(idle_page, idle_server, catalogue):
    selection = {"error_cut": {"fraction": 0.12}}
    path = f"/api/catalogues/{catalogue}/preview"
    used = answer(idle_server.client.post(path, json={"selection": selection}))["used"]
    assert used < 60
    open_form(idle_page, catalogue)
    unfinished = ("selection.flux_limit", True)
    cut = [("selection.error_cut", True), ("selection.error_cut.fraction", "0.12")]
    enter(idle_page, [unfinished, *cut])
    expect(idle_page.get_by_text(f"60 rows read, {used} used")).to_be_visible()


def test_rows_left_out_are_listed_and_downloaded(idle_page, catalogue):
    open_form(idle_page, catalogue)
    enter(idle_page, [("exclude_rows", "4 9")])
    expect(idle_page.get_by_text("60 rows read, 58 used, 2 left out")).to_be_visible()
    rows = idle_page.get_by_role("table", name="Rows left out").locator("td:first-child")
    expect(rows).to_have_text(["4", "9"])
    _, listing = downloaded(idle_page, idle_page.get_by_role("button", name="Download the list"))
    assert [line.split(",")[0] for line in listing.decode().splitlines()[1:]] == ["4", "9"]
