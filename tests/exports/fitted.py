"""The few real fits that the tests of figures, exports and the command line share."""

from itertools import cycle

import numpy as np
import pytest
from filelock import FileLock

import scalerel
from scalerel.result import Result

GILES = "data/xcs-sdss-giles2022.csv"
GILES_COLUMNS = {
    "name": "XCS_NAME",
    "z": "z",
    "x": {"value": "Tx", "minus": "Tx-", "plus": "Tx+", "unit": "keV"},
    "y": {"value": "Lx", "minus": "Lx-", "plus": "Lx+", "unit": "1e44 erg/s"},
    "band": "bolometric",
}
# Markup for HTML, Plotly, LaTeX, spreadsheets and shells.
ODD_NAMES = [
    "<b>A</b> <img src=x onerror=window.ran=1>",
    "</script><i>B &amp; C",
    r"$\alpha$ 50% #1_{x} ~^ \input{f}",
    "=1+1",
    "@SUM(A1)",
    "%{x} $$ `id` $(id)",
    'Ångström, "星"',
    "[1]*",
]
ODD_FILE = "<i>my $HOME_50% 'list'.csv"
ODD_LABEL = "<b>L_$x$ & 5%"


def _once(factory, name, make):
    """The fits that `make` returns, made by only one of the processes that run the tests."""
    base = factory.getbasetemp()
    folder = (base.parent if base.name.startswith("popen-") else base) / f"fitted-{name}"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            fits = make()
            folder.mkdir()
            for index, fit in enumerate(fits):
                (folder / f"{index:02d}.npz").write_bytes(fit.pack())
    return [Result.unpack(file.read_bytes()) for file in sorted(folder.iterdir())]


def changed(result, arrays=None, **fields):
    """A copy with other fields, and with the groups of arrays given."""
    groups = ("draws", "objects", "curve", "checks", "prior_curves")
    own = {group: getattr(result, group) for group in groups}
    return result.model_copy(update=fields).attach(own | (arrays or {}))


def enlarged(result, n):
    """The result with its objects repeated until they are `n`."""
    objects = {name: np.resize(values, n) for name, values in result.objects.items()}
    return changed(result, {"objects": objects | {"row": np.arange(1, n + 1)}}, n=n)


@pytest.fixture(scope="session")
def comparison(shared, tmp_path_factory):
    """Models 0 and 7 of the Giles sample above 1 keV, and model 1 below and above 4 keV."""

    def make():
        request = {"columns": GILES_COLUMNS, "selection": {"x_min": 1.0}, "models": ["0", "7"]}
        split = {"at": [4], "models": ["1"]}
        return scalerel.compare(scalerel.read(shared / GILES), request, split=split).fits

    return scalerel.compare(_once(tmp_path_factory, "giles", make))


@pytest.fixture(scope="session")
def straight(comparison):
    return comparison.fits[0]


@pytest.fixture(scope="session")
def broken(comparison):
    """Model 7, whose T_break has two modes."""
    return comparison.fits[1]


@pytest.fixture(scope="session")
def censored(shared, tmp_path_factory):
    """A custom relation of logarithms, without redshifts and with 49 upper limits."""

    def make():
        x = {"value": "SIG", "error": "DSIG", "log": True, "unit": "km/s"}
        y = {"value": "MBH", "error": "DMBH", "log": True, "unit": "solMass"}
        fit = scalerel.fit(
            scalerel.read(shared / "data/msigma-vandenbosch2016.fits"),
            relation="custom",
            columns={"name": "NAME", "x": x, "y": y | {"upper_limit": "UPPERLIMIT"}},
            filters=[{"column": "SELECTED", "op": "==", "value": 1}],
            criteria=[],
        )
        return [fit]

    return _once(tmp_path_factory, "censored", make)[0]


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """A simulated catalogue with a cut in L, whose every name looks like markup."""

    def make():
        table = scalerel.simulate(60, seed=1).to_pandas()
        path = tmp_path_factory.mktemp("odd") / ODD_FILE
        table.to_csv(path, index=False)
        x = {"value": "T", "minus": "T_minus", "plus": "T_plus", "unit": "keV"}
        y = {"value": "L", "minus": "L_minus", "plus": "L_plus", "unit": "1e44 erg/s"}
        fit = scalerel.fit(
            scalerel.read(path),
            columns={"name": "name", "z": "z", "x": x, "y": y | {"label": ODD_LABEL}},
            selection={"y_min": 1e43},
            exclude_rows=list(range(1, len(ODD_NAMES) + 1)),
            criteria=["waic"],
        )
        # After the fit, because reading a catalogue takes LaTeX out of its names.
        names = np.resize(ODD_NAMES, fit.n)
        excluded = [
            row.model_copy(update={"name": name})
            for row, name in zip(fit.excluded, cycle(ODD_NAMES))
        ]
        return [changed(fit, {"objects": fit.objects | {"name": names}}, excluded=excluded)]

    return _once(tmp_path_factory, "odd", make)[0]
