"""Who is served, and what is refused quickly. No worker runs, so submitted fits stay queued."""

import http.client
import json
import re
import stat

import httpx
import pytest

from tests.support.fits import QUICK
from tests.support.processes import until
from tests.support.server import Server, answer


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("access") / "home", workers=0, max_queued=12) as server:
        yield server


@pytest.fixture
def stranger(server):
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture
def browser(server, stranger):
    stranger.get(server.link)
    return stranger


def test_only_the_health_check_is_served_without_the_token(server, stranger):
    operations = [
        (method, re.sub(r"{\w+}", "x", path))
        for path, methods in answer(server.client.get("/openapi.json"))["paths"].items()
        for method in methods
    ]
    pages = ["/", "/docs", "/openapi.json", "/static/main.js", "/static/plotly.min.js", "/nothing"]
    operations += [("get", path) for path in [*pages, "/swagger/swagger-ui.css"]]
    assert len(operations) > 40
    served = [call for call in operations if stranger.request(*call).status_code != 401]
    assert served == [("get", "/api/health")]


@pytest.mark.parametrize("header", ["Bearer wrong", "Bearer", "Basic {}", "Bearer {}x", "Bearer é"])
def test_a_wrong_token_is_refused(server, stranger, header):
    headers = {"Authorization": header.format(server.token).encode()}
    assert "Bearer TOKEN" in answer(stranger.get("/api/fits", headers=headers), 401)["message"]


def test_the_link_logs_a_browser_in(server, stranger):
    refused = stranger.get("/", params={"token": "wrong"})
    assert refused.status_code == 401
    assert 'name="token"' in refused.text
    welcome = stranger.get(server.link)
    assert (welcome.status_code, welcome.headers["location"]) == (303, "/")
    cookie = welcome.headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert "SameSite=lax" in cookie
    assert server.token not in cookie
    assert stranger.get("/").status_code == stranger.get("/api/fits").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_use_the_cookie(server, browser, headers):
    before = server.get("catalogues")
    assert browser.post("/api/catalogues/example", headers=headers).status_code == 403
    read = browser.get("/api/catalogues", headers=headers)
    assert read.status_code == 403
    assert "access-control-allow-origin" not in read.headers
    assert server.get("catalogues") == before


def test_the_pages_can_use_the_cookie_but_not_be_framed(server, browser):
    for headers in ({"Origin": server.url}, {"Sec-Fetch-Site": "same-origin"}):
        assert browser.post("/api/catalogues/example", headers=headers).status_code == 201
    linked_to = browser.get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert linked_to.status_code == 200
    assert "frame-ancestors 'none'" in linked_to.headers["content-security-policy"]


def test_the_token_and_the_data_are_for_their_owner_only(server):
    assert (server.home / "token").read_text() == server.token
    assert stat.S_IMODE(server.home.stat().st_mode) == 0o700
    for file in server.home.iterdir():
        assert stat.S_IMODE(file.stat().st_mode) == 0o600, file


def test_the_token_stays_out_of_the_access_log(server, stranger):
    stranger.get(server.link)
    stranger.get("/api/last-request", params={"token": server.token})
    until(lambda: "/api/last-request" in server.log, "the access log")
    assert '"GET / HTTP/1.1" 303' in server.log
    assert [line.strip() for line in server.log.splitlines() if server.token in line] == [
        server.link
    ]


def test_the_openapi_page_needs_no_other_host(server):
    page = server.client.get("/docs").text
    assert "//" not in page.replace("<!-- `SwaggerUIBundle`", "")
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) == 3
    assert all(server.client.get(address).status_code == 200 for address in addresses)


def test_the_health_check_says_that_no_worker_runs(stranger):
    health = answer(stranger.get("/api/health"))
    assert (health["database"], health["broker"], health["workers"]) == (True, True, 0)
    assert "scalerel worker" in health["message"]


@pytest.mark.parametrize(("path", "megabytes"), [("catalogues", 103), ("fits", 9)])
def test_a_large_body_is_refused_before_it_is_sent(server, path, megabytes):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"), timeout=60)
    headers = {
        "Authorization": f"Bearer {server.token}",
        "Content-Type": "multipart/form-data; boundary=x",
        "Content-Length": str(megabytes * 2**20),
    }
    connection.request("POST", f"/api/{path}", headers=headers)
    response = connection.getresponse()
    assert response.status == 413
    assert "100 MB" in json.load(response)["message"]
    connection.close()


def test_a_large_body_of_unstated_length_is_refused(server):
    chunks = (b" " * 2**20 for _ in range(9))
    headers = {"Content-Type": "application/json"}
    refused = server.client.post("/api/fits", content=chunks, headers=headers)
    assert "8 MB" in answer(refused, 413)["message"]


@pytest.mark.parametrize(
    ("collection", "fields", "cause"),
    [
        ("fits", {"sampling": {"draws": 100_001}}, "sampling.draws: .* 100000"),
        ("fits", {"modle": "3"}, "modle: no such field"),
        ("fits", {"seed": 2**32}, "seed: "),
        ("comparisons", {"models": ["0"] * 11}, "models: .* at most 10"),
        ("comparisons", {"models": ["8"]}, "models.0: "),
    ],
)
def test_a_request_past_a_limit_is_refused(server, collection, fields, cause):
    refused = server.client.post(f"/api/{collection}", json={"catalogue_id": "any", **fields})
    assert re.match(cause, answer(refused, 422)["message"])


def test_a_body_that_is_not_json_is_explained(server):
    as_form = server.client.post("/api/fits", data={"catalogue_id": "any"})
    assert "Content-Type" in answer(as_form, 422)["message"]
    cut_short = server.client.post(
        "/api/fits", content=b'{"model": ', headers={"Content-Type": "application/json"}
    )
    assert "not JSON" in answer(cut_short, 422)["message"]


def test_a_full_queue_refuses_a_whole_batch_and_keeps_the_rest(server):
    request = QUICK | {"catalogue_id": server.example()["id"]}
    accepted = server.submit("comparisons", **request)
    refused = answer(server.client.post("/api/comparisons", json=request), 429)
    assert "limit of 12" in refused["message"]
    assert server.health()["queued"] == len(server.get("fits")) == 10
    cancelled = answer(server.client.post(f"/api/comparisons/{accepted}/cancel"))
    assert {fit["status"] for fit in cancelled["fits"]} == {cancelled["status"]} == {"cancelled"}
    assert server.client.post("/api/comparisons", json=request).status_code == 202
