"""Getting a catalogue in, and confirming what its columns hold."""

import pytest
from astropy.io import fits
from astropy.table import Table
from playwright.sync_api import expect

import scalerel
from tests.browser.driving import (
    confirm_columns,
    control,
    drawn,
    plotted_objects,
    press,
    shown_id,
    upload,
)


def test_a_doubtful_unit_is_asked_about_and_the_answer_remembered(idle_page, idle_server, shared):
    page = idle_page
    upload(page, shared / "data" / "migkas2020-vizier.tsv")
    likelier, as_stated = control(page, "question.y.unit").first, page.get_by_label("as stated")
    expect(likelier).to_be_checked()
    expect(control(page, "columns.y.unit")).to_have_value("1e44 erg/s")
    expect(control(page, "columns.y.percent")).to_be_checked()
    _, luminosity = plotted_objects(drawn(page))[1]

    as_stated.check()
    identifier = shown_id(page, "catalogues")
    confirm_columns(page)
    remembered = idle_server.get(f"catalogues/{identifier}")["columns"]
    assert remembered["confirmed"]
    assert remembered["y"]["unit"] != "1e44 erg/s"

    page.goto("/")
    page.get_by_role("link", name="migkas2020-vizier.tsv").click()
    expect(control(page, "columns.y.unit")).to_have_value(remembered["y"]["unit"])
    assert plotted_objects(drawn(page))[1][1] != pytest.approx(luminosity, rel=0.5)


def test_another_luminosity_column_brings_its_own_errors_and_band(idle_page, shared):
    page = idle_page
    upload(page, shared / "data" / "xcs-sdss-giles2022.csv")
    control(page, "columns.band").fill("bolometric")
    control(page, "columns.y.value").select_option("Lx52")
    expect(control(page, "columns.y.minus")).to_have_value("Lx52-")
    expect(control(page, "columns.y.plus")).to_have_value("Lx52+")
    expect(control(page, "columns.band")).not_to_have_value("bolometric")


def test_errors_that_are_all_zero_must_be_vouched_for(idle_page, idle_server, shared, refusals):
    page = idle_page
    upload(page, shared / "data" / "accept.csv")
    refusals.add(422)
    press(page, "Confirm the columns")
    expect(page.get_by_role("alert")).to_contain_text("Tx_err")
    page.get_by_label("Use the errors as they are").first.check()
    identifier = shown_id(page, "catalogues")
    confirm_columns(page)
    assert idle_server.get(f"catalogues/{identifier}")["columns"]["confirmed"]


def test_any_two_quantities_are_mapped_with_their_limits(idle_page, idle_server, shared):
    page = idle_page
    upload(page, shared / "data" / "msigma-vandenbosch2016.fits")
    expect(page.get_by_text("choose “Custom” under Relation")).to_be_visible()
    control(page, "relation").select_option("custom")
    for axis, column in (("x", "SIG"), ("y", "MBH")):
        control(page, f"columns.{axis}.value").select_option(column)
        control(page, f"columns.{axis}.log").check()
    expect(page.get_by_text("choose that column under “Upper limits”")).to_be_visible()
    page.get_by_text("Upper limits and correlated errors").click()
    control(page, "columns.y.upper_limit").select_option("UPPERLIMIT")
    confirm_columns(page)
    page.get_by_text("Filter rows").click()
    press(page, "Add a filter")
    control(page, "filters.0.column").select_option("SELECTED")
    control(page, "filters.0.value").fill("1")
    expect(page.get_by_text("294 rows read, 230 used")).to_be_visible()
    press(page, "Fit model 0")
    request = idle_server.get(f"fits/{shown_id(page, 'fits')}")["request"]
    assert request["relation"] == "custom"
    wanted = {"value": "MBH", "error": "DMBH", "log": True, "upper_limit": "UPPERLIMIT"}
    assert wanted.items() <= request["columns"]["y"].items()


def test_pasted_latex_is_read_and_its_names_stay_text(idle_page):
    name = "<img src=x onerror=alert(1)>"
    rows = [
        rf"{name}{i} & 0.{i + 10} & ${i + 1}_{{-0.2}}^{{+0.3}}$ & {i**3} ± 0.1 \\"
        for i in range(1, 9)
    ]
    idle_page.goto("/")
    idle_page.get_by_text("Paste a table").click()
    header = r"Name & z & T (keV) & L (1e43 erg/s) \\"
    control(idle_page, "text").fill("\n".join([header, *rows]))
    press(idle_page, "Read the table")
    points = plotted_objects(drawn(idle_page))
    assert [x for x, _ in points.values()] == pytest.approx(range(2, 10))
    expect(idle_page.get_by_role("table", name="First rows")).to_contain_text(name)
    expect(idle_page.locator("main img")).to_have_count(0)


def test_a_cds_table_is_read_with_its_readme(idle_page, shared):
    folder = shared / "data" / "formats"
    (readme,) = folder.rglob("*ReadMe*")
    (table,) = folder.rglob("*.dat")
    upload(idle_page, table, readme)
    rows = scalerel.read(table, readme=readme).rows
    expect(idle_page.locator("main header").first).to_contain_text(f"{rows} rows")


def test_another_table_of_a_file_can_be_chosen(idle_page, idle_server, tmp_path):
    tables = [
        fits.BinTableHDU(Table(scalerel.simulate(n).columns), name=f"PART{n}") for n in (40, 25)
    ]
    fits.HDUList([fits.PrimaryHDU(), *tables]).writeto(tmp_path / "two-tables.fits")
    upload(idle_page, tmp_path / "two-tables.fits")
    expect(idle_page.get_by_text("40 rows read")).to_be_visible()
    control(idle_page, "table").select_option(index=1)
    press(idle_page, "Read this table")
    expect(idle_page.get_by_text("25 rows read")).to_be_visible()
    assert [entry["rows"] for entry in idle_server.get("catalogues", q="two-tables")] == [25]


def test_a_file_that_is_no_catalogue_is_refused_with_the_cause(idle_page, idle_server, refusals):
    content = b"\x89PNG\r\n\x1a\n" + bytes(range(256))
    refusal = idle_server.client.post("/api/catalogues", files={"file": ("a.png", content)})
    refusals.add(refusal.status_code)
    idle_page.goto("/")
    file = {"name": "a.png", "mimeType": "image/png", "buffer": content}
    control(idle_page, "file").set_input_files(file)
    expect(idle_page.get_by_role("alert")).to_have_text(refusal.json()["message"])
