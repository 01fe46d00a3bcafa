"""The HTML report, opened in Chromium from a file."""

import html
import re

import pytest

from scalerel.exports import comparison_exports, fit_exports
from tests.browser.driving import chromium
from tests.exports.fitted import ODD_FILE, ODD_LABEL, ODD_NAMES, changed


def prose_of(exports):
    page = re.sub(r"<script.*?</script>", "", exports["report"].build().decode(), flags=re.S)
    return html.unescape(re.sub(r"<.*?>", "", page))


def test_the_report_draws_by_itself_and_keeps_users_text(odd, chrome, tmp_path):
    report = tmp_path / "report.html"
    report.write_bytes(fit_exports(odd)["report"].build())
    errors, requests = [], []
    with chromium() as browser:
        page = browser.new_context(offline=True).new_page()
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_function("() => document.querySelectorAll('.figure .gtitle').length === 8")
        assert ODD_FILE in page.inner_text("h1")
        relation = page.locator(".figure").first
        assert relation.locator(".ytitle").text_content().startswith(ODD_LABEL)
        assert relation.locator(".point").count() == odd.n
        for index, name in enumerate(odd.objects["name"][: len(ODD_NAMES)].tolist()):
            label = relation.evaluate(
                """(plot, pointNumber) => {
                    const curveNumber = plot.data.findIndex((trace) => trace.name === "Objects");
                    Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }]);
                    return new Promise((done) => setTimeout(done, 120)).then(
                        () => plot.querySelector(".hovertext").textContent);
                }""",
                index,
            )
            assert label.startswith(name)
        assert odd.excluded[0].name in page.inner_text("body")
        assert page.evaluate("() => window.ran") is None
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]


def test_methods_state_priors_selection_cosmology_versions_and_citations(broken):
    methods = prose_of(fit_exports(broken)).partition("Methods")[2]
    for name in broken.parameters:
        assert str(broken.priors[name]) in methods
    for name, version in broken.versions.items():
        assert f"{name} {version}" in methods
    stated = broken.selection, "Ωm = 0.27 and H0 = 70", broken.source.sha256, "arXiv:1805.03465"
    for text in (*stated, "149 of the 150 rows"):
        assert text in methods


def test_a_comparisons_report_has_its_verdict_and_overlaid_models(comparison):
    text = prose_of(comparison_exports(comparison))
    assert comparison.verdict.replace("_", "") in text
    for heading in ("The best models' posteriors", "Differences between sub-samples"):
        assert heading in text


@pytest.mark.parametrize("converged", [True, False])
def test_methods_warn_of_an_unconverged_fit(censored, converged):
    text = prose_of(fit_exports(changed(censored, converged=converged)))
    assert ("must not be quoted" in text) != converged
    assert "cosmology is" not in text
