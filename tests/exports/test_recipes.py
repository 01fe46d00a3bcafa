"""The commands that repeat a fit, run by a real shell with programs that only echo."""

import json
import subprocess
from types import SimpleNamespace
from unittest.mock import Mock, patch

from hypothesis import example, given
from hypothesis import strategies as st

from scalerel.exports import recipes
from scalerel.request import ComparisonRequest, FitRequest
from tests.exports.fitted import GILES_COLUMNS

_ECHO = 'echoing() { printf "%s\\0" "$@"; cat; }\n'
_PIECES = st.sampled_from([*"'\"`$\\ \n;*-é", "$(echo x)", "\nEND\n", "$HOME"])
texts = st.lists(_PIECES, min_size=1, max_size=8).map("".join)


def shell(script, program):
    """The arguments and the JSON input that the script gives the program."""
    prelude = f'{_ECHO}{program}() {{ echoing "$@"; }}\nSCALEREL_TOKEN=secret\n'
    output = subprocess.run(["sh", "-c", prelude + script], capture_output=True, check=True).stdout
    *arguments, given = output.decode().split("\0")
    return arguments, json.loads(given)


@given(texts, texts)
@example("-x.csv", "END")
def test_users_text_reaches_each_program_unchanged(filename, column):
    request = FitRequest.parse(model="3", columns=GILES_COLUMNS | {"name": column})
    found = recipes(
        request, filename=filename, base_url="http://localhost:1/", catalogue_id="7", table=column
    )

    (command, path, table, *rest), spec = shell(found["command"], "scalerel")
    assert (command, path.removeprefix("./"), table) == ("fit", filename, f"--table={column}")
    assert not path.startswith("-")
    assert rest == ["--out", "results", "--spec", "-"]
    assert FitRequest.parse(spec) == request

    arguments, body = shell(found["curl"], "curl")
    assert {"http://localhost:1/api/fits", "Authorization: Bearer secret"} <= set(arguments)
    assert body == spec | {"catalogue_id": "7"}

    library = SimpleNamespace(read=Mock(), fit=Mock())
    with patch.dict("sys.modules", scalerel=library):
        exec(found["python"], {})
    library.read.assert_called_once_with(filename, table=column)
    library.fit.assert_called_once_with(library.read.return_value, spec)


def test_a_comparison_of_the_default_models_still_names_them():
    found = recipes(ComparisonRequest(), filename="a.csv", base_url="", catalogue_id="7")
    assert len(shell(found["command"], "scalerel")[1]["models"]) == 10
    assert "/api/comparisons" in shell(found["curl"], "curl")[0]
    assert "scalerel.compare(catalogue, request)" in found["python"]
