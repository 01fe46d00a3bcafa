"""The tables in LaTeX, in a terminal, in a notebook and as rows for the page."""

import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scalerel.exports import comparison_exports, fit_exports, parameter_rows
from scalerel.figures import typeset
from tests.exports.fitted import ODD_FILE, ODD_LABEL, changed


@pytest.fixture(scope="module")
def source(comparison):
    return comparison_exports(comparison)["latex"].build().decode()


def rows_of(source, label):
    """The lines of a table, as lists of cells."""
    table = source.partition(rf"\label{{tab:{label}}}")[2].partition(r"\end{table*}")[0]
    return [line[:-3].split(" & ") for line in table.splitlines() if line.endswith(r" \\")]


def numbers(cell):
    return [float(found) for found in re.findall(r"[-+]?\d+\.?\d*", cell)]


def test_the_papers_tables_compile_and_fit_the_page(source, compiled):
    for label in ("medians", "moments", "criteria", "objects", "subsamples"):
        assert len(rows_of(source, label)) > 2
    text, log = compiled(source)
    assert "Overfull" not in log
    assert "too large" not in log
    assert source.count("Selection: ") == source.count(r"\caption")
    assert "The relation in sub-samples" in text


def test_medians_and_moments_are_rounded_to_the_errors(source, straight):
    medians, moments = rows_of(source, "medians")[1], rows_of(source, "moments")[1]
    assert medians[0] == moments[0] == "0"
    for column, name in enumerate(("alpha", "beta", "sigma"), 1):
        p = straight.parameters[name]
        ends = p.interval68[1], p.interval95[1], p.interval68[0], p.interval95[0]
        expected = [p.median, *(end - p.median for end in ends)]
        assert numbers(medians[column]) == pytest.approx(expected, abs=0.05 * p.sd)
        assert numbers(moments[column])[:2] == pytest.approx([p.mean, p.sd], abs=0.05 * p.sd)
        assert numbers(moments[column])[2] == pytest.approx(p.skewness, abs=0.005)
    assert re.match(r"\$44\.\d{3}\^", medians[1])


def test_criteria_objects_and_subsamples_are_the_results(source, comparison, straight):
    header, row, _ = rows_of(source, "criteria")
    for title, name in (("WAIC", "waic"), ("WBIC (conditional)", "wbic_conditional")):
        found = straight.criteria[name]
        assert numbers(row[header.index(title)]) == pytest.approx([found.value, found.se], abs=0.05)

    objects = comparison.fits[comparison.table[0].fit].objects
    name, *cells = rows_of(source, "objects")[1]
    assert name == objects["name"][0]
    for which, scale, own in (("x", 1, cells[:3]), ("y", 1e44, cells[3:])):
        expected = [objects[f"{which}_{part}"][0] / scale for part in ("mode", "mean", "sd")]
        assert numbers(" ".join(own)) == pytest.approx(expected, abs=0.05 * expected[2])

    header, *rows = rows_of(source, "subsamples")
    assert header[-2:] == [r"$\gamma + 1$", r"$7/3 - 2\beta/3$"]
    for row, fit in zip(rows, comparison.fits[2:], strict=True):
        beta = fit.parameters["beta"]
        assert int(row[2]) == fit.n
        assert numbers(row[4])[0] == pytest.approx(beta.median, abs=0.05 * beta.sd)
        assert numbers(row[-1])[0] == pytest.approx(7 / 3 - 2 * beta.median / 3, abs=0.05 * beta.sd)


def test_two_modes_are_two_lines_everywhere(broken, source):
    modes = broken.parameters["T_break"].modes
    (row,) = (row for row in parameter_rows(broken) if row["name"] == "T_break")
    assert [value["share"] for value in row["values"]] == [mode.share for mode in modes]
    for value, mode in zip(row["values"], modes, strict=True):
        assert float(value["median"]) == pytest.approx(mode.median, rel=0.01)
        share = f"({mode.share:.0%})"
        assert f"{value['text']} {share}" in str(broken)
        assert f"</span> {share}" in broken._repr_html_()
        assert numbers(value["interval95"]) == pytest.approx(mode.interval95, rel=0.01)
        assert value["interval95"] in str(broken)
        for label in ("medians", "moments"):
            cells = [cell for row in rows_of(source, label) for cell in row]
            start, end = f"${value['median']}^{{+{value['plus']}", share.replace("%", r"\%")
            assert any(cell.startswith(start) and cell.endswith(end) for cell in cells)


def test_users_text_is_printed_as_it_stands(odd, compiled):
    text, _ = compiled(fit_exports(odd)["latex"].build().decode())
    for printed in ("<img src=x onerror=window.ran=1>", "50% #1", "input{f}", "[1]*", "&amp; C"):
        assert printed in text
    assert text.count("SIMULATED") == text.count("Table ")


def test_any_text_compiles(compiled):
    texts = [*typeset._LATEX, *typeset._MATHS, "²³", "⊙₁", "′²", "àéîõüåšç"]

    @given(st.lists(st.sampled_from(texts) | st.text(), max_size=12).map("".join))
    def collect(text):
        cells.append(text)

    cells = list(texts)
    collect()
    rows = "".join(rf"{typeset.words(cell).latex} & end \\" + "\n" for cell in cells)
    page = r"\documentclass{article}\usepackage[papersize={200cm,200cm}]{geometry}"
    page += r"\begin{document}\begin{tabular}{ll}"
    text, _ = compiled(page + rows + r"\end{tabular}\end{document}")
    assert text.count("end") == len(cells)


def test_a_custom_relation_compiles(censored, compiled):
    text, _ = compiled(fit_exports(censored)["latex"].build().decode())
    assert "Mode log MBH" in text
    assert "keV" not in text


def test_a_notebook_shows_a_table_with_users_text_escaped(odd, comparison):
    shown = odd._repr_html_()
    assert "<table>" in shown
    assert "SIMULATED DATA" in shown
    assert not re.search(r"<i>my|<b>L_", shown)
    assert ODD_FILE in html.unescape(shown)
    assert ODD_LABEL in html.unescape(shown)
    assert comparison.verdict in " ".join(str(comparison).split())
    assert "Sub-samples" in comparison._repr_html_()


def test_scatter_and_normalisation_are_given_both_ways(straight):
    rows = {row["name"]: row for row in parameter_rows(straight)}
    sigma, natural, pivot = (rows[n]["values"][0] for n in ("sigma", "sigma_ln", "normalisation"))
    assert (rows["sigma"]["unit"], rows["normalisation"]["unit"]) == ("dex", "erg/s")
    assert float(natural["median"]) == pytest.approx(2.3026 * float(sigma["median"]), rel=0.005)
    luminosity = float(pivot["median"]) * 10.0 ** pivot["exponent"]
    assert luminosity == pytest.approx(10 ** straight.parameters["alpha"].median, rel=0.005)


def test_an_unconverged_fit_is_marked(straight):
    result = changed(straight, converged=False)
    latex = fit_exports(result)["latex"].build().decode()
    assert rows_of(latex, "medians")[1][0] == "0 (not converged)"
    assert all("NOT CONVERGED" in text for text in (latex, str(result), result._repr_html_()))
