"""One small simulated sample, and the ways in which a catalogue can write it down."""

import csv
import gzip
import io
import warnings

import numpy as np
import openpyxl
from astropy import constants, units
from astropy.io import fits
from astropy.table import Table
from astropy.utils.exceptions import AstropyWarning

from scalerel import catalogue
from scalerel.request import FitRequest

KELVIN_PER_KEV = (units.keV / constants.k_B).to_value(units.K)
T_UNITS = {"keV": 1.0, "K": KELVIN_PER_KEV, "eV": 1e3}
L_UNITS = {
    "1e44 erg/s": 1e-44,
    "1e42 erg/s": 1e-42,
    "erg/s": 1.0,
    "W": 1e-7,
    "1e37 W": 1e-44,
    "solLum": 1 / constants.L_sun.to_value("erg/s"),
}
ERROR_KINDS = ["symmetric", "offsets", "signed", "bounds", "percent", "log", "log bounds"]


def draw(seed=0, n=12):
    """Names, z, and (value, minus, plus) of T in keV and of L in erg/s."""
    rng = np.random.default_rng(seed)
    t = 10 ** rng.normal(0.55, 0.2, n)
    lum = 10 ** (44.5 + 2.8 * np.log10(t / 5) + rng.normal(0, 0.2, n))
    return {
        "name": [f"XCS J{i:04d}" for i in range(n)],
        "z": rng.uniform(0.1, 0.6, n).round(3),
        "T": np.array([t, *(t * rng.uniform(0.03, 0.2, (2, n)))]),
        "L": np.array([lum, *(lum * rng.uniform(0.02, 0.2, (2, n)))]),
    }


def error_columns(name, triple, kind):
    value, minus, plus = triple
    logs = np.log10([value, value - minus, value + plus])
    return {
        "symmetric": {name: value, f"{name}_err": plus},
        "offsets": {name: value, f"{name}_minus": minus, f"{name}_plus": plus},
        "signed": {name: value, f"{name}_errn": -minus, f"{name}_errp": plus},
        "bounds": {name: value, f"{name}_lo": value - minus, f"{name}_hi": value + plus},
        "percent": {name: value, f"e_{name}": 100 * minus / value, f"E_{name}": 100 * plus / value},
        "log": {
            f"log{name}": logs[0],
            f"e_log{name}": logs[0] - logs[1],
            f"E_log{name}": logs[2] - logs[0],
        },
        "log bounds": {f"log{name}": logs[0], f"b_log{name}": logs[1], f"B_log{name}": logs[2]},
    }[kind]


def as_table(sample, t_kind="offsets", l_kind="offsets", t_unit="keV", l_unit="1e44 erg/s"):
    table = Table({"name": sample["name"], "z": sample["z"]})
    for name, kind, unit, factor in (
        ("T", t_kind, t_unit, T_UNITS[t_unit]),
        ("L", l_kind, l_unit, L_UNITS[l_unit]),
    ):
        for heading, values in error_columns(name, sample[name] * factor, kind).items():
            table[heading] = values
            table[heading].unit = "%" if kind == "percent" and heading != name else unit
    return table


def unit_of(column):
    return "" if column.unit is None else column.unit.to_string("cds")


def headings(table):
    return [f"{c.name} [{unit_of(c)}]" if c.unit else c.name for c in table.itercols()]


def cells(table):
    return [[str(cell) for cell in row] for row in table.iterrows()]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def through_astropy(kind, **options):
    def write(table):
        stream = io.StringIO() if kind.startswith("ascii") else io.BytesIO()
        with warnings.catch_warnings(action="ignore", category=AstropyWarning):
            table.write(stream, format=kind, **options)
        written = stream.getvalue()
        return written.encode() if isinstance(written, str) else written

    return write


def _fits(table):
    # FITS has no spelling for per cent or for a scale that is no power of ten.
    hdu = fits.table_to_hdu(Table({c.name: np.asarray(c) for c in table.itercols()}))
    for column in table.itercols():
        hdu.columns[table.colnames.index(column.name)].unit = unit_of(column)
    stream = io.BytesIO()
    hdu.writeto(stream)
    return stream.getvalue()


def _units_row(table):
    return [table.colnames, [unit_of(column) for column in table.itercols()]]


def _european(table):
    rows = [[cell.replace(".", ",") for cell in row] for row in cells(table)]
    text = "Größe ± Fehler;;\n\n" + delimited([headings(table), *rows], ";")
    return text.replace("\n", "\r\n").encode("cp1252")


def _aligned(table):
    rows = [headings(table), *cells(table)]
    return "\n".join("".join(cell.ljust(28) for cell in row) for row in rows).encode()


def _vizier(table):
    about = [f"#Column\t{name}\t(F9.3)\t{name}\t[ucd=meta.code]" for name in table.colnames]
    rows = [*_units_row(table), ["-----"] * len(table.colnames), *cells(table)]
    return "\n".join(["#Table\tclusters:", *about, delimited(rows, "\t")]).encode()


def _machine_readable(table):
    rule = "-" * 80
    fields = [
        f"{25 * i + 1:4d}-{25 * i + 24:3d} {'E24.9' if i else 'A24'} "
        f"{unit_of(c) or '---'} {c.name} -"
        for i, c in enumerate(table.itercols())
    ]
    rows = [" ".join(cell.rjust(24) for cell in row) for row in cells(table)]
    head = ["Byte-by-byte Description of file: t.txt", rule, "Bytes Format Units Label", rule]
    return "\n".join([*head, *fields, rule, *rows]).encode()


def _tabular(table):
    rows = [headings(table), *cells(table)]
    lines = [" & ".join(row).replace("_", r"\_").replace("%", r"\%") + r" \\" for row in rows]
    return "\n".join([r"\begin{tabular}{lccc}\hline", *lines, r"\end{tabular}"]).encode()


WRITERS = {
    "csv": lambda t: delimited([headings(t), *cells(t)]).encode(),
    "units row": lambda t: delimited([*_units_row(t), *cells(t)]).encode("utf-8-sig"),
    "commented": lambda t: ("# " + delimited([headings(t), *cells(t)])).encode(),
    "tsv": lambda t: delimited([headings(t), *cells(t)], "\t").encode("utf-16"),
    "bars": lambda t: delimited([headings(t), *cells(t)], "|").encode(),
    "european": _european,
    "blanks": lambda t: "\n".join(map(" ".join, [headings(t), *cells(t)])).encode(),
    "aligned": _aligned,
    "fits": _fits,
    "fits.gz": lambda t: gzip.compress(_fits(t)),
    "votable": through_astropy("votable"),
    "binary votable": through_astropy("votable", tabledata_format="binary2"),
    "ecsv": through_astropy("ascii.ecsv"),
    "ipac": through_astropy("ascii.ipac", DBMS=False),
    "mrt": _machine_readable,
    "vizier": _vizier,
    "latex": _tabular,
    "xlsx": lambda t: workbook(clusters=[headings(t), *t.iterrows()]),
    "astropy": lambda t: t,
    "pandas": lambda t: t.to_pandas().set_axis(headings(t), axis=1),
}


def read(text, **options):
    return catalogue.read(text.encode() if isinstance(text, str) else text, **options)


def measured(source, **request):
    """The sample that a request gives, by default with the proposed mapping."""
    table, request = read(source), FitRequest.parse(request)
    columns = catalogue.resolve_columns(table, request)
    return catalogue.measure(table, request.model_copy(update={"columns": columns}))


def triple(axis):
    """Value, minus and plus as linear numbers."""
    if not axis.log:
        return np.array([axis.value, axis.minus, axis.plus])
    value = 10**axis.value
    return np.array([value, value * (1 - 10**-axis.minus), value * (10**axis.plus - 1)])


def reasons(sample):
    return {row.row: row.reason for row in sample.excluded}
