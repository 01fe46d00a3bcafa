"""The commands and their flags. Only the standard library loads, so that --help is instant."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

IMAGE_FORMATS = ("pdf", "svg", "png")
_RESULT = "a result.npz, or the folder that holds it"


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _port(text: str) -> int:
    if _count(text) > 65535:
        raise ArgumentTypeError("a port is at most 65535")
    return int(text)


def _list(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _numbers(text: str) -> list[float]:
    try:
        return [float(part) for part in _list(text)]
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a list of numbers, such as 2,3") from None


def _images(text: str) -> list[str]:
    formats = [] if text == "none" else _list(text)
    if not set(formats) <= set(IMAGE_FORMATS):
        raise ArgumentTypeError("choose among pdf, svg and png, or say none")
    return formats


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value


def _add_catalogue(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="the catalogue")
    parser.add_argument("--table", help="which table of the file: its name, or its number from 1")
    parser.add_argument("--readme", type=Path, metavar="FILE", help="the ReadMe of a CDS table")


def _add_json(parser: Any) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")


def _add_saving(parser: Any, *, required: bool = False) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", required=required, help="write every export there")
    add(
        "--images",
        type=_images,
        default=["pdf"],
        metavar="LIST",
        help="formats of the figures: any of pdf,svg,png, or none (default: pdf)",
    )


def _add_running(parser: Any) -> None:
    add = parser.add_argument
    add("--jobs", type=_count, metavar="N", help="processes (default: one a core for long runs)")
    add("--quiet", action="store_true", help="show no progress")


def _add_request(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the request (flags override --spec)").add_argument
    add("--spec", metavar="SPEC.json", help="a request, as REST takes it; - reads standard input")
    add(
        "--models", "--model", type=_list, metavar="LIST", help="such as 0,3,7, or all (default: 0)"
    )
    add("--paper", action="store_true", help="the ten models, and sub-samples at 2 and 3 keV")
    add("--split-at", type=_numbers, metavar="LIST", help="also fit below and above these values")
    add("--split-by", metavar="COLUMN", help="split by this column instead of the temperature")
    add("--filter", action="append", default=[], metavar="RULE", help='keep rows, as in "z>0.1"')
    add("--conversion", choices=("moments", "symmetric"), help="of asymmetric errors")
    add("--seed", type=_count, metavar="S")
    add("--accept", action="store_true", help="accept the likeliest reading of the columns")
    add(
        "--choose",
        type=_count,
        action="append",
        default=[],
        metavar="N",
        help="answer a question with choice N, and accept the likeliest for the rest",
    )
    add(
        "--set",
        type=_pair,
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="any field of the request, as in options.scatter=student_t",
    )

    add = parser.add_argument_group("how the sample was selected").add_argument
    add("--t-min", "--x-min", dest="x_min", type=float, metavar="KEV", help="keep T ≥ this")
    add("--t-max", "--x-max", dest="x_max", type=float, metavar="KEV", help="keep T < this")
    add("--error-cut", type=float, metavar="FRACTION", help="the largest fractional error on T")
    add("--flux-limit", type=float, metavar="FLUX", help="in erg/s/cm²; needs its band")
    add("--flux-width", type=float, metavar="DEX", help="the limit's width (default: sharp)")
    add("--flux-band", choices=("same",), help="the limit is in L's own band")
    add("--band-column", nargs=2, metavar=("COLUMN", "UNIT"), help="the column in the limit's band")
    add("--band-table", type=Path, metavar="FILE", help="rows of T, z and the bands' ratio")
    add("--completeness", type=Path, metavar="FILE", help="rows of L, z, [T] and the completeness")
    add("--completeness-of", choices=("true", "measured"), help="the values that those rows give")


def _add_serving(command: Any) -> None:
    add = command("serve", "serving:serve", "start the dashboard, REST and workers").add_argument
    add("--host", default="127.0.0.1", metavar="H", help="(default: %(default)s)")
    add("--port", type=_port, default=8765, metavar="N", help="0 is any free one (default: 8765)")
    add("--no-browser", action="store_true", help="only print the link")
    add("--workers", type=_count, metavar="N", help="(default: one a core)")
    command("worker", "serving:worker", "start one more worker, on any machine")


def _add_catalogue_commands(command: Any) -> None:
    parser = command("inspect", "inspecting:inspect", "show a catalogue's columns and problems")
    _add_catalogue(parser)
    _add_json(parser)

    parser = command("fit", "fitting:fit", "fit one model or several, without a server")
    _add_catalogue(parser)
    _add_request(parser)
    output = parser.add_argument_group("output")
    for add_flags in (_add_json, _add_saving, _add_running):
        add_flags(output)

    add = command("simulate", "simulating:simulate", "write a simulated catalogue").add_argument
    add("file", type=Path, metavar="FILE", help="CSV, unless it ends in .tsv, .ecsv, .fits or .vot")
    add("--n", type=_count, default=353, help="how many objects (default: %(default)s)")
    add("--seed", type=_count, default=0, metavar="S")
    add("--model", default="0", help="(default: %(default)s)")
    add("--set", type=_pair, action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    add("--force", action="store_true", help="replace a file that is no simulated catalogue")


def _add_result_commands(command: Any) -> None:
    parser = command("compare", "fitting:compare", "compare saved results")
    parser.add_argument("results", type=Path, nargs="+", metavar="RESULT", help=_RESULT)
    _add_json(parser)
    _add_saving(parser)

    parser = command("export", "fitting:export", "write the exports of a saved result")
    add = parser.add_argument
    add("result", type=Path, metavar="RESULT", help=_RESULT)
    _add_saving(parser, required=True)
    add("--self-similar", action="store_true", help="draw the self-similar slope over the relation")
    add("--published", action="store_true", help="draw the paper's bolometric relations over it")

    parser = command("predict", "predicting:predict", "predict one quantity from the other")
    add = parser.add_argument
    add("result", type=Path, metavar="RESULT", help=_RESULT)
    known = parser.add_mutually_exclusive_group(required=True).add_argument
    known("--x", type=float, metavar="VALUE", help="predict y from this x (T in keV)")
    known("--y", type=float, metavar="VALUE", help="predict x from this y (L in erg/s)")
    known("--x-table", type=Path, metavar="FILE", help="rows of x, with errors and z")
    known("--y-table", type=Path, metavar="FILE", help="rows of y, with errors and z")
    add("--error", type=_numbers, metavar="E", help="the value's error, or MINUS,PLUS")
    add("--z", type=float, help="the object's redshift")
    _add_json(parser)

    parser = command("chance", "campaigning:chance", "fit mock catalogues: could this be chance?")
    add = parser.add_argument
    add("result", type=Path, metavar="RESULT", help=_RESULT)
    _add_catalogue(parser)
    add("--against", metavar="MODEL", help="the richer model; without it, only bias and coverage")
    add("--mocks", type=_count, default=100, metavar="N", help="(default: %(default)s)")
    add("--seed", type=_count, default=0, metavar="S")
    for add_flags in (_add_json, _add_saving, _add_running):
        add_flags(parser)


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="scalerel",
        description="Hierarchical Bayesian fits of galaxy-cluster scaling relations.",
        epilog="Exit status: 0 if done, 2 for bad input, 3 if a fit did not converge.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: str, purpose: str) -> ArgumentParser:
        # Without abbreviations, a flag that is added later cannot change what a script means.
        own = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        own.set_defaults(run=run)
        return own

    _add_serving(command)
    _add_catalogue_commands(command)
    _add_result_commands(command)
    return parser
