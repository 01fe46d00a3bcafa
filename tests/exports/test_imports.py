import subprocess
import sys

_DRAW_AND_SAVE = """
import sys
from pathlib import Path

import scalerel

assert "numpy" not in sys.modules
from scalerel import exports, figures

folder = Path(sys.argv[1])
result = scalerel.Result.unpack((folder / "fit.npz").read_bytes())
for name in figures.FIT_FIGURES:
    result.figure(name)
scalerel.compare([result]).figure()
exports.save(result, folder, [])
print(sorted({"jax", "numpyro", "matplotlib"} & set(sys.modules)))
"""


def test_figures_and_exports_load_no_jax(odd, tmp_path):
    (tmp_path / "fit.npz").write_bytes(odd.pack())
    command = [sys.executable, "-c", _DRAW_AND_SAVE, tmp_path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
