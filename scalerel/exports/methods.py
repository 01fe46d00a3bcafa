"""A methods section that can be adapted for a paper, and what to cite."""

from scalerel.exports import subject as about
from scalerel.exports.subject import Subject
from scalerel.figures import labels
from scalerel.figures.rounding import number
from scalerel.figures.typeset import Text, join, prose, subscript, symbol, unit, words
from scalerel.result import Result
from scalerel.vocabulary import PARAMETERS

_CONVERSIONS = {
    "moments": "Asymmetric errors were read as split normal distributions, whose means and "
    "variances were propagated to the logarithm.",
    "symmetric": "Asymmetric errors were averaged, and propagated to the logarithm to first order.",
}
_SAMPLERS = {"metropolis": "independence Metropolis", "nuts": "the No-U-Turn sampler"}


def _data(fit: Result, selection: str) -> Text:
    request, source = fit.request, fit.source
    x, y = (labels.quantity(fit, which) for which in labels.AXES)
    catalogue = "the simulated catalogue" if source.simulated else "the catalogue"
    text = "We fitted " + y.title() + " against " + x.title() + f" for {fit.n:,} of the "
    text += f"{source.rows:,} rows of {catalogue} {source.name} (SHA-256 {source.sha256}). "
    text += _CONVERSIONS[request.conversion] + " " + prose(selection)
    if request.filters:
        kept = (f"{rule.column} {rule.op} {rule.value}" for rule in request.filters)
        text += f" Rows were kept where {' and '.join(kept)}."
    if "z" in fit.objects:
        cosmology = request.cosmology
        text += " The cosmology is flat ΛCDM without radiation, with Ω" + subscript("m")
        text += f" = {cosmology.Om0:g} and H" + subscript("0") + f" = {cosmology.H0:g} "
        text += unit("km/s/Mpc") + "."
        own = request.columns and request.columns.cosmology
        if own and own != cosmology and request.relation == "L-T":
            text += " Luminosities were rescaled to it from the catalogue's own "
            text += f"(Ωm = {own.Om0:g}, H0 = {own.H0:g}) by the square of the luminosity distance."
    return text


def _model(fits: list[Result]) -> Text:
    first = fits[0]
    if len(fits) == 1:
        text = prose(f"The model is {first.equation} ({first.description.lower()}). ")
    else:
        text = words("The models are those defined above. ")
    text += "The pivot is " + number(first.x.pivot) + f" {first.x.unit}".rstrip() + ". "
    text += "Each object's true values were integrated out of the likelihood. "
    priors = {
        name: dict.fromkeys(str(fit.priors[name]) for fit in fits if name in fit.parameters)
        for name in PARAMETERS
    }
    stated = [symbol(name) + f" ∼ {' or '.join(found)}" for name, found in priors.items() if found]
    text += "The priors were " + join("; ", stated) + "."
    fixed = {name: value for fit in fits for name, value in fit.fixed.items()}
    if len(fits) > 1:
        fixed = {name: value for name, value in fixed.items() if name in first.request.priors}
    if fixed:
        values = (symbol(name) + " = " + number(value) for name, value in fixed.items())
        text += " We fixed " + join(", ", values) + "."
    return text


def _sampling(fits: list[Result]) -> Text:
    parameters = [parameter for fit in fits for parameter in fit.parameters.values()]
    samplers = " and ".join(dict.fromkeys(_SAMPLERS[fit.sampler.method] for fit in fits))
    draws = min(next(iter(fit.draws.values())).size for fit in fits)
    versions = ", ".join(f"{name} {version}" for name, version in fits[0].versions.items())
    failed = sum(not fit.converged for fit in fits)
    verdict = "" if not failed else " The fit did NOT converge, and must not be quoted."
    if failed and len(fits) > 1:
        verdict = f" {failed} of the fits did NOT converge, and must not be quoted."
    return words(
        f"The posterior was sampled by {samplers}, with {fits[0].sampler.chains} chains, "
        f"{'at least ' * (len(fits) > 1)}{draws:,} draws and the seed {fits[0].request.seed}. "
        f"The largest rank-normalised R-hat is {max(p.r_hat for p in parameters):.3f}, and the "
        f"smallest bulk effective sample size {min(p.ess_bulk for p in parameters):,.0f}.{verdict} "
        f"We quote medians and equal-tailed intervals. Software: {versions}."
    )


def paragraphs(subject: Subject) -> list[Text]:
    fits = [fit for _, fit in about.named_fits(subject)]
    return [_data(fits[0], about.selection(subject)), _model(fits), _sampling(fits)]


def references(subject: Subject) -> list[str]:
    fits = [fit for _, fit in about.named_fits(subject)]
    criteria = {name.removesuffix("_conditional") for fit in fits for name in fit.criteria}
    cited = {
        "The models: Ebrahimpour et al. 2018, arXiv:1805.03465.": True,
        "The hierarchical regression that they build on: Sereno 2016 (LIRA).": True,
        "WAIC: Watanabe 2010.": "waic" in criteria,
        "WBIC: Watanabe 2013.": "wbic" in criteria,
        "PSIS-LOO: Vehtari, Gelman & Gabry 2017, arXiv:1507.04544.": "loo" in criteria,
        "R-hat and effective sample size: Vehtari et al. 2021, arXiv:1903.08008.": True,
        "NumPyro: Phan, Pradhan & Jankowiak 2019, arXiv:1912.11554.": True,
        f"The software: scalerel {fits[0].versions['scalerel']}, with JAX and Astropy.": True,
        "The catalogue: its own authors.": not fits[0].source.simulated,
    }
    return [reference for reference, applies in cited.items() if applies]
