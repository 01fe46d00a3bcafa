"""Set up .venv from the lock file, then run scalerel or its tests.

python3 run.py                 start the service
python3 run.py test [ARGS]     run the tests
python3 run.py benchmark       run the benchmarks
python3 run.py setup           only set up
python3 run.py ARGS            any other scalerel command
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
LOCK = ROOT / "requirements.lock"


def set_up() -> None:
    wanted = hashlib.sha256(LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing scalerel into .venv ...", file=sys.stderr)
    if not (ENVIRONMENT / "pyvenv.cfg").exists():
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    pin = next(line for line in LOCK.read_text().splitlines() if line.startswith("uv=="))
    install = ["pip", "install", "--quiet"]
    subprocess.run([PYTHON, "-m", *install, pin], check=True, stdout=sys.stderr)
    packages = ["--python", PYTHON, "--compile-bytecode", "-r", str(LOCK), "-e", str(ROOT)]
    subprocess.run([PYTHON, "-m", "uv", *install, *packages], check=True, stdout=sys.stderr)
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("scalerel needs Python 3.11 or later.")
    set_up()
    action, *rest = arguments or ["serve"]
    if action == "setup":
        return
    if action in ("test", "benchmark"):
        os.chdir(ROOT)
        module = ["pytest", "-n", "2", "--dist", "loadfile"] if action == "test" else ["benchmarks"]
        command = [PYTHON, "-m", *module, *rest]
    else:
        command = [
            str(PROGRAMS / "scalerel"),
            *(["serve"] * action.startswith("--")),
            action,
            *rest,
        ]
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
