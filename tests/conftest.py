import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real catalogues and reference results, which lies beside the project."""
    if not SHARED.is_dir():
        pytest.skip("../shared is missing")
    return SHARED


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("SCALEREL_FAIL_ON_SKIP") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("A skipped test fails this run.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
