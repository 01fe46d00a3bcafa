"""The command that predicts from a saved result."""

import json
from argparse import Namespace
from typing import Any

import scalerel
from scalerel.app.cli import UNCONVERGED
from scalerel.app.cli.inputs import read_result
from scalerel.catalogue import read_new_objects
from scalerel.errors import InputError
from scalerel.exports.followups import prediction_summary
from scalerel.exports.subject import statement
from scalerel.request import FitRequest, PredictionRequest


def _request(options: Namespace, fit: FitRequest) -> PredictionRequest:
    given: Any = "y" if options.y is not None or options.y_table else "x"
    if table := options.x_table or options.y_table:
        if options.error or options.z is not None:
            raise InputError("A table gives its own errors and redshifts. Remove --error and --z.")
        return PredictionRequest(given=given, objects=read_new_objects(table, given, fit))
    errors = options.error or [0.0]
    if len(errors) > 2:
        raise InputError("--error takes one number, or two: MINUS,PLUS.")
    known = {"value": getattr(options, given), "minus": errors[0], "plus": errors[-1]}
    return PredictionRequest.parse(given=given, objects=[known | {"z": options.z}])


def predict(options: Namespace) -> int:
    result = read_result(options.result)
    request = _request(options, result.request)
    prediction = scalerel.predict(result, request)
    if options.json:
        print(json.dumps(prediction.model_dump(mode="json") | {"statement": statement(result)}))
    else:
        print(prediction_summary(result, request, prediction))
    return 0 if result.converged else UNCONVERGED
