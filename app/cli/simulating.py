"""The command that writes a simulated catalogue."""

import warnings
from argparse import Namespace
from pathlib import Path

from astropy.units import UnitsWarning

import scalerel
from scalerel.app.cli.output import say
from scalerel.errors import InputError

_CSV = {"format": "ascii.csv"}
_FORMATS = {
    ".tsv": {"format": "ascii.tab"},
    ".ecsv": {"format": "ascii.ecsv"},
    **{suffix: {"format": "fits"} for suffix in (".fits", ".fit")},
    **{suffix: {"format": "votable"} for suffix in (".vot", ".xml")},
}


def _holds_other_data(path: Path) -> bool:
    if not path.is_file() or not path.stat().st_size:
        return False
    try:
        return not scalerel.read(path).simulated
    except InputError:
        return True


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"--set {name} takes a number, not {text!r}.") from None


def simulate(options: Namespace) -> None:
    if not options.force and _holds_other_data(options.file):
        raise InputError(
            f"{options.file} exists and is no simulated catalogue. Name a new file, or add --force."
        )
    parameters = {name: _number(name, text) for name, text in options.set}
    table = scalerel.simulate(
        options.n, seed=options.seed, model=options.model, parameters=parameters
    )
    truth = ", ".join(f"{name} = {value:g}" for name, value in table.meta["parameters"].items())
    style = _FORMATS.get(options.file.suffix.lower(), _CSV)
    if style["format"] == "fits":
        # A FITS header takes no nested values.
        table.meta = {"comments": [f"Simulated with seed {options.seed}: {truth}"]}
    # VOTable's standard frowns on erg, which every reader of it knows.
    with warnings.catch_warnings(action="ignore", category=UnitsWarning):
        table.write(options.file, overwrite=True, **style)
    say(f"Wrote {len(table):,} simulated objects to {options.file}, selected by T > 1 keV.")
    say(f"Truth: {truth}")
