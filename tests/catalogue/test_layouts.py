"""Text tables as people type them, archives serve them and papers print them."""

import numpy as np
import pytest

from scalerel.catalogue import inspect
from scalerel.errors import InputError
from tests.catalogue.samples import measured, read, reasons

NAMES = ["Abell 1689", "Coma", "MS 0451 N"]
Z, T = [0.183, 0.023, 0.55], [9.5, 8.25, 10.0]

LAYOUTS = {
    "padded title and footnote": """Clusters of 2021;;;
Exported;2024;;
;;;
name;z;T;
Abell 1689;0,183;9,5;
Coma;0,023;8,25;
MS 0451 N;0,55;10;
Source: our own fits;;;
""",
    "descriptions and units under the header": """name,z,T
Cluster name,Redshift,Gas temperature
,,(keV)
Abell 1689,0.183,9.5
Coma,0.023,8.25
MS 0451 N,0.55,10
""",
    "repeated header": """name,z,T
Abell 1689,0.183,9.5
name,z,T
Coma,0.023,8.25
MS 0451 N,0.55,10
""",
    "commented header between comments": """# Cluster sample 2
# name z T
# made by hand
Abell 1689,0.183,9.5
Coma,0.023,8.25
MS 0451 N,0.55,10
""",
    "numbered columns in comments": """#   1 name   Cluster name
#   2 z      Redshift
#   3 T      Temperature [keV]
"Abell 1689" 0.183 9.5
Coma 0.023 8.25
"MS 0451 N" 0.55 10
""",
    "markdown": """| name | z | T |
|:--|--:|--:|
| Abell 1689 | 0.183 | 9.5 |
| Coma | 0.023 | 8.25 |
| MS 0451 N | 0.55 | 10 |
""",
    "NULs and no-break spaces": "name,z,T\nAbell\u00a01689,0.183,9.5\nComa\0,0.023,8.25\n"
    "MS 0451 N,0.55,10\n",
    "header typed with blanks": "name z T\nAbell 1689\t0.183\t9.5\nComa\t0.023\t8.25\n"
    "MS 0451 N\t0.55\t10\n",
    "unaligned coordinates": """name z T RA Dec
Abell 1689 0.183 9.5 13 11 29.5 -01 20 28
Coma 0.023 8.25 12 59 48.7 +27 58 50
MS 0451 N 0.55 10 04 54 10.9 -03 01 07
""",
    "written by R": """"name","z","T"
"1","Abell 1689",0.183,9.5
"2","Coma",0.023,8.25
"3","MS 0451 N",0.55,10
""",
    "written by pandas": """,name,z,T
0,Abell 1689,0.183,9.5
1,Coma,0.023,8.25
2,MS 0451 N,0.55,10
""",
    "whole lines quoted by Excel": """"name,z,T"
"Abell 1689,0.183,9.5"
"Coma,0.023,8.25"
"MS 0451 N,0.55,10"
""",
    "line break in a cell": """name,z,T,note
Abell 1689,0.183,9.5,"two
lines"
Coma,0.023,8.25,"a, b; c"
MS 0451 N,0.55,10
""",
    "blanks in names": """Table 3 of 2021
name z T
Abell 1689 0.183 9.5
Coma 0.023 8.25   # checked twice
MS 0451 N 0.55 10
Notes: errors are 1 sigma.
""",
    "blanks in notes": """name z T note
"Abell 1689" 0.183 9.5 cool core
Coma 0.023 8.25 merger
"MS 0451 N" 0.55 10 no cool core
""",
    "aligned with gaps": """# name       N     z      T     S
#                        keV
# ---------------------------------
Abell 1689   12   0.183   9.5   1.1
Coma              0.023   8.25  2.2
MS 0451 N    14   0.55   10.0
""",
    "aligned by tabs": """name\t\tz\tT
Abell 1689\t0.183\t9.5
Coma\t\t0.023\t8.25
MS 0451 N\t0.55\t10
""",
    "coordinates with blanks": """name        RA          z      T
Abell 1689  13 11 29.5  0.183  9.5
Coma        12 59 48.7  0.023  8.25
MS 0451 N   04 54 10.9  0.55   10
""",
    "deluxetable": r"""\begin{deluxetable*}{lcc}[t]
\tablecaption{Our 3 clusters \& more\label{tab:a}}
\tablehead{\colhead{name} & \colhead{$z$} & \colhead{$T$\tablenotemark{a}} \\
\colhead{} & \colhead{} & \colhead{(keV)} \\ \colhead{(1)} & \colhead{(2)} & \colhead{(3)}}
\startdata
\cutinhead{Cool cores}
Abell~1689 & 0.183 & \phn9.5 \\ % 5% better
%A1 & 0.1 & 1 \\
\object{Coma} & 0.023 &
  $8.25$ \\[2pt]
MS\,0451\ N & 0.55 & \textbf{10}
\enddata
\tablenotetext{a}{From 2 fits.}
\end{deluxetable*}
""",
    "tabular in a document": r"""\documentclass{aa}\begin{document}
\begin{table}\caption{Fits}\begin{tabular}{@{}l r@{.}l c@{}}
\toprule
 & \multicolumn{3}{c}{Measured} \\ \cmidrule(lr){2-4}
name & \multicolumn{2}{c}{$z$} & $T$ \\ \midrule
\multicolumn{4}{c}{Bright ones} \\
Abell 1689 & 0&183 & 9.5 \\
Coma & 0&023 & 8.25 \\ \hline
MS 0451 N & 0&55 & 10 \\ \bottomrule
\end{tabular}\end{table}\end{document}
""",
    "header with commas above blanks": "# name, z, T\nAbell 1689 0.183 9.5\nComa 0.023 8.25\n"
    "MS 0451 N 0.55 10\n",
    "row numbers under #": """#  name        z      T
1  "Abell 1689" 0.183 9.5
2  Coma 0.023 8.25
3  "MS 0451 N" 0.55 10
""",
    "RDB": "name\tz\tT\n10S\tN\tN\nAbell 1689\t0.183\t9.5\nComa\t0.023\t8.25\n"
    "MS 0451 N\t0.55\t10\n",
    "copied from a journal's page": "name\tz\tT\nAbell 1689\t0.183\t|$9.5^{+1}_{-2}$|\n"
    "Coma\t0.023\t|$8.25^{+1}_{-2}$|\nMS 0451 N\t0.55\t|$10^{+1}_{-2}$|\n",
    "VizieR as aligned text": """#Table\tJ_1_table1:
#---Details of Columns:
    name       (a10)  Name [ucd=meta.id;meta.main]
    z          (F5.3) ? Redshift [ucd=src.redshift]
    N          (I2)   ? Members [ucd=meta.number]
    T    (keV) (F5.2) Temperature (1) [ucd=phys.temperature]
---------- ----- -- -----
                    T (k
name       z     N  eV)
---------- ----- -- -----
Abell 1689 0.183 12  9.50
Coma       0.023     8.25
MS 0451 N  0.550  4 10.00

#END#
""",
    "VizieR with semicolons": """#RESOURCE=yCat_1
#Table\tJ_1_table1:
#Name: J/1/table1
#Column\tname\t(a16)\tName\t[ucd=meta.id;meta.main]
#Column\tz\t(F6.3)\t? Redshift\t[ucd=src.redshift]
#Column\tT\t(F6.3)\tTemperature\t[ucd=phys.temperature]

name;z;T
 ; ;keV
----------;------;-----
Abell 1689; 0.183; 9.50
Coma      ; 0.023; 8.25
MS 0451 N ; 0.550;10.00

""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(layout):
    table = read(LAYOUTS[layout])
    assert table.texts("name").tolist() == NAMES
    assert table.numbers("z").tolist() == Z
    assert table.numbers("T").tolist() == T
    assert not table.sheet.damaged
    if "keV" in LAYOUTS[layout]:
        assert table.column("T").unit.strip("()") == "keV"


@pytest.mark.parametrize("separator", [",", " ", "\t", " & "])
def test_without_a_header_the_first_row_is_data(separator):
    rows = [["A1", "nan", "nan", "9.5"], ["A2", "0.2", "3", "8"], ["A3", "0.3", "4", "7"]]
    table = read("\n".join(separator.join(row) for row in rows))
    assert table.names == ["col1", "col2", "col3", "col4"]
    assert table.numbers("col4").tolist() == [9.5, 8, 7]


def test_a_first_row_without_values_is_still_a_row():
    table = read("name,z,T,L\nA1,,,\nA2,0.1,3,4\n")
    assert table.texts("name").tolist() == ["A1", "A2"]


def test_a_units_row_with_a_scale():
    table = read("name,z,T,L\n,,keV,1e44 erg/s\nA,0.1,3,1.5\n")
    assert (table.rows, table.column("L").unit) == (1, "1e44 erg/s")


def test_headings_under_the_name_that_spans_them():
    text = "name,z,T,,L,\n,,value,error,value,error\nA,0.1,3,0.2,1e44,1e43\n"
    assert measured(text).y.plus.tolist() == [1e43]


def test_a_row_of_small_whole_numbers_is_data():
    assert read("x,y,e\n1,2,3\n4,5,6\n").rows == 2


def test_errors_as_a_pdf_pastes_them():
    table = read(
        "XCS ID z T\nXMM J1401.9+0252 0.2 6.6+0.3 −0.2\nXMM J1426.0+3749 0.1 8.6+0.1 −0.4\n"
    )
    assert table.numbers("T_minus").tolist() == [0.2, 0.4]


@pytest.mark.parametrize(
    ("heading", "cells", "errors"),
    [
        ("", "±0.2", (0.2, 0.2)),
        (" & err", r"$\pm$ & 0.2", (0.2, 0.2)),
        ("", "$^{+0.3}_{-0.2}$", (0.2, 0.3)),
        ("range", "6.3--6.8", (0.2, 0.3)),
        ("", "(6.3, 6.8)", (0.2, 0.3)),
    ],
)
def test_errors_in_a_cell_of_their_own(heading, cells, errors):
    other = cells.replace("8", "9")
    table = read(f"name & T & {heading} & z\nA & 6.5 & {other} & 0.1\nB & 6.5 & {cells} & 0.2\n")
    assert table.names == ["name", "T", "T_minus", "T_plus", "z"]
    np.testing.assert_allclose([table.numbers("T_minus")[1], table.numbers("T_plus")[1]], errors)


@pytest.mark.parametrize("bands", [("0.5-2", "0.5-7"), ("0.5-10", "0.5-10")])
def test_an_interval_that_recurs_or_misses_the_value_stays_a_column(bands):
    assert read("T,band\n6.5,{}\n7.5,{}\n".format(*bands)).names == ["T", "band"]


@pytest.mark.parametrize(
    "macro", [r"\newcommand{\err}[2]{^{+#2}_{-#1}}", r"\def\err#1#2{_{-#1}^{+#2}}"]
)
def test_a_latex_files_own_commands(macro):
    table = read(macro + "\n" + r"name & T \\ A & $6.5\err{0.2}{0.3}$ \\" + "\n")
    assert [table.numbers(name)[0] for name in table.names[1:]] == [6.5, 0.2, 0.3]


def test_a_reference_in_a_cell_does_not_replace_the_errors_unasked():
    report = inspect(read("z,T,e_T,L,e_L\n0.1,5.2(3),0.1,3e44,1e43\n"))
    assert [choice.columns.x.error for choice in report.questions[0].choices] == [None, "e_T"]


def test_a_single_column():
    assert read("T\n5.5\n6\n").numbers("T").tolist() == [5.5, 6]
    assert read("T\n5,5\n6,25\n").numbers("T").tolist() == [5.5, 6.25]


def test_a_gap_in_an_aligned_table_shifts_nothing():
    table = read("name     z     T    L\nA1      0.1   3.0  1.5\nA 1689        4.0  2.5\n")
    np.testing.assert_array_equal(table.numbers("z"), [0.1, np.nan])


def test_aligned_words_of_names_stay_together():
    table = read("Name       z    T    L\nRXC J0003  0.1  3.0  1.5\nRXC J0006       4.0  2.5\n")
    assert table.texts("Name").tolist() == ["RXC J0003", "RXC J0006"]
    assert table.numbers("T").tolist() == [3, 4]


def test_a_row_that_lacks_a_cell_is_left_out_and_listed():
    text = "name,z,T,dT,L,dL\nA,0.1,3,0.2,1e44,1e43\nB,0.2,0.3,2e44,1e43\nC,0.3,5,0.4,3e44,1e43\n"
    assert reasons(measured(text)) == {2: "line 3 has only 5 of 6 cells"}


def test_lines_that_are_no_rows_are_pointed_out():
    report = inspect(read("name,z,T\nA,0.1,3\n#B,0.2,4\nLow mass\nC,0.3,5\n# the end\n"))
    assert report.rows == 2
    assert any("lines 3, 4." in problem for problem in report.problems)


def test_columns_of_one_name_must_be_told_apart():
    table = read("T,err,L,err\n1.5,0.1,3,0.2\n")
    assert table.numbers("err #4").tolist() == [0.2]
    with pytest.raises(InputError, match="several columns") as refusal:
        table.numbers("err")
    assert refusal.value.choices[:2] == ["err #2", "err #4"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,z,T\nA,0,1,3,5\nB,0,2,4,5\n", "decimal commas"),
        ("name,z,T\nA,0.1,3\nB, north,0.2,4\nC,0.3,5\n", "Line 3 has 4 cells"),
        ("name,z,L (erg/s, bol),T\nA,0.1,3,4\nB,0.2,4,5\n", "line 1 has 5 names"),
        ('name,z,T,L\nA,0.1,3,1\n"B,0.2,4,1\nC,0.3,5,1\n', "quote .* line 3"),
        ("name z T L\nA1 0.1 3.5 4\nB22 0.2 4\nC333 0.3 5.25 6\n", "Line 3 has 3 cells"),
        ("name,z,T,L\nA,0.1,3,1\nB,0.2,4,2\nC,0.", "cut short"),
        ("name,z,T,L\nA,0.1,5,1\nB,0.1,5,1\nname,z,L,T\nC,0.1,2,3\n", "second header"),
        ("name z T L\nA 0.1 5 1\nB 0.1 5 1\nname z L T\nC 0.1 2 3\n", "second header"),
        ("name,z,T\n", "No rows"),
        ("Dear colleague,\nthe table follows.\n", "No rows"),
        ("\\begin{tabular}{lc}\nA & 1 \\\\\n", "cut short"),
        (" \n\n", "empty"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
