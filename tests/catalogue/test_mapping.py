import numpy as np
import pytest

from scalerel.catalogue import inspect, resolve_columns
from scalerel.errors import InputError
from scalerel.request import FitRequest
from tests.catalogue import samples
from tests.catalogue.samples import measured, read

SAMPLE = samples.draw(n=30)
T, T_MINUS, T_PLUS = SAMPLE["T"]
L, L_MINUS, L_PLUS = SAMPLE["L"]
X = {"value": "T", "error": "dT", "unit": "keV"}
Y = {"value": "L", "error": "dL", "unit": "1e44 erg/s"}


def table(header, *columns, above=""):
    rows = zip(SAMPLE["name"], SAMPLE["z"], *columns, strict=True)
    return above + samples.delimited([header.split(";"), *rows], ";")


def simple(header="name;z;T;dT;L;dL", scale=1e-44, **options):
    return table(header, T, T_PLUS, L * scale, L_PLUS * scale, **options)


def refusal(text, **request):
    with pytest.raises(InputError) as caught:
        resolve_columns(read(text), FitRequest.parse(request))
    return caught.value


@pytest.mark.parametrize(
    "header",
    [
        "Cluster;Redshift;kT;e_kT;Lx;e_Lx",
        "NAME;BEST_Z;KT;KT_ERR;L500;L500_ERR",
        "XLSSC;z;T300kpc;e_T300kpc;LXXL500MT;e_LXXL500MT",
        "Object;zspec;Temperature;Temperature error;Luminosity;Luminosity error",
        "id;z_cl;Temperature (keV);error;X-ray luminosity (erg/s);error",
        "id;z;T_keV;T_err_keV;L_erg_s;L_err_erg_s",
        "id;z;T_X;sigma_T;L_X;sigma_L",
        "id;z;T_500;T_err_500;Lbol_500;Lbol_err_500",
        "id;z;kT/keV;±;L_0.5_2_keV;±",
        "id;z;TX;TXerr;LX;errLX",
        r"id;$z$;$k_{\rm B}T$;$\Delta T$;$L_{500}^{\rm bol}$;$\Delta L$",
        "ClusterName;Redshift;GasTemperature;GasTemperatureErr;XrayLuminosity;XrayLuminosityErr",
        "name;z;Txcin;Txcin_err;Lbcin;Lbcin_err",
        "id;z;r500_temperature;r500_temperature_err;r500_band_lumin;r500_band_lumin_err",
        "1:name;2:z;3:T;4:dT;5:L;6:dL",
        "name(1);z(2);T(3);dT(4);L(5);dL(6)",
        "name;z;T;T_err (1σ);L;L_err [68%]",
        "Haufen;z;Temperatur;err;Lum;err",
    ],
)
def test_usual_names_need_no_question(header):
    found = measured(simple(header, scale=1))
    assert found.name.tolist() == SAMPLE["name"]
    np.testing.assert_allclose([found.z, found.x.value, found.x.minus], [SAMPLE["z"], T, T_PLUS])
    np.testing.assert_allclose([found.y.value, found.y.plus], [L, L_PLUS])


@pytest.mark.parametrize(
    "pair",
    [
        *("T+;T-", "T_max;T_min", "E_T;e_T", "T_err_hi;T_err_lo", "Tup;Tlow", "T+err;T-err"),
        *("ep_T;em_T", "T_U;T_L", "upper;lower", "+;-", "dTp;dTm", "T_84;T_16", "B_T;b_T"),
    ],
)
@pytest.mark.parametrize("as_bounds", [False, True])
def test_names_tell_the_side_and_values_tell_offsets_from_bounds(pair, as_bounds):
    errors = (T + T_PLUS, T - T_MINUS) if as_bounds else (T_PLUS, T_MINUS)
    found = measured(table(f"name;z;T;{pair};L;dL", T, *errors, L, L_PLUS))
    np.testing.assert_allclose(samples.triple(found.x), SAMPLE["T"])


def test_look_alikes_are_not_taken():
    other = np.linspace(0.2, 0.9, 30)
    header = "name;z;Z;l;b;t_exp;t_cool [Gyr];DL;L_opt;T;T_err;L;L_err"
    found = measured(table(header, *[other] * 7, T, T_PLUS, L, L_PLUS))
    np.testing.assert_allclose([found.z, found.x.value, found.y.plus], [SAMPLE["z"], T, L_PLUS])


@pytest.mark.parametrize(
    "text",
    [
        simple("name;z;T;dT;L44;dL44"),
        simple("name;z;T;dT;L [10^44];dL"),
        simple("name;z;T;dT;Lx_1e44;dLx_1e44"),
        simple("name;z;T;dT;L / 10^42 erg/s;dL", 1e-42),
        simple(above="# T is in keV, and L in units of 10^43 erg/s.\n", scale=1e-43),
        simple(above="# L: X-ray luminosity [1e37 W]\n"),
        simple(scale=1e-7),
    ],
)
def test_a_scale_is_found_wherever_it_is_stated(text):
    np.testing.assert_allclose(measured(text).y.value, L)


def test_logarithms_are_recognised_by_their_values():
    found = measured(table("name;z;T;dT;L;dL", T, T_PLUS, np.log10(L), np.full(30, 0.05)))
    assert found.y.log
    np.testing.assert_allclose(10**found.y.value, L)


@pytest.mark.parametrize("exponent", [42, 43, 44])
def test_an_unstated_scale_is_asked_with_the_likeliest_filled_in(exponent):
    text = simple(scale=10.0**-exponent)
    asked = refusal(text, model="3")
    assert asked.column == "L"
    assert asked.choices[0]["label"] == f"1e{exponent} erg/s"
    assert len(asked.choices) > 1
    assert asked.request["model"] == "3"
    np.testing.assert_allclose(measured(text, **asked.request).y.value, L)


def test_the_simulators_unit_is_known():
    text = table("name;z;T;dT;L;dL;simulated", T, T_PLUS, L / 1e44, L_PLUS / 1e44, ["yes"] * 30)
    assert read(text).simulated
    assert not read(simple()).simulated
    np.testing.assert_allclose(measured(text).y.value, L)


def test_two_luminosities_are_asked_about():
    text = table("name;z;T;dT;Lsoft;dLsoft;Lbol;dLbol", T, T_PLUS, L / 3, L_PLUS / 3, L, L_PLUS)
    (question,) = inspect(read(text)).questions
    assert question.field == "y"
    assert [(c.columns.y.error, c.columns.band) for c in question.choices] == [
        ("dLbol", "bolometric"),
        ("dLsoft", None),
    ]
    assert refusal(text).request["columns"]["y"]["value"] == "Lbol"


def test_missing_errors_are_asked_about_but_may_be_left_out_on_purpose():
    text = table("name;z;T;L", T, L)
    assert "No errors were found" in refusal(text).message
    found = measured(text, columns={"z": "z", "x": {"value": "T"}, "y": {"value": "L"}})
    assert not found.x.plus.any()


@pytest.mark.parametrize(
    ("x", "y", "cause", "cure"),
    [
        (X, Y | {"unit": "1e42 erg/s"}, "dex below", {"y": Y}),
        (X, Y | {"unit": "erg/s"}, "dex below", {"y": Y}),
        (X | {"unit": "K"}, Y, "unlike any cluster", {"x": X}),
    ],
)
def test_an_implausible_unit_is_queried_until_confirmed(x, y, cause, cure):
    columns = {"z": "z", "x": x, "y": y}
    asked = refusal(simple(), columns=columns)
    assert cause in asked.message
    assert asked.request["columns"] == columns | cure
    confirmed = FitRequest.parse(columns=columns | {"confirmed": True})
    assert resolve_columns(read(simple()), confirmed) == confirmed.columns


def test_bounds_given_as_offsets_are_queried():
    text = table("name;z;T;a;b;L;dL", T, T - T_MINUS, T + T_PLUS, L / 1e44, L_PLUS / 1e44)
    x = {"value": "T", "minus": "a", "plus": "b"}
    asked = refusal(text, columns={"z": "z", "x": x, "y": Y})
    np.testing.assert_allclose(measured(text, **asked.request).x.minus, T_MINUS)


def test_per_cent_given_as_offsets_is_queried():
    text = table("name;z;T;dT;L;dL [%]", T, T_PLUS, L / 1e44, 100 * L_PLUS / L)
    asked = refusal(text, columns={"z": "z", "x": X, "y": Y})
    np.testing.assert_allclose(measured(text, **asked.request).y.plus, L_PLUS)


@pytest.mark.parametrize("heading", ["L_relerr", "L_frac_err", "L_err_rel"])
def test_fractional_errors(heading):
    text = table(f"name;z;T;dT;L [1e44 erg/s];{heading}", T, T_PLUS, L / 1e44, L_PLUS / L)
    np.testing.assert_allclose(measured(text).y.plus, L_PLUS)


def test_errors_of_the_wrong_size_are_queried():
    text = table("name;z;T;dT;L;dL", T, T_PLUS, L, L_PLUS / L)
    assert "too small" in refusal(text).message
    columns = {"z": "z", "x": X, "y": Y | {"unit": "erg/s"}}
    assert "negligible" in refusal(text, columns=columns).message


def test_two_errors_that_do_not_name_their_sides_are_asked_about():
    text = table("name;z;T;T_err_1;T_err_2;L;dL", T, T_PLUS, -T_MINUS, L, L_PLUS)
    asked = refusal(text)
    assert "several ways" in asked.message
    np.testing.assert_allclose(samples.triple(measured(text, **asked.request).x), SAMPLE["T"])


def test_what_a_fit_cannot_allow_for_is_pointed_out():
    unclear = simple(scale=1, above="# Errors on the abundance are at 90% confidence.\n")
    np.testing.assert_allclose(measured(unclear).x.plus, T_PLUS)
    assert "taken as 1σ" in measured(unclear).notes[0]
    assert "y_ez_power" in refusal(simple("name;z;T;dT;L/E(z);err", 1)).message
    flagged = table("name;z;T;dT;L;dL;l_L", T, T_PLUS, L / 1e44, L_PLUS / 1e44, ["<", ""] * 15)
    assert "marks 15" in measured(flagged, columns={"z": "z", "x": X, "y": Y}).notes[0]


@pytest.mark.parametrize(
    ("heading", "above", "sigmas"),
    [
        ("T_err90", "", 1.64485),
        ("T_err (95% CL)", "", 1.95996),
        ("T_err (2σ)", "", 2),
        ("dT", "# All errors are quoted at 90 per cent confidence.\n", 1.64485),
        ("dT (68%)", "# Errors are 90% confidence.\n", 1),
        ("dT", "# Errors are 1 sigma, and limits 3 sigma.\n", 1),
        ("dT", "# Errors are 90% for L.\n", 1),
    ],
)
def test_errors_at_a_stated_confidence_become_one_sigma(heading, above, sigmas):
    found = measured(simple(f"name;z;T;{heading};L;dL", 1, above=above))
    np.testing.assert_allclose(found.x.plus, T_PLUS / sigmas, rtol=1e-5)
    assert any('"T"' in note and "converted" in note for note in found.notes) == (sigmas != 1)


def test_natural_logarithms():
    found = measured(table("name;z;lnT;e_lnT;L;dL", np.log(T), T_PLUS / T, L, L_PLUS))
    np.testing.assert_allclose([10**found.x.value, found.x.plus], [T, T_PLUS / T / np.log(10)])


def test_errors_in_dex_beside_a_linear_value():
    text = table("name;z;T;dT;L44;L_err_dex", T, T_PLUS, L / 1e44, np.full(30, 0.1))
    np.testing.assert_allclose(measured(text).y.plus, L * (10**0.1 - 1))


def test_linear_errors_beside_a_logarithm_are_not_taken_for_dex():
    columns = T, T_PLUS, np.log10(L), L / 2e45
    assert "grow with it" in refusal(table("name;z;T;dT;logL;L_err", *columns)).message
    both = inspect(read(table("name;z;T;dT;logL;L_err;L", *columns, L / 1e44)))
    offered = {c.columns.y.value: c.columns.y.error for c in both.questions[0].choices}
    assert offered == {"L": "L_err", "logL": None}


def test_a_distance_is_no_error():
    text = table("name;z;T;dT;L44;dL [Gpc]", T, T_PLUS, L / 1e44, SAMPLE["z"])
    assert 'No errors were found for "L44"' in refusal(text).message


def test_columns_in_any_order():
    header = "name;z;T_500kpc_U;T_500kpc_L;T_500kpc;L_500kpc_U;L_500kpc_L;L_500kpc"
    found = measured(table(header, T + T_PLUS, T - T_MINUS, T, L + L_PLUS, L - L_MINUS, L))
    np.testing.assert_allclose(samples.triple(found.y), SAMPLE["L"])


def test_repeated_headings_each_have_the_errors_that_follow_them():
    text = table("name;z;T;dT;T;dT;L;dL", T, T_PLUS, T, T_MINUS, L, L_PLUS)
    (question,) = inspect(read(text)).questions
    assert [choice.columns.x.error for choice in question.choices] == ["dT #4", "dT #6"]


def test_cells_that_are_not_read_are_quoted():
    text = table("name;z;T;L;dL", ["5±1±2"] * 30, L, L_PLUS)
    assert '"T" holds cells such as "5±1±2"' in refusal(text).message


def test_a_correlation_is_proposed_where_its_name_gives_both_axes():
    rho = np.linspace(-0.5, 0.5, 30)
    for heading, expected in (("rho_LT", rho), ("rho", 0 * rho)):
        found = measured(table(f"name;z;T;dT;L;dL;{heading}", T, T_PLUS, L, L_PLUS, rho))
        np.testing.assert_array_equal(found.correlation, expected)
    custom = measured("x,xerr,y,yerr,xycorr\n1,0.1,5,0.2,0.4\n", relation="custom")
    assert custom.correlation.tolist() == [0.4]


@pytest.mark.parametrize(
    ("flag", "cells"), [("ul", (0, 1)), ("delta", (1, 0)), ("is_detected", (True, False))]
)
def test_a_flag_may_mark_the_detections(flag, cells):
    text = f"x,y,{flag}\n1.5,2.5,{cells[0]}\n2.5,3.5,{cells[1]}\n"
    columns = {"x": {"value": "x"}, "y": {"value": "y", "upper_limit": flag}}
    assert measured(text, relation="custom", columns=columns).upper_limit.tolist() == [False, True]


def test_an_explicit_mapping_is_not_altered():
    request = FitRequest.parse(columns={"z": "z", "x": X, "y": Y})
    assert resolve_columns(read(simple("name;z;T;dT;L [W];dL [W]")), request) == request.columns


def test_a_missing_unit_comes_from_the_file():
    bare = {"z": "Z", "x": {"value": "t", "error": "dT"}, "y": {"value": "L", "error": "dL"}}
    found = measured(simple("name;z;T;dT;L [10+37W];dL"), columns=bare)
    np.testing.assert_allclose(found.y.value, L)


def test_band_aperture_excision_and_cosmology_are_recorded():
    header = "name;z;T;dT;L500_ce (0.5-2.0 keV);err"
    columns = inspect(read(simple(header, 1, above="# H0 = 67.7, Omega_m = 0.31\n"))).columns
    assert (columns.band, columns.aperture, columns.core_excised) == ("0.5-2.0 keV", "R500", True)
    assert (columns.cosmology.H0, columns.cosmology.Om0) == (67.7, 0.31)


def test_a_unit_with_little_h_is_rescaled():
    found = measured(simple("name;z;T;dT;L [10^44 h^-2 erg/s];dL", 0.49e-44))
    np.testing.assert_allclose(found.y.value, L)


@pytest.mark.parametrize(
    ("columns", "cause", "column"),
    [
        ({"z": "z", "x": X | {"value": "Tx"}, "y": Y}, 'Did you mean .*"T"', "Tx"),
        ({"z": "name", "x": X, "y": Y}, "holds text.*row 1", "name"),
        ({"z": "z", "x": X, "y": Y | {"unit": "kpc"}}, "not a unit of luminosity", "L"),
        ({"z": "z", "x": X, "y": X}, "both", "T"),
        ({"x": X, "y": Y}, "needs redshifts", None),
    ],
)
def test_a_wrong_mapping_is_refused_by_name(columns, cause, column):
    with pytest.raises(InputError, match=cause) as caught:
        measured(simple(), columns=columns)
    assert caught.value.column == column


def test_a_custom_relation_is_proposed_only_for_x_and_y():
    found = measured("x,xerr,y,yerr\n1,0.1,5,0.2\n2,0.1,7,0.3\n", relation="custom")
    assert (found.y.plus.tolist(), found.z) == ([0.2, 0.3], None)
    assert "picked" in refusal(simple(), relation="custom").message


def test_each_field_offers_its_own_errors():
    fields = {field.name: field for field in inspect(read(simple())).fields}
    assert fields["L"].reading.error == "dL"
    assert fields["name"].reading is None
