"""Running the shell examples of the docs."""

import os
import re
import subprocess
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def run_example(page, word, folder, replacements=None, **variables):
    """Run, in `folder`, the page's only example that has this word."""
    examples = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    (script,) = [example for example in examples if word in example]
    for old, new in (replacements or {}).items():
        script = script.replace(old, new)
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    subprocess.run(["bash", "-ec", script], cwd=folder, env=environment, check=True)
