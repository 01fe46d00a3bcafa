"""docs/tutorial.md, followed as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driving import downloaded

DOCS = Path(__file__).resolve().parents[2] / "docs"
TUTORIAL = (DOCS / "tutorial.md").read_text()


def test_the_steps_in_the_browser_lead_to_a_report(page, server):
    """Whatever is in bold is clicked, in turn."""
    page.goto("/")
    for name in re.findall(r"\*\*(.+?)\*\*", TUTORIAL):
        whole_name = re.compile(rf"^(\d ?)?{re.escape(name)}$")
        kinds = [page.get_by_role(role, name=whole_name) for role in ("button", "link", "checkbox")]
        kinds[0].or_(kinds[1]).or_(kinds[2]).click()
    comparison = server.finish("comparisons", page.url.split("/")[-2])
    assert sorted(row["model"] for row in comparison["table"]) == ["0", "1", "3"]
    simplest = next(row["waic"] for row in comparison["table"] if row["model"] == "0")
    assert simplest["difference"] <= 2 * simplest["difference_se"]
    expect(page.get_by_role("progressbar")).to_have_count(0)
    _, report = downloaded(page, page.get_by_role("button", name="as HTML"))
    assert b"imulated" in report


def test_the_commands_run(tmp_path):
    programs = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = ""
    for language, code in re.findall(r"```(\w*)\n(.*?)```", TUTORIAL, re.DOTALL):
        command = [*programs[language], code]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed += done.stdout
    assert re.search(r"β = \d\.\d\d ± 0\.\d\d", printed)
    assert list((tmp_path / "results").glob("*.tex"))
    assert (tmp_path / "relation.html").exists()


def test_the_links_lead_to_pages():
    targets = re.findall(r"\]\(([^)#]+)", TUTORIAL)
    assert targets
    assert [target for target in targets if not (DOCS / target).is_file()] == []
