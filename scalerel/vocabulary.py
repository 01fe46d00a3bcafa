"""The names of the models, parameters and criteria, for every table, figure and page."""

from typing import NamedTuple


class Preset(NamedTuple):
    gamma: bool = False
    gamma_sigma: bool = False
    has_break: bool = False
    flat: bool = False
    """A flat prior on the true x, and no selection terms."""

    @property
    def description(self) -> str:
        features = ["broken power law" if self.has_break else "power law"]
        features += ["evolving normalisation"] * self.gamma
        features += ["evolving scatter"] * self.gamma_sigma
        features += ["no population or selection"] * self.flat
        return ", ".join(features).capitalize()


PRESETS = {
    "0": Preset(),
    "1": Preset(gamma=True),
    "2": Preset(gamma_sigma=True),
    "3": Preset(has_break=True),
    "4": Preset(gamma=True, gamma_sigma=True),
    "5": Preset(gamma=True, has_break=True),
    "6": Preset(gamma_sigma=True, has_break=True),
    "7": Preset(gamma=True, gamma_sigma=True, has_break=True),
    "0u": Preset(flat=True),
    "1u": Preset(gamma=True, flat=True),
}


class Term(NamedTuple):
    symbol: str
    """Plain text, in which what follows an underscore is a subscript."""
    latex: str
    meaning: str


PARAMETERS = {
    "alpha": Term("α", r"\alpha", "log normalisation at the pivot"),
    "beta": Term("β", r"\beta", "slope (above the break, if there is one)"),
    "sigma": Term("σ", r"\sigma", "intrinsic scatter (dex)"),
    "gamma": Term("γ", r"\gamma", "evolution of the normalisation"),
    "gamma_sigma": Term("γ_σ", r"\gamma_\sigma", "evolution of the scatter"),
    "T_break": Term("T_break", r"T_\mathrm{break}", "break temperature (keV)"),
    "x_break": Term("x_break", r"x_\mathrm{break}", "position of the break"),
    "beta_break": Term("β_break", r"\beta_\mathrm{break}", "slope below the break"),
    "sigma_break_ratio": Term("r_σ", r"r_\sigma", "scatter below the break over that above"),
    "break_width": Term("w_break", r"w_\mathrm{break}", "width of the break (dex)"),
    "gamma_break": Term("γ_break", r"\gamma_\mathrm{break}", "evolution of the break"),
    "gamma_beta": Term("γ_β", r"\gamma_\beta", "evolution of the slope"),
    "sigma_x": Term("σ_x", r"\sigma_x", "intrinsic scatter in x (dex)"),
    "mu": Term("μ", r"\mu", "mean of the population's log x, from the pivot"),
    "sigma_mu": Term("σ_μ", r"\sigma_\mu", "width of the population (dex)"),
    "gamma_mu": Term("γ_μ", r"\gamma_\mu", "evolution of the population's mean"),
    "gamma_sigma_mu": Term("γ_σμ", r"\gamma_{\sigma\mu}", "evolution of the population's width"),
    "offset_2": Term("d_2", "d_2", "second Gaussian's distance from the first, in σ_μ"),
    "width_ratio_2": Term("r_2", "r_2", "second Gaussian's width over the first's"),
    "weight_ratio_2": Term("q_2", "q_2", "second Gaussian's weight over the first's"),
    "offset_3": Term("d_3", "d_3", "third Gaussian's distance from the first, in σ_μ"),
    "width_ratio_3": Term("r_3", "r_3", "third Gaussian's width over the first's"),
    "weight_ratio_3": Term("q_3", "q_3", "third Gaussian's weight over the second's"),
}

DERIVED = {
    "normalisation": Term("10^α", r"10^\alpha", "normalisation at the pivot, in y's unit"),
    "sigma_ln": Term("σ_ln", r"\sigma_{\ln}", "intrinsic scatter (natural log)"),
    "sigma_break": Term("σ_break", r"\sigma_\mathrm{break}", "scatter below the break (dex)"),
    "total_evolution": Term("γ + 1", r"\gamma + 1", "total exponent of E(z)"),
    "expected_evolution": Term(
        "7/3 − 2β/3", r"7/3 - 2\beta/3", "self-similar expectation of γ + 1"
    ),
    "expected_evolution_break": Term(
        "7/3 − 2β_break/3",
        r"7/3 - 2\beta_\mathrm{break}/3",
        "the same expectation below the break",
    ),
}

CRITERION_NAMES = {
    "waic": "WAIC",
    "wbic": "WBIC",
    "loo": "LOO",
    "ln_evidence": "ln evidence",
    "waic_conditional": "WAIC (conditional)",
    "wbic_conditional": "WBIC (conditional)",
}
