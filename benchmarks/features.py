"""Seconds for each feature through each interface, on a small and a large flux-limited survey.

One run each, with programs compiled already. A job is submitted through REST with its page open, so
one run gives both the time to the answer and the time to the drawn view.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from playwright.sync_api import Browser

import scalerel
from benchmarks import surveys
from benchmarks.browser import time_upload_and_fit
from benchmarks.running import WITH_CUT, print_table
from scalerel.figures import FIT_FIGURES
from tests.browser.driving import chromium, drawn, new_page
from tests.support.server import Server, answer

SIZES = (240, 2400)
Cells = list[float | None]
"""Browser, REST, command line and Python."""

_LOG_L, _Z = np.linspace(41, 47, 25), np.linspace(0, 0.7, 8)
_TABLE = {"y": (10**_LOG_L).tolist(), "z": _Z.tolist(), "values": "true"}
_TABLE["completeness"] = (1 / (1 + np.exp(4 * (42.6 + 3 * _Z - _LOG_L[:, None])))).tolist()
_FLUX = {"value": 3e-14, "width": 0.15, "band": {"column": "flux", "unit": "erg/s/cm2"}}
_SIGMOID = {"intercept": 5.6, "log_y": 4, "z": -12, "values": "true"}
_LIMITS = {"y": surveys.COLUMNS["y"] | {"upper_limit": "limit"}, "correlation": "rho"}
JOBS: dict[str, dict[str, Any]] = {
    "Model 0": {},
    "Model 7": {"model": "7"},
    "Model 0 by NUTS": {"sampling": {"method": "nuts"}},
    "Flux limit in another band": {"selection": {"x_min": 1, "flux_limit": _FLUX}},
    "Thresholds": {"selection": {"x_min": 1, "threshold": {"column": "faintest", "width": 0.15}}},
    "Cut on error size": {"selection": {"x_min": 1, "error_cut": {"fraction": 0.25}}},
    "Sigmoid": {"selection": {"x_min": 1, "sigmoid": _SIGMOID}},
    "Completeness table": {"selection": {"x_min": 1, "table": _TABLE}},
    "Two Gaussians, evolving width": {"options": {"gaussians": 2, "evolving_width": True}},
    "Break that evolves, two scatters": {
        "model": "3",
        "options": {"evolving_break": True, "break_scatter": True},
    },
    "Smooth break": {"model": "3", "options": {"smooth_break": True}},
    "Upper limits, correlated errors": {"columns": surveys.COLUMNS | _LIMITS},
    "Student-t scatter": {"options": {"scatter": "student_t"}},
    "Custom relation, evolving slope, scatter in x": {
        "relation": "custom",
        "options": {"evolving_slope": True, "x_scatter": True},
    },
    "Sub-samples by a column": {"models": ["0", "1"], "split": {"column": "z", "at": [0.3]}},
    "Ten models": {"models": "all"},
    "The paper's analysis": {"paper": True},
}
_USUAL = {"columns": surveys.COLUMNS, "conversion": "symmetric", **WITH_CUT}
_NEW = {"value": 4.0, "minus": 0.3, "plus": 0.3, "z": 0.2}
_MOCKS = 10


def seconds(action: Callable[..., Any], *arguments: Any, **fields: Any) -> float:
    start = time.perf_counter()
    action(*arguments, **fields)
    return time.perf_counter() - start


def command(*arguments: Any, spec: dict[str, Any] | None = None) -> float:
    words = [sys.executable, "-m", "scalerel.app.cli", *map(str, arguments)]
    words += ["--spec", "-"] * bool(spec)
    return seconds(
        subprocess.run, words, input=json.dumps(spec).encode(), check=True, capture_output=True
    )


def _survey(n: int) -> pd.DataFrame:
    table = surveys.survey("soft band", 1000 + n, n).table
    limits = (np.arange(n) % 10 == 0).astype(int)
    return table.assign(rho=0.3, limit=limits, faintest=1e44 * table["z"] ** 2)


class Bench:
    """One catalogue, in every interface."""

    def __init__(self, browser: Browser, server: Server, folder: Path, n: int) -> None:
        self.browser, self.server, self.file = browser, server, folder / f"survey{n}.csv"
        self.saved = folder / f"result{n}"
        _survey(n).to_csv(self.file, index=False)
        self.catalogue, self.stored = scalerel.read(self.file), server.upload(self.file)["id"]

    def on_workers(self, collection: str, **request: Any) -> Cells:
        page = new_page(self.browser, self.server)
        page.goto("/")
        start = time.perf_counter()
        identifier = self.server.submit(collection, **request)
        page.goto(f"/#/{collection}/{identifier}")
        self.server.finish(collection, identifier)
        answered = time.perf_counter() - start
        drawn(page)
        shown = time.perf_counter() - start
        page.context.close()
        return [shown, answered]

    def job(self, name: str) -> Cells:
        request = _USUAL | JOBS[name]
        several = bool({"models", "paper"} & set(request))
        collection, run = ("comparisons", scalerel.compare) if several else ("fits", scalerel.fit)
        return [
            *self.on_workers(collection, catalogue_id=self.stored, **request),
            command("fit", self.file, spec=request),
            seconds(run, self.catalogue, request),
        ]

    def from_a_fit(self) -> Iterator[tuple[str, Cells]]:
        server, result = self.server, scalerel.fit(self.catalogue, _USUAL)
        fit = server.submit("fits", catalogue_id=self.stored, **_USUAL)
        links = server.finish("fits", fit)["links"]
        page = new_page(self.browser, server)
        page.goto("/")

        def opened() -> None:
            page.goto(f"/#/fits/{fit}")
            drawn(page)

        yield (
            "The relation's figure",
            [
                seconds(opened),
                seconds(server.get, f"fits/{fit}/figures/relation"),
                None,
                seconds(result.figure),
            ],
        )
        page.context.close()
        yield (
            "Every figure",
            [
                None,
                sum(seconds(server.get, f"fits/{fit}/figures/{name}") for name in FIT_FIGURES),
                None,
                sum(seconds(result.figure, name) for name in FIT_FIGURES),
            ],
        )
        saving = seconds(result.save, self.saved)
        yield (
            "Every export",
            [
                None,
                sum(seconds(server.client.get, link) for link in links.values()),
                command("export", self.saved, "--out", self.saved / "again"),
                saving,
            ],
        )
        objects, table = [_NEW] * 100, self.file.with_name("new.csv")
        pd.DataFrame([{"T": 4.0, "e_T": 0.3, "z": 0.2}] * 100).to_csv(table, index=False)
        path = f"/api/fits/{fit}/predictions"
        yield (
            "Predictions for 100 objects",
            [
                None,
                seconds(lambda: answer(server.client.post(path, json={"objects": objects}))),
                command("predict", self.saved, "--x-table", table),
                seconds(scalerel.predict, result, objects=objects),
            ],
        )
        yield (
            f"{_MOCKS} mocks against model 3",
            [
                *self.on_workers("campaigns", fit_id=fit, mocks=_MOCKS, against="3"),
                command("chance", self.saved, self.file, "--mocks", _MOCKS, "--against", 3),
                seconds(scalerel.run_campaign, self.catalogue, result, mocks=_MOCKS, against="3"),
            ],
        )


def _reading(browser: Browser, server: Server, folder: Path, n: int) -> Cells:
    file = folder / f"example{n}.csv"
    command("simulate", file, "--n", n, "--seed", n)
    return [
        time_upload_and_fit(browser, server, file)[0],
        seconds(server.upload, file),
        command("inspect", file),
        seconds(lambda: scalerel.inspect(scalerel.read(file))),
    ]


def _rows(browser: Browser, server: Server, folder: Path) -> Iterator[list[str]]:
    def row(name: str, *sizes: Cells) -> list[str]:
        cells = zip(*sizes, strict=True)
        return [
            name,
            *(
                " / ".join(f"{s:.2g}" if s < 10 else f"{s:.0f}" for s in cell if s)
                for cell in cells
            ),
        ]

    importing = seconds(subprocess.run, [sys.executable, "-c", "import scalerel"], check=True)
    yield row("`--help`, `import scalerel`", [None, None, command("--help"), importing])
    warm_up, *benches = (Bench(browser, server, folder, n) for n in (100, *SIZES))
    yield row("Upload and inspect", *(_reading(browser, server, folder, n) for n in SIZES))
    for name, fields in JOBS.items():
        if not {"models", "paper"} & set(fields):
            scalerel.fit(warm_up.catalogue, _USUAL | fields)
        yield row(name, *(bench.job(name) for bench in benches))
    for (name, small), (_, large) in zip(*(bench.from_a_fit() for bench in benches), strict=True):
        yield row(name, small, large)


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "home", workers=2) as server,
        chromium() as browser,
    ):
        server.wait_for_workers(2)
        header = [f"Seconds, {SIZES[0]} / {SIZES[1]:,} objects", "Browser", "REST"]
        print_table([*header, "Command line", "Python"], _rows(browser, server, Path(folder)))
