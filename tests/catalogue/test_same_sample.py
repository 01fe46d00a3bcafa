"""However a catalogue is written, it is the same sample."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.catalogue import samples


def assert_same(found, sample, symmetric=()):
    assert found.name.tolist() == sample["name"]
    assert found.excluded == []
    np.testing.assert_allclose(found.z, sample["z"])
    for name, axis in (("T", found.x), ("L", found.y)):
        expected = sample[name][[0, 2, 2]] if name in symmetric else sample[name]
        np.testing.assert_allclose(samples.triple(axis), expected, rtol=1e-9)


@pytest.mark.parametrize("writer", samples.WRITERS)
@settings(max_examples=15)
@given(
    seed=st.integers(0, 10_000),
    t_kind=st.sampled_from(samples.ERROR_KINDS),
    l_kind=st.sampled_from(samples.ERROR_KINDS),
    t_unit=st.sampled_from(list(samples.T_UNITS)),
    l_unit=st.sampled_from(list(samples.L_UNITS)),
)
def test_every_format_error_kind_and_unit(writer, seed, t_kind, l_kind, t_unit, l_unit):
    sample = samples.draw(seed)
    written = samples.WRITERS[writer](samples.as_table(sample, t_kind, l_kind, t_unit, l_unit))
    symmetric = [name for name, kind in (("T", t_kind), ("L", l_kind)) if kind == "symmetric"]
    assert_same(samples.measured(written), sample, symmetric)


@settings(max_examples=150)
@given(
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    dialect=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", ",,"]),
    case=st.sampled_from([str, str.upper, str.lower]),
    padding=st.sampled_from(["", " ", "  "]),
    empty_rows=st.sets(st.integers(0, 6)),
    title=st.sampled_from(["", "Table 2: 5 clusters, 2021\n", '# a "note", 3\n\n', "sep=;\n"]),
    last_line_ends=st.booleans(),
)
def test_however_it_was_saved(
    encoding, line_end, dialect, case, padding, empty_rows, title, last_line_ends
):
    sample = samples.draw(n=5)
    sample["name"][2] = "Bœuf–Müller ±1°"
    table = samples.as_table(sample)
    separator, mark = dialect
    rows = [[case(heading) for heading in samples.headings(table)]]
    rows += [[cell.replace(".", mark) for cell in row] for row in samples.cells(table)]
    rows = [[padding + cell + padding for cell in row] for row in rows]
    for at in empty_rows:
        rows.insert(at, [""] * len(table.colnames) * (at % 2))
    text = title + samples.delimited(rows, separator)
    text = (text if last_line_ends else text.rstrip("\n")).replace("\n", line_end)
    assert_same(samples.measured(text.encode(encoding)), sample)


@pytest.mark.parametrize(
    "cell",
    [
        r"${v}_{{-{m}}}^{{+{p}}}$",
        r"${v}\,^{{+{p}}}_{{-{m}}}$",
        r"{v}$^{{+{p}}}_{{-{m}}}$\tablenotemark{{a}}",
        r"${v}^{{{p}}}_{{{m}}}$",
        "{v} +{p} −{m}",
        "{v} (-{m}/+{p})",
        "{v}+{p}-{m}",
    ],
)
@pytest.mark.parametrize("separator", ["\t", " & ", ";", "   ", " "])
def test_errors_inside_the_cells(cell, separator):
    sample = samples.draw()
    lines = [separator.join(["name", "z", "T [keV]", "L [1e44 erg/s]"])]
    for i, name in enumerate(sample["name"]):
        triples = sample["T"][:, i], sample["L"][:, i] / 1e44
        written = [cell.format(v=v, m=m, p=p) for v, m, p in triples]
        lines.append(separator.join([name, str(sample["z"][i]), *written]))
    assert_same(samples.measured("\n".join(lines)), sample)
