import shutil
import subprocess

import pytest

from tests.browser.driving import find_chromium
from tests.exports.fitted import broken, censored, comparison, odd, straight  # noqa: F401


@pytest.fixture
def chrome():
    if not find_chromium():
        pytest.skip("Chromium is not installed")


@pytest.fixture
def compiled(tmp_path):
    """Compiles a LaTeX document, and returns the PDF's text and the log."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("pdflatex and pdftotext are not installed")

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        return done.stdout

    def compile_document(source):
        (tmp_path / "tables.tex").write_text(source, encoding="ascii")
        log = run("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex")
        return run("pdftotext", "-layout", "tables.pdf", "-"), log

    return compile_document
