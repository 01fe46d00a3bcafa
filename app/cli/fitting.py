"""The commands that fit, compare and export."""

from argparse import Namespace
from collections.abc import Sequence

import scalerel
from scalerel.app.cli import UNCONVERGED, inputs, pool
from scalerel.app.cli.output import Progress, say, warnings_as_remarks
from scalerel.app.cli.spec import build_request
from scalerel.catalogue import Catalogue
from scalerel.comparison.records import Comparison
from scalerel.request import ComparisonRequest, FitRequest
from scalerel.result import Result

FITS_WORTH_A_PROCESS = 3


def _fit_one(catalogue: Catalogue, request: FitRequest) -> Result:
    return scalerel.fit(catalogue, request)


def _fit_all(catalogue: Catalogue, request: ComparisonRequest, options: Namespace) -> Comparison:
    tasks = [(each,) for each in scalerel.plan(catalogue, request)]
    processes = pool.process_count(
        options.jobs, len(tasks), catalogue.rows, worth_a_process=FITS_WORTH_A_PROCESS
    )
    with Progress(options.quiet) as progress:
        if processes == 1:
            return scalerel.compare(catalogue, request, progress=progress)
        progress(0, f"{len(tasks)} fits on {processes} cores")
        results = {}
        for index, result in pool.share(_fit_one, catalogue, tasks, processes):
            results[index] = result
            progress(len(results) / len(tasks), f"{len(results)} of {len(tasks)} fits")
    return scalerel.compare([results[index] for index in sorted(results)])


def _save(subject: Result | Comparison, options: Namespace, overlays: Sequence[str] = ()) -> None:
    from scalerel.exports import save

    with warnings_as_remarks():
        files = save(subject, options.out, options.images, overlays)
    say(f"Wrote {len(files)} files in {options.out}")


def _deliver(subject: Result | Comparison, options: Namespace) -> int:
    comparison = subject if isinstance(subject, Comparison) else scalerel.compare([subject])
    if options.json:
        print(comparison.model_dump_json(ensure_ascii=True), flush=True)
        if comparison.fits[0].excluded:
            from scalerel.exports.fit_tables import excluded_summary

            say(excluded_summary(comparison.fits[0]))
    else:
        from scalerel.exports import text_summary

        print(text_summary(subject), flush=True)
    if options.out:
        _save(subject, options)
    if failed := sum(not fit.converged for fit in comparison.fits):
        count = f"{failed} of the fits" if len(comparison.fits) > 1 else "The fit"
        say(f"scalerel: {count} did not converge. See the notes.")
        return UNCONVERGED
    return 0


def fit(options: Namespace) -> int:
    catalogue = inputs.read_catalogue(options)
    request = build_request(catalogue, options)
    inputs.check_writable(options.out)
    if isinstance(request, ComparisonRequest):
        return _deliver(_fit_all(catalogue, request, options), options)
    # Refusals come before JAX has taken its seconds to load.
    scalerel.check(catalogue, request)
    with Progress(options.quiet) as progress:
        progress(0, "loading")
        result = scalerel.fit(catalogue, request, progress=progress)
    return _deliver(result, options)


def compare(options: Namespace) -> int:
    results = [result for path in options.results for result in inputs.read_results(path)]
    return _deliver(scalerel.compare(results), options)


def export(options: Namespace) -> None:
    results = inputs.read_results(options.result)
    subject = results[0] if len(results) == 1 else scalerel.compare(results)
    _save(
        subject, options, [name for name in ("self_similar", "published") if getattr(options, name)]
    )
