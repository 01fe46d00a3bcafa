"""A fit in words and as an equation."""

from scalerel.model.specification import Specification
from scalerel.request import FitRequest, Options
from scalerel.result import AxisInfo
from scalerel.sample.build import Sample
from scalerel.vocabulary import PRESETS


def option_words(options: Options) -> list[str]:
    words = {
        f"{options.gaussians} Gaussians": options.gaussians > 1,
        "evolving population width": options.evolving_width,
        "own scatter below the break": options.break_scatter,
        "smooth break": options.smooth_break,
        "evolving break": options.evolving_break,
        "evolving slope": options.evolving_slope,
        "intrinsic scatter in x": options.x_scatter,
        f"Student-t scatter (ν = {options.degrees_of_freedom:g})": options.scatter == "student_t",
    }
    return [text for text, applies in words.items() if applies]


def description(request: FitRequest) -> str:
    fixed = [
        f"{name} fixed at {value:g}"
        for name, value in request.priors.items()
        if isinstance(value, float)
    ]
    return ", ".join([PRESETS[request.model].description, *option_words(request.options), *fixed])


def _coordinate(axis: AxisInfo, *, with_unit: bool) -> str:
    power = {0: "", 1: " E(z)", -1: "/E(z)"}.get(axis.ez_power, f" E(z)^{axis.ez_power:g}")  # type: ignore[call-overload]
    if axis.log:
        shift = f" − log {axis.pivot:g}" if axis.pivot != 1 else ""
        evolving = f" + {axis.ez_power:g} log E(z)" if axis.ez_power else ""
        return f"({axis.label}{evolving}{shift})" if shift or evolving else axis.label
    unit = f" {axis.unit}".rstrip() if with_unit else ""
    pivot = f"/{axis.pivot:g}{unit}" if axis.pivot != 1 else ""
    return f"log({axis.label}{power}{pivot})"


def equation(sample: Sample, spec: Specification) -> str:
    request, x, y = sample.request, sample.quoted.x.info, sample.quoted.y.info

    def active(name: str) -> bool:
        return name in spec.priors or bool(spec.fixed.get(name))

    factor = "E(z)" if request.time_factor == "E(z)" else "(1 + z)"
    if z := request.reference_redshift:
        factor = f"[E(z)/E({z:g})]" if request.time_factor == "E(z)" else f"[(1 + z)/{1 + z:g}]"
    slope = f"(β + γ_β log {factor})" if active("gamma_beta") else "β"
    text = f"{_coordinate(y, with_unit=True)} = α + {slope} {_coordinate(x, with_unit=True)}"
    if active("gamma"):
        text += f" + γ log {factor}"
    if spec.has("beta_break"):
        name = "T_break" if spec.has("T_break") else "x_break"
        gap = f"{x.label} − {name}" if x.log else f"log({x.label}/{name})"
        gap += f" − γ_break log {factor}" * active("gamma_break")
        text += f" + (β_break − β) {'softmin' if spec.has('break_width') else 'min'}({gap}, 0)"
    return text + " ± σ" + f" {factor}^γ_σ" * active("gamma_sigma")


def selection_words(sample: Sample, spec: Specification) -> str:
    if spec.has("mu") or sample.selection == "none modelled":
        return sample.selection
    return f"none modelled (rows chosen by: {sample.selection})"
