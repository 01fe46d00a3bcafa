"""Which parameters a request fits, with what priors, and which options go together."""

from dataclasses import dataclass

import numpy as np

from scalerel.errors import InputError
from scalerel.model.priors import default_priors, within_domain
from scalerel.model.relation import Array, Theta
from scalerel.request import Analysis, FitRequest, Options, Prior
from scalerel.result import AxisInfo
from scalerel.sample.axes import axis_info
from scalerel.sample.objects import Objects
from scalerel.selection.function import Selector
from scalerel.vocabulary import PARAMETERS, PRESETS

BREAK_OPTIONS = ("break_scatter", "smooth_break", "evolving_break")
POPULATION_OPTIONS = ("gaussians", "evolving_width", "x_scatter")
EVOLUTION = ("gamma", "gamma_sigma", "gamma_break", "gamma_beta", "gamma_sigma_mu")
_OPTION_PARAMETERS = {
    "break_scatter": "sigma_break_ratio",
    "smooth_break": "break_width",
    "evolving_break": "gamma_break",
    "evolving_slope": "gamma_beta",
    "evolving_width": "gamma_sigma_mu",
    "x_scatter": "sigma_x",
}
# Every model has these, at zero unless it frees them, so that models share compiled programs.
_ALWAYS = {"gamma": 0.0, "gamma_sigma": 0.0}


@dataclass(frozen=True)
class Specification:
    priors: dict[str, Prior]
    """Of the free parameters."""
    fixed: dict[str, float]
    x_axis: AxisInfo
    anchor: float
    """The x at which alpha's prior applies to the line's height: 0 but for custom relations."""
    degrees_of_freedom: float | None
    """Of Student-t scatter."""

    def has(self, name: str) -> bool:
        return name in self.priors or name in self.fixed

    def theta(self, free: Theta) -> Theta:
        return complete(free, self.fixed, self.x_axis.pivot, self.x_axis.log)


def with_tails(theta: Theta, options: Options) -> Theta:
    """`theta` for the simulator, which also has to know of Student-t scatter."""
    if options.scatter == "normal":
        return theta
    return theta | {"degrees_of_freedom": np.full_like(theta["alpha"], options.degrees_of_freedom)}


def complete(free: Theta, fixed: Theta, pivot: Array, x_is_log: bool) -> Theta:
    """All that `Relation` needs, in one shape, from the parameters as they are reported."""
    some = next(iter(free.values()))
    xp = some.__array_namespace__()
    theta = {name: xp.full_like(some, value) for name, value in fixed.items()} | free
    for name in {"T_break", "x_break"} & set(theta):
        position = theta.pop(name)
        theta["knot"] = (position if x_is_log else xp.log10(position)) - xp.log10(pivot)
    return theta


def unusable_options(options: Options, model: str) -> list[str]:
    """The options that are set, but belong to a part that the model lacks."""
    preset = PRESETS[model]
    lacking = BREAK_OPTIONS * (not preset.has_break) + POPULATION_OPTIONS * preset.flat
    return [name for name in options.model_dump(exclude_defaults=True) if name in lacking]


def free_parameters(request: Analysis, model: str) -> list[str]:
    """Those of the model with the request's options, before any is fixed."""
    preset, options = PRESETS[model], request.options
    names = {"alpha", "beta", "sigma"}
    names |= {name for name in _ALWAYS if getattr(preset, name)}
    names |= {name for option, name in _OPTION_PARAMETERS.items() if getattr(options, option)}
    if preset.has_break:
        names |= {"beta_break", "x_break" if request.relation == "custom" else "T_break"}
    if not preset.flat:
        names |= {"mu", "sigma_mu", "gamma_mu"}
    for k in range(2, options.gaussians + 1):
        names |= {f"offset_{k}", f"width_ratio_{k}", f"weight_ratio_{k}"}
    return [name for name in PARAMETERS if name in names]


def usable_priors(request: Analysis, model: str) -> dict[str, Prior | float]:
    names = free_parameters(request, model)
    return {
        name: prior
        for name, prior in request.priors.items()
        if name in names or (name in _ALWAYS and not isinstance(prior, Prior))
    }


def specify(request: FitRequest, objects: Objects, selector: Selector) -> Specification:
    _refuse_unusable(request)
    _refuse_combinations(request, objects, selector)
    names, x_axis = free_parameters(request, request.model), axis_info(request, "x")
    defaults = default_priors(request, objects, x_axis)
    chosen: dict[str, Prior | float] = {**_ALWAYS, **{name: defaults[name] for name in names}}
    one_epoch = np.ptp(objects.F) < 1e-9
    if one_epoch and "gamma_mu" in chosen:
        chosen["gamma_mu"] = 0.0
    for name, prior in request.priors.items():
        chosen[name] = within_domain(name, prior, defaults[name], x_axis)
    priors = {name: prior for name in names if isinstance(prior := chosen[name], Prior)}
    fixed = {name: value for name, value in chosen.items() if not isinstance(value, Prior)}
    if not priors:
        raise InputError("Every parameter is fixed, so there is nothing to fit. Free one.")
    if one_epoch and (evolving := [name for name in EVOLUTION if name in priors]):
        raise InputError(
            f"Model {request.model} fits an evolution ({evolving[0]}), which needs objects at "
            "different redshifts. Set columns.z, or choose a model without evolution."
        )
    anchored = request.relation == "custom" and "alpha" not in request.priors
    student = request.options.scatter == "student_t"
    return Specification(
        priors=priors,
        fixed=fixed,
        x_axis=x_axis,
        anchor=float(objects.x[~objects.upper_limit].mean()) if anchored else 0.0,
        degrees_of_freedom=request.options.degrees_of_freedom if student else None,
    )


def _refuse_unusable(request: FitRequest) -> None:
    for option in unusable_options(request.options, request.model):
        part = "a break" if option in BREAK_OPTIONS else "a population"
        raise InputError(
            f"options.{option} needs a model with {part}, and model {request.model} has none. "
            "Choose another model, or remove the option."
        )
    options = request.options
    if options.scatter == "normal" and options.degrees_of_freedom != Options().degrees_of_freedom:
        raise InputError('options.degrees_of_freedom needs options.scatter to be "student_t".')
    for name in request.priors.keys() - usable_priors(request, request.model).keys():
        names = free_parameters(request, request.model)
        raise InputError(
            f"priors.{name}: model {request.model} has no such free parameter. "
            f"It has {', '.join(names)}.",
            choices=list(names),
        )


def _refuse_combinations(request: FitRequest, objects: Objects, selector: Selector) -> None:
    preset, options = PRESETS[request.model], request.options
    heavy = {
        'options.scatter "student_t"': options.scatter == "student_t",
        "options.x_scatter": options.x_scatter,
    }
    by_quadrature = {
        "options.smooth_break": options.smooth_break,
        "upper limits in a model with a break": preset.has_break and objects.upper_limit.any(),
        "a selection other than cuts in x": not (selector.only_cuts or preset.flat),
    }
    for option in (name for name, used in heavy.items() if used):
        for other in (name for name, used in by_quadrature.items() if used):
            raise InputError(f"{option} cannot be combined with {other}. Remove one of them.")
