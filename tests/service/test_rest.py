"""The whole path through REST and real workers, on each kind of deployment."""

import io
import json
import re

import numpy as np
import psutil
import pytest
from astropy.io.fits import HDUList, PrimaryHDU, table_to_hdu
from astropy.table import Table

import scalerel
from tests.support.docs import run_example
from tests.support.fits import QUICK, USUAL
from tests.support.processes import installed, until
from tests.support.server import Server, answer


@pytest.fixture(scope="module")
def server(backend, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("rest") / "home", workers=2, **backend()) as server:
        yield server


@pytest.fixture(scope="module")
def example(server):
    return QUICK | {"catalogue_id": server.example(seed=1)["id"]}


@pytest.fixture(scope="module")
def fit(server, example):
    return server.finish("fits", server.submit("fits", **example, seed=2**32 - 1))


@pytest.fixture(scope="module")
def comparison(server, example):
    split = {"at": [3], "models": ["0"]}
    return server.finish(
        "comparisons", server.submit("comparisons", **example, models=["0", "1"], split=split)
    )


def refusal(server, status, method, path, **request):
    return answer(server.client.request(method, f"/api/{path}", **request), status)["message"]


def test_a_real_catalogue_gives_the_reference_result(server, shared):
    reference = json.loads((shared / "reference/xcs-sdss-giles2022.json").read_text())
    catalogue = server.upload(shared / "data" / reference["file"])
    request = reference["request"] | {"catalogue_id": catalogue["id"]}
    result = server.finish("fits", server.submit("fits", **request))["result"]
    assert (result["n"], result["converged"]) == (reference["n"], True)
    assert result["criteria"]["waic"]["value"] == pytest.approx(
        reference["models"]["0"]["waic"], abs=0.3
    )
    assert server.get(f"catalogues/{catalogue['id']}")["remembered"]


def test_the_original_bytes_come_back_under_a_safe_name(server, shared):
    content = (shared / "data/xcs-dr1.fits").read_bytes()
    name = "<b>Åsa's; 星.fits"
    files = {"file": (f"../{name}", content)}
    catalogue = answer(server.client.post("/api/catalogues", files=files), 201)
    assert (catalogue["name"], catalogue["simulated"]) == (name, False)
    download = server.client.get(f"/api/catalogues/{catalogue['id']}/file")
    assert download.content == content
    assert download.headers["content-type"] == "application/octet-stream"
    assert download.headers["content-disposition"].endswith(
        "UTF-8''%3Cb%3E%C3%85sa%27s%3B%20%E6%98%9F.fits"
    )


def test_a_table_is_read_with_its_readme(server, shared):
    folder = shared / "data/formats/cds"
    files = {
        "file": ("table1.dat", (folder / "table1.dat").read_bytes()),
        "readme": ("ReadMe", (folder / "ReadMe").read_bytes()),
    }
    catalogue = answer(server.client.post("/api/catalogues", files=files), 201)
    expected = Table.read(folder / "table1.dat", readme=folder / "ReadMe", format="ascii.cds")
    assert [field["name"] for field in catalogue["fields"]] == expected.colnames


def test_another_table_of_a_file_becomes_a_catalogue(server):
    tables = [table_to_hdu(Table(scalerel.simulate(n), meta={})) for n in (30, 20)]
    content = io.BytesIO()
    HDUList([PrimaryHDU(), *tables]).writeto(content)
    upload = {"files": {"file": ("two.fits", content.getvalue())}, "data": {"table": "1"}}
    first = answer(server.client.post("/api/catalogues", **upload), 201)
    path = f"/api/catalogues/{first['id']}/table"
    second = answer(server.client.post(path, json={"table": 2}), 201)
    fit = server.finish("fits", server.submit("fits", **QUICK, catalogue_id=second["id"]))
    assert (first["rows"], second["rows"], fit["n"]) == (30, 20, 20)


def test_uploaded_tables_enter_a_selection(server, example):
    def table(kind, text, **form):
        file = {"file": ("grid.csv", text.encode())}
        return answer(server.client.post(f"/api/tables/{kind}", files=file, data=form))

    shares = "L,z,completeness\n1e41,0,0.2\n1e41,1,0.1\n1e48,0,1\n1e48,1,0.9\n"
    band = table("band", "T,z,ratio\n0.5,0,0.6\n0.5,1,0.5\n50,0,0.3\n50,1,0.2\n")
    selection = {
        "table": table("completeness", shares, values="true"),
        "flux_limit": {"value": 1e-14, "width": 0.2, "band": band},
    }
    assert selection["table"]["completeness"] == [[0.2, 0.1], [1, 0.9]]
    assert band["ratio"] == [[0.6, 0.5], [0.3, 0.2]]
    fit = server.submit("fits", **example | {"selection": selection})
    assert selection.items() <= server.get(f"fits/{fit}")["request"]["selection"].items()
    server.client.delete(f"/api/fits/{fit}")


def test_the_commands_in_the_docs_fetch_the_draws(server, tmp_path):
    installed("curl")
    address = {"http://127.0.0.1:8000": server.url}
    run_example("rest.md", "curl", tmp_path, address, SCALEREL_TOKEN=server.token, no_proxy="*")
    assert json.loads((tmp_path / "fit.json").read_text())["status"] == "completed"
    assert "beta" in Table.read(tmp_path / "draws.ecsv").colnames


def test_a_file_that_is_no_table_is_refused_and_not_kept(server):
    before = server.get("catalogues")
    picture = {"file": ("plot.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))}
    assert refusal(server, 422, "POST", "catalogues", files=picture)
    assert server.get("catalogues") == before


def test_an_ambiguous_mapping_is_asked_once_and_remembered(server, shared):
    catalogue = server.upload(shared / "data/xcs-sdss-giles2022.csv")
    path, request = f"catalogues/{catalogue['id']}", {"catalogue_id": catalogue["id"]}
    assert catalogue["questions"]
    assert not catalogue["remembered"]
    asked = answer(server.client.post("/api/fits", json=request), 422)
    assert len(asked["choices"]) > 1
    columns = asked["request"]["columns"]
    confirmed = answer(server.client.put(f"/api/{path}/columns", json=columns))
    assert confirmed == server.get(path)
    assert (confirmed["remembered"], confirmed["questions"]) == (True, [])

    swapped = {"x": columns["y"], "y": columns["x"]}
    answer(server.client.put(f"/api/{path}/columns?relation=custom", json=swapped))
    fit = server.finish("fits", server.submit("fits", **request))
    assert fit["result"]["request"]["columns"] == confirmed["columns"]


def test_an_unknown_column_is_named_with_the_choices(server, example):
    filters = [{"column": "richness", "op": ">", "value": 20}]
    refused = answer(server.client.post("/api/fits", json=example | {"filters": filters}), 422)
    assert refused["column"] == "richness"
    assert "T" in refused["choices"]


def test_the_preview_accounts_for_every_row(server, example):
    path, request = f"/api/catalogues/{example['catalogue_id']}", {"exclude_rows": [2, 5]}
    preview = answer(server.client.post(f"{path}/preview", json=request))
    assert (preview["rows"], preview["used"]) == (353, 351)
    assert preview["figure"]["data"]
    listed = server.client.post(f"{path}/excluded", json=request).content.decode("utf-8-sig")
    assert [line.split(",")[0] for line in listed.splitlines()[1:]] == ["2", "5"]


def test_a_fit_links_to_its_draws_and_exports(server, fit):
    assert (fit["progress"], fit["error"], fit["simulated"], fit["n"]) == (1, None, True, 353)
    draws = Table.read(server.client.get(fit["links"]["draws"]).text, format="ascii.ecsv")
    assert np.median(draws["beta"]) == pytest.approx(fit["result"]["parameters"]["beta"]["median"])
    objects = Table.read(server.client.get(fit["links"]["objects"]).text, format="ascii.ecsv")
    assert len(objects) == 353
    assert "\\begin{tabular}" in server.client.get(fit["links"]["latex"]).text
    report = server.client.get(fit["links"]["report"])
    assert report.headers["content-disposition"].startswith("attachment")
    listed = server.get(f"fits/{fit['id']}/exports")
    assert {export["name"]: export["path"] for export in listed} == fit["links"]
    assert "exports" in refusal(server, 404, "GET", f"fits/{fit['id']}/exports/poem")


def test_every_figure_of_a_fit_is_served(server, fit, comparison):
    path = f"fits/{fit['id']}/figures"
    for name in server.get("vocabulary")["figures"]:
        assert server.get(f"{path}/{name}")["data"], name
    plain = len(server.get(f"{path}/relation")["data"])
    assert len(server.get(f"{path}/relation", self_similar="false")["data"]) == plain
    assert len(server.get(f"{path}/relation", self_similar="true")["data"]) > plain
    assert len(server.get(f"{path}/relation", others=comparison["fits"][1]["id"])["data"]) > plain
    assert "sparkle" in refusal(server, 422, "GET", f"{path}/relation?sparkle=true")


def test_a_fit_gives_its_rows_recipes_and_predictions(server, fit):
    path = f"fits/{fit['id']}"
    assert len(server.get(f"{path}/rows")) >= len(fit["result"]["parameters"])
    recipes = server.get(f"{path}/recipes")
    assert f"{server.url}/api/fits" in recipes["curl"]
    assert server.token not in str(recipes)
    table = {"file": ("new.csv", b"T,z\n5,0\n10,0\n")}
    form = {"fit_id": fit["id"], "given": "x"}
    objects = answer(server.client.post("/api/tables/objects", files=table, data=form))
    prediction = answer(server.client.post(f"/api/{path}/predictions", json={"objects": objects}))
    at_pivot, at_double = (found["median"] for found in prediction["objects"])
    slope = fit["result"]["parameters"]["beta"]["median"]
    assert np.log2(at_double / at_pivot) == pytest.approx(slope, abs=0.1)


def test_a_comparison_ranks_its_models_and_splits_its_sample(server, comparison):
    fits = comparison["fits"]
    assert [fit["subsample"] is None for fit in fits] == [True, True, False, False]
    assert sorted(row["rank"] for row in comparison["table"]) == [1, 2]
    for row in comparison["table"]:
        assert row["waic"]["value"] == fits[row["fit"]]["result"]["criteria"]["waic"]["value"]
    assert [row["n"] for row in comparison["subsamples"]] == [fits[2]["n"], fits[3]["n"]]
    assert fits[2]["n"] + fits[3]["n"] == 353
    path = f"comparisons/{comparison['id']}"
    for name in server.get("vocabulary")["comparison_figures"]:
        assert server.get(f"{path}/figures/{name}")["data"], name
    for name in ("draws", "objects", "latex", "report"):
        assert server.client.get(comparison["links"][name]).status_code == 200
    assert "/api/comparisons" in server.get(f"{path}/recipes")["curl"]


@pytest.mark.parametrize("backend", ["embedded"], indirect=True)
def test_one_request_runs_the_papers_analysis_longest_fits_first(server, example):
    request = USUAL | {"catalogue_id": example["catalogue_id"], "paper": True}
    identifier = server.submit("comparisons", **request, criteria=["waic", "ln_evidence"])
    paper = server.finish("comparisons", identifier)
    assert (paper["total"], paper["finished"], paper["unconverged"]) == (34, 34, 0)
    ranks = {"joint": [], "conditional": []}
    for row in paper["table"]:
        ranks[row["group"]].append(row["rank"])
        assert paper["fits"][row["fit"]]["model"] == row["model"]
        assert (row["waic"]["difference"] > 0) == (row["rank"] > 1)
    assert ranks == {"joint": list(range(1, 9)), "conditional": [1, 2]}
    assert (len(paper["subsamples"]), len(paper["breaks"])) == (24, 4)
    assert paper["verdict"]
    assert paper["differences"]

    by_id = {fit["id"]: fit for fit in paper["fits"]}
    started = [by_id[job] for job in re.findall(r"job (\w+): started", server.log) if job in by_id]
    assert "T_break" in started[0]["result"]["parameters"]
    assert started[-1]["subsample"]


def test_finished_fits_can_be_compared_unless_their_samples_differ(server, fit, comparison):
    other_model = comparison["fits"][1]["id"]
    joined = server.submit("comparisons", fit_ids=[fit["id"], other_model])
    assert {row["model"] for row in server.finish("comparisons", joined)["table"]} == {"0", "1"}
    assert server.get("comparisons", q=joined)[0]["finished"] == 2
    assert "depends on this" in refusal(server, 409, "DELETE", f"fits/{fit['id']}")
    assert server.client.delete(f"/api/comparisons/{joined}").status_code == 204
    assert server.get(f"fits/{fit['id']}")["status"] == "completed"

    elsewhere = server.submit("fits", **QUICK, catalogue_id=server.example(seed=2)["id"])
    server.finish("fits", elsewhere)
    request = {"fit_ids": [fit["id"], elsewhere]}
    assert "compare" in refusal(server, 422, "POST", "comparisons", json=request)


def test_items_are_named_searched_and_deleted(server, example):
    identifier = server.submit("fits", **example, name="first")
    path = f"fits/{identifier}"
    renamed = answer(server.client.patch(f"/api/{path}", json={"name": " 100% cool_cores "}))
    assert renamed["name"] == "100% cool_cores"
    assert server.get("fits", limit=1)[0]["id"] == identifier
    for words in ("COOL 100%", "%"):
        assert [found["id"] for found in server.get("fits", q=words)] == [identifier]
    assert refusal(server, 422, "PATCH", path, json={"name": "a\0b"}).startswith("name")
    assert server.client.delete(f"/api/{path}").status_code == 204
    assert identifier in refusal(server, 404, "GET", f"{path}?wait=200")


def test_a_campaign_spreads_over_the_workers_and_can_be_cancelled(server, example, fit):
    server.wait_for_workers(2)
    long = server.submit("campaigns", fit_id=fit["id"], mocks=1000)
    until(lambda: server.health()["running"] == 2, "two mocks at once")

    server.finish("fits", server.submit("fits", **example))
    assert server.get(f"campaigns/{long}")["status"] == "running"

    until(lambda: server.get(f"campaigns/{long}")["finished"] > 2, "some mocks")
    cancelled = answer(server.client.post(f"/api/campaigns/{long}/cancel"))
    assert cancelled["status"] == "cancelled"
    assert 0 < cancelled["result"]["converged"] < 1000
    assert server.health()["queued"] == 0


def test_a_campaign_accounts_for_every_mock(server, fit):
    identifier = server.submit("campaigns", fit_id=fit["id"], mocks=4, against="1")
    result = server.finish("campaigns", identifier)["result"]
    assert (result["converged"] + result["unconverged"], result["failed"]) == (4, 0)
    assert len(result["chance"]["waic"]["mocks"]) == result["converged"]
    assert server.get(f"campaigns/{identifier}/figure")["data"]
    assert server.get("campaigns", fit_id=fit["id"])[0]["id"] == identifier


def test_only_the_workers_load_jax(server, fit):
    def has_jax(process):
        return any("jaxlib" in mapped.path for mapped in process.memory_maps())

    assert any(map(has_jax, server.workers()))
    assert not has_jax(psutil.Process(server.process.pid))
    assert "Traceback" not in server.log
    assert "starts cold" not in server.log
