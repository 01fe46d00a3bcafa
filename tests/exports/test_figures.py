"""What each figure plots, against the numbers of its result."""

import csv
import html
import re

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from numpy.testing import assert_allclose

import scalerel
from scalerel import InputError, figures
from scalerel.campaign.records import Calibration, Campaign, Chance
from scalerel.request import Subsample
from tests.exports.fitted import GILES, ODD_LABEL, changed, enlarged


def traces(figure, name):
    return [trace for trace in figure.data if (trace.name or "") == name]


def only(figure, name):
    (trace,) = traces(figure, name)
    return trace


def caption(figure):
    return html.unescape(re.sub("<.*?>", " ", figure.layout.title.text)).replace("\xa0", " ")


def test_points_are_the_catalogue_rescaled_by_the_fitted_evolution(broken, shared):
    with (shared / GILES).open() as file:
        rows = [row for row in csv.DictReader(file) if float(row["Tx"]) >= 1]
    z, T, L, low, high, hot = (
        np.array([float(row[name]) for row in rows])
        for name in ("z", "Tx", "Lx", "Lx-", "Lx+", "Tx+")
    )
    figure = broken.figure()
    points = only(figure, "Objects")
    factor = np.array(points.y) / L

    # The curve's γ is the median of a part of the draws.
    gamma = -1 - np.log(factor / 1e44) / np.log(FlatLambdaCDM(70, 0.27).efunc(z))
    assert np.ptp(gamma) < 1e-6
    assert abs(gamma[0] - broken.parameters["gamma"].median) < 0.1 * broken.parameters["gamma"].sd
    assert_allclose(points.x, T)
    assert_allclose(points.error_x.array, hot)
    assert_allclose(points.error_y.arrayminus, low * factor)
    assert_allclose(points.error_y.array, high * factor)
    assert_allclose(points.marker.color, z)
    assert all(row["XCS_NAME"] in text for row, text in zip(rows, points.text, strict=True))
    assert [row for (row,) in points.customdata] == broken.objects["row"].tolist()
    assert figure.layout.xaxis.type == figure.layout.yaxis.type == "log"
    assert "<sup>−1−γ</sup>" in figure.layout.yaxis.title.text


def test_the_line_and_bands_are_quantiles_of_the_draws_curves(straight):
    figure = straight.figure()
    line = only(figure, "Model 0")
    alpha, beta = (straight.draws[name].reshape(-1, 1) for name in ("alpha", "beta"))
    curves = alpha + beta * np.log10(np.array(line.x) / 5)
    # The stored curve is of 2,000 draws, whose 2.3% quantile is good to 0.06 sd.
    sd = curves.std(axis=0)
    assert np.all(np.abs(np.log10(line.y) - np.median(curves, axis=0)) < 0.1 * sd)
    for name, tail in (("68% credible", 0.1585), ("95% credible", 0.023)):
        low, high = np.log10(only(figure, name).y).reshape(2, -1)
        expected = np.quantile(curves, [tail, 1 - tail], axis=0)
        assert np.all(np.abs([low, high[::-1]] - expected) < 0.25 * sd)
    for sigmas in (1, 2):
        for sign, edge in zip((-1, 1), traces(figure, f"{sigmas}σ scatter"), strict=True):
            expected = sign * sigmas * straight.parameters["sigma"].median
            assert_allclose(np.log10(edge.y) - np.log10(line.y), expected, rtol=0.02)
    assert list(only(figure, "Cut in <i>T</i>").x) == [1, 1]


def test_evolving_scatter_is_drawn_at_both_ends_of_the_redshifts(broken):
    figure, z = broken.figure(), broken.objects["z"]
    for end, scatter in zip((z.min(), z.max()), broken.curve["scatter"], strict=True):
        upper = traces(figure, f"1σ scatter, <i>z</i> = {end:.2g}")[1]
        assert_allclose(np.log10(upper.y / broken.curve["median"]), scatter)


def test_a_break_with_two_modes_is_drawn_twice(broken):
    marks = [t for t in broken.figure().data if "of draws" in t.name and t.mode == "markers"]
    modes = broken.parameters["T_break"].modes
    assert len(modes) == 2
    for mark, mode in zip(marks, modes, strict=True):
        ends = mark.x[0] - mark.error_x.arrayminus[0], mark.x[0] + mark.error_x.array[0]
        assert_allclose([mark.x[0], *ends], [mode.median, *mode.interval68])
        assert f"{mode.share:.0%}" in mark.name


def test_the_selection_limit_is_the_cut_in_the_frame_of_the_plot(odd):
    limits = [trace for trace in odd.figure().data if trace.name.startswith("Selection limit")]
    z = np.sort(odd.objects["z"])[[0, odd.n // 2, -1]]
    for limit, ez in zip(limits, FlatLambdaCDM(70, 0.27).efunc(z), strict=True):
        assert_allclose(limit.y, 1e43 / ez, rtol=0.02)


def test_overlays(straight, broken):
    figure = broken.figure(others=[straight], self_similar=True, published=True)
    assert_allclose(traces(figure, "Model 0")[-1].y, straight.curve["median"])
    similar = only(figure, "Self-similar (slope 2, bolometric)")
    assert_allclose(np.diff(np.log(similar.y)) / np.diff(np.log(similar.x)), 2)

    paper = only(figure, "Ebrahimpour et al. 2018, model 7")
    T, logs = np.array(paper.x), np.log10(paper.y)
    assert np.interp(np.log10(5), np.log10(T), logs) == pytest.approx(44.56)
    slopes = np.diff(logs) / np.diff(np.log10(T))
    assert_allclose(slopes[T[1:] < 1.9], 1.2)
    assert_allclose(slopes[T[:-1] > 1.9], 3.26)


def test_overlays_that_would_mislead_are_refused(straight, censored, odd):
    with pytest.raises(InputError, match="bolometric"):
        odd.figure(published=True)
    with pytest.raises(InputError, match="L–T relation only"):
        censored.figure(self_similar=True)
    with pytest.raises(InputError, match="other units"):
        straight.figure(others=[censored])
    with pytest.raises(InputError, match='no option "published"'):
        straight.figure("corner", published=True)
    with pytest.raises(InputError, match="no figure"):
        straight.figure("pie")


def test_upper_limits_are_arrows_and_not_points(censored):
    figure, objects = censored.figure(), censored.objects
    is_limit = objects["upper_limit"]
    heads, tails = traces(figure, "Upper limits")
    assert len(tails.y) == 49
    assert_allclose(only(figure, "Objects").y, objects["y"][~is_limit])
    assert_allclose(tails.y, objects["y"][is_limit])
    assert heads.marker.symbol == "triangle-down"
    assert np.all(heads.y < tails.y)
    assert_allclose(tails.y - tails.error_y.arrayminus, heads.y)
    assert_allclose(heads.y + heads.error_y.array, (objects["y"] + objects["y_plus"])[is_limit])
    assert all("MBH &lt; " in text for text in tails.text)
    # The values are logarithms already.
    assert figure.layout.yaxis.type != "log"
    assert len(traces(censored.figure("residuals"), "Upper limits")[0].x) == 49


def share_inside(outline, x, y):
    """Of the points, by counting the edges that a ray from each one crosses."""
    x0, y0, x1, y1 = outline.x[:-1], outline.y[:-1], outline.x[1:], outline.y[1:]
    x, y = x.reshape(-1, 1), y.reshape(-1, 1)
    with np.errstate(all="ignore"):
        crossed = ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return np.mean(crossed.sum(axis=1) % 2)


@pytest.mark.parametrize(
    ("fit", "across", "up"), [("straight", "alpha", "beta"), ("broken", "T_break", "beta_break")]
)
def test_contours_enclose_their_share_of_the_draws(request, fit, across, up):
    result = request.getfixturevalue(fit)
    figure = result.figure("corner")
    contours = [t for t in traces(figure, f"Model {result.model}") if t.fill]
    # Three levels a panel, and the panels row by row.
    panel = contours[:3] if across == "alpha" else contours[-3:]
    shares = [share_inside(outline, result.draws[across], result.draws[up]) for outline in panel]
    assert_allclose(shares, [0.95, 0.8, 0.5], atol=0.025)


def test_corner_overlays_models_and_has_a_prior_behind_each_marginal(straight, broken):
    figure = broken.figure("corner", others=[straight])
    marginals = [trace for trace in traces(figure, "Model 0") if not trace.fill]
    for marginal, name in zip(marginals, ("alpha", "beta", "sigma"), strict=True):
        assert np.trapezoid(marginal.y, marginal.x) == pytest.approx(1, abs=0.02)
        parameter = straight.parameters[name]
        mean = np.average(marginal.x, weights=marginal.y)
        assert mean == pytest.approx(parameter.mean, abs=0.05 * parameter.sd)
    priors = traces(figure, "Prior, scaled to the panel")
    assert len({prior.yaxis for prior in priors}) == 7
    # T_break's prior is log-uniform, and so flat on its logarithmic axis.
    assert figure.layout.xaxis6.type == "log"
    heights = np.array(priors[5].y).reshape(2, -1)[1, 5:-5]
    assert_allclose(heights, heights.mean(), rtol=0.01)
    in_relation = traces(broken.figure(others=[straight]), "Model 0")[-1]
    assert marginals[0].line.color == in_relation.line.color
    assert len(traces(broken.figure("corner", population=True), priors[0].name)) == 10


def test_sample_histograms_count_every_object(straight):
    z_counts, T_points, T_counts, L_points, L_counts = straight.figure("sample").data
    assert sum(z_counts.y) == sum(T_counts.x) == sum(L_counts.x) == 2 * straight.n
    for points, which in ((T_points, "x"), (L_points, "y")):
        assert_allclose(points.x, straight.objects["z"])
        assert_allclose(points.y, straight.objects[which])


def test_inferred_values_stand_against_the_observed(straight):
    points = [trace for trace in straight.figure("inferred").data if trace.mode == "markers"]
    for trace, which in zip(points, "xy", strict=True):
        assert_allclose(trace.x, straight.objects[which])
        assert_allclose(trace.y, straight.objects[f"{which}_mean"])
        assert_allclose(trace.error_y.array, straight.objects[f"{which}_sd"])


def test_residuals_are_distances_from_the_drawn_line(straight):
    relation = straight.figure()
    points, line = only(relation, "Objects"), only(relation, "Model 0")
    fitted = np.interp(np.log10(points.x), np.log10(line.x), np.log10(line.y))
    by_temperature, by_redshift = traces(straight.figure("residuals"), "")
    assert_allclose(by_redshift.x, straight.objects["z"])
    assert_allclose(by_temperature.x, points.x)
    # Converting asymmetric errors to logarithms moves the least well measured objects.
    assert np.median(np.abs(by_temperature.y - (np.log10(points.y) - fitted))) < 0.02


def test_predictive_check_shows_the_stored_counts(straight):
    figure, checks = straight.figure("predictive"), straight.checks
    drawn = zip(traces(figure, "Sample"), traces(figure, "Median"), strict=True)
    for (sample, median), key in zip(drawn, ("x", "y", "residual"), strict=True):
        assert_allclose(sample.y, checks[f"{key}_observed"])
        assert_allclose(median.y[1:-1:2], np.median(checks[f"{key}_replicated"], axis=0))


def test_traces_show_a_chain_that_strays(straight):
    beta = straight.draws["beta"].copy()
    beta[0] += 10
    figure = changed(straight, {"draws": straight.draws | {"beta": beta}}).figure("trace")
    _, even_ranks, walk, ranks, *_ = traces(figure, "Chain 1")
    assert_allclose(walk.y, beta[0, np.array(walk.x)])
    assert_allclose(ranks.y[1:-1:2], [0] * 12 + [4] * 4, atol=0.05)
    assert_allclose(even_ranks.y[1:-1], 1, atol=0.5)


def test_influence_lists_the_largest_first(straight):
    figure = straight.figure("influence")
    order = np.argsort(straight.objects["influence"])[::-1][:15]
    assert list(figure.layout.yaxis.ticktext) == straight.objects["name"][order].tolist()
    drawn = sorted((y, x) for trace in figure.data for x, y in zip(trace.x, trace.y, strict=True))
    assert_allclose([x for _, x in drawn], straight.objects["influence"][order])


def test_objects_of_low_student_t_weight_are_ringed(straight):
    weight = np.where(np.arange(straight.n) == 5, 0.1, 1.0)
    result = changed(straight, {"objects": straight.objects | {"weight": weight}})
    ring = only(result.figure(), "Student-t weight &lt; 0.5")
    assert_allclose(ring.x, straight.objects["x"][[5]])
    assert result.figure("influence").layout.yaxis2.ticktext[0] == straight.objects["name"][5]


def test_differences_are_those_of_the_table(comparison):
    figure = comparison.figure()
    assert list(figure.layout.yaxis.ticktext) == [f"Model {row.model}" for row in comparison.table]
    waic = only(figure, "ΔWAIC")
    assert_allclose(waic.x, [row.waic.difference for row in comparison.table])
    assert_allclose(waic.error_x.array, [row.waic.difference_se for row in comparison.table])
    evidence = [row.ln_evidence.value for row in comparison.table]
    assert_allclose(only(figure, "−Δ ln evidence").x, max(evidence) - np.array(evidence))


def test_subsamples_show_slopes_evolution_and_both_modes(comparison, broken):
    parts, figure = comparison.fits[2:], comparison.figure("subsamples")
    assert_allclose(only(figure, "β").x, [fit.parameters["beta"].median for fit in parts])
    assert_allclose(only(figure, "γ + 1").x, [1 + fit.parameters["gamma"].median for fit in parts])

    beta = parts[0].parameters["beta"]
    modes = broken.parameters["T_break"].modes
    twin = parts[0].parameters | {"beta": beta.model_copy(update={"modes": modes})}
    fits = [*comparison.fits[:2], changed(parts[0], parameters=twin), parts[1]]
    slopes = only(scalerel.compare(fits).figure("subsamples"), "β")
    assert list(slopes.y) == [0, 0, 1]
    assert_allclose(slopes.x[:2], [mode.median for mode in modes])


def test_campaign_figure(odd):
    found = Calibration(bias=0.05, bias_se=0.01, typical_sd=0.1, coverage68=0.7, coverage95=0.9)
    chance = Chance(observed=1.5, as_strong=1, p_value=0.4, mocks=[-1, 0, 0.5, 2])
    counts = {"mocks": 7, "converged": 4, "unconverged": 2, "failed": 1}
    content = {"parameters": {"beta": found}, "chance": {"waic": chance}, "verdict": ""}
    figure = figures.campaign_figure(Campaign(model="0", against="3", **counts, **content), odd)
    assert list(only(figure, "Real catalogue").x) == [1.5, 1.5]
    assert sum(only(figure, "Mocks of model 0").y) == 2 * 4
    assert_allclose(only(figure, "").x, [0.5])
    assert_allclose(only(figure, "68.3% interval").x, [70])
    assert "4 converged, 2 did not, 1 failed" in caption(figure)
    assert "SIMULATED DATA" in caption(figure)


@pytest.mark.parametrize("name", figures.FIT_FIGURES)
def test_every_figure_says_what_a_reader_must_know(name, straight, censored, odd):
    assert "SIMULATED DATA" in caption(odd.figure(name))
    assert "Selection: none modelled" in caption(censored.figure(name))
    assert "NOT CONVERGED" in caption(changed(straight, converged=False).figure(name))
    assert not re.search("SIMULATED|CONVERGED", caption(straight.figure(name)))


def test_comparison_figures_say_so_too(odd):
    part = odd.request.model_copy(update={"subsample": Subsample(split="kind", label="<b>cool")})
    comparison = scalerel.compare([odd, changed(odd, converged=False), changed(odd, request=part)])
    assert "SIMULATED DATA · NOT CONVERGED: Model 0" in caption(comparison.figure())
    figure = comparison.figure("subsamples")
    assert "SIMULATED DATA" in caption(figure)
    assert "&lt;b&gt;cool" in figure.layout.yaxis.ticktext[0]


def test_users_text_is_escaped_in_hover_labels_and_titles(odd):
    figure = odd.figure()
    for name, text in zip(odd.objects["name"], only(figure, "Objects").text, strict=True):
        shown = text.partition(" (row ")[0]
        assert html.unescape(shown) == name
        assert not re.search(r"[<>$]|%\{", shown)
    title = figure.layout.yaxis.title.text
    assert html.unescape(title).startswith(ODD_LABEL)
    assert not re.search(r"<b>|\$", title)


@pytest.mark.parametrize("name", figures.FIT_FIGURES)
def test_figures_of_a_large_sample_stay_light(name, straight):
    figure = enlarged(straight, 35_300).figure(name)
    assert len(figure.to_json()) < 400_000
    if name in ("relation", "sample", "inferred", "residuals"):
        assert "a random 600 of 35,300 objects" in caption(figure)


def test_a_large_sample_is_counted_whole_and_drawn_whole_on_request(straight):
    assert sum(enlarged(straight, 35_300).figure("sample").data[0].y) == 2 * 35_300
    figure = enlarged(straight, 6000).figure(all_points=True)
    assert (figure.data[0].name, len(figure.data[0].x)) == ("Objects", 6000)
    # Or the points would hide the fitted line.
    assert {trace.type for trace in figure.data} == {"scattergl"}
