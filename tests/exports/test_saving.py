"""Folders of exports, and figures as image files."""

import re
import shutil
import struct
from xml.etree import ElementTree

import pytest

from scalerel import InputError, exports
from scalerel.exports import images
from tests.exports.fitted import ODD_LABEL

COLUMN_INCHES = 84 / 25.4


@pytest.fixture(params=["absent", "broken"])
def no_chrome(request, monkeypatch, tmp_path):
    program = tmp_path / "chrome" if request.param == "absent" else shutil.which("false")
    monkeypatch.setenv("BROWSER_PATH", str(program))


def test_images_have_a_columns_width(odd, chrome):
    figure = odd.figure(journal=True)
    pdf, svg, png = images.render([(figure, kind) for kind in ("pdf", "svg", "png")])
    points = float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", pdf)[1])
    assert points / 72 == pytest.approx(COLUMN_INCHES, rel=0.01)
    assert struct.unpack(">I", png[16:20])[0] / 600 == pytest.approx(COLUMN_INCHES, rel=0.01)
    drawing = ElementTree.fromstring(svg)
    assert float(drawing.get("width")) / 96 == pytest.approx(COLUMN_INCHES, rel=0.01)
    text = "".join(drawing.itertext())
    assert "SIMULATED DATA" in text
    assert ODD_LABEL in text


def test_one_figure_is_saved_with_its_overlays(straight, chrome, tmp_path):
    exports.save_figure(straight.figure(published=True, journal=True), tmp_path / "lt.svg")
    assert "Ebrahimpour et al. 2018" in (tmp_path / "lt.svg").read_text("utf-8")
    with pytest.raises(InputError, match="journal=True"):
        exports.save_figure(straight.figure(), tmp_path / "lt.pdf")
    with pytest.raises(InputError, match="must end in"):
        exports.save_figure(straight.figure(journal=True), tmp_path / "lt.eps")


def test_without_chrome_the_rest_is_saved_and_the_cure_is_given(odd, no_chrome, tmp_path):
    with pytest.warns(UserWarning, match="No figure was saved.*kaleido_get_chrome"):
        odd.save(tmp_path)
    wanted = {e.filename for name, e in exports.fit_exports(odd).items() if "_pdf" not in name}
    assert {path.name for path in tmp_path.iterdir()} == wanted
    with pytest.raises(InputError, match="kaleido_get_chrome"):
        exports.fit_exports(odd)["relation_pdf"].build()


def test_a_users_own_file_is_not_overwritten(odd, tmp_path):
    (tmp_path / "objects.csv").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        exports.save(odd, tmp_path, [])
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_figures_of_an_earlier_result_do_not_stay_behind(odd, censored, tmp_path):
    exports.save(odd, tmp_path, [])
    stale = tmp_path / "figures" / "relation.png"
    stale.parent.mkdir()
    stale.touch()
    exports.save(censored, tmp_path, [])
    assert not stale.exists()
    assert "MBH" in (tmp_path / "tables.tex").read_text()
