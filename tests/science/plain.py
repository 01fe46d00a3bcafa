"""The model written out plainly, and integrated by brute force. It shares no code with scalerel."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from astropy.cosmology import FlatLambdaCDM
from scipy import stats
from scipy.special import expit, ndtr

UNIVERSE = FlatLambdaCDM(H0=70, Om0=0.27, Tcmb0=0)
LINE = {"alpha": 44.6, "beta": 3.0, "sigma": 0.3, "mu": -0.3, "sigma_mu": 0.22, "gamma_mu": 1.0}
FLUX = {"value": 1e-13, "width": 0.15, "band": "same"}
SIGMOID = {"intercept": 1, "log_y": 4, "log_x": 1.5, "z": -2}
COLUMNS = {
    "z": "z",
    "x": {"value": "T", "error": "e_T", "unit": "keV"},
    "y": {"value": "L", "error": "e_L", "unit": "erg/s"},
    "confirmed": True,
}


def log_ez(z):
    return np.log10(UNIVERSE.efunc(z))


def log_sphere(z):
    return np.log10(4 * np.pi * UNIVERSE.luminosity_distance(z).to_value("cm") ** 2)


def everything(log_t, log_l, z):
    return np.ones(np.broadcast(log_t, log_l).shape)


def flux_limit(log_t, log_l, z, width=0.15):
    return ndtr((log_l - log_sphere(z) - np.log10(1e-13)) / width) + 0 * log_t


def sigmoid(log_t, log_l, z):
    return expit(1 + 4 * (log_l - 44) + 1.5 * (log_t - np.log10(5)) - 2 * z)


def cut(low, high):
    return lambda log_t, log_l, z: (10**log_t >= low) * (10**log_t < high) + 0 * log_l


def both(first, second):
    return lambda *point: first(*point) * second(*point)


def _nodes(low, high, count):
    points, weights = np.polynomial.legendre.leggauss(count)
    return low + (high - low) * (points + 1) / 2, weights * (high - low) / 2


@dataclass
class Universe:
    """Parameters by the product's names. Selections take log T, log L and z."""

    p: dict
    freedom: float | None = None
    measured: object = field(default=everything)
    true: object = field(default=everything)

    def get(self, name, default=0.0):
        return self.p.get(name, default)

    def gaussians(self, F):
        mean = self.p["mu"] + self.p["gamma_mu"] * F
        sd = self.p["sigma_mu"] * 10 ** (self.get("gamma_sigma_mu") * F)
        second = self.get("weight_ratio_2")
        weights = np.array([1, second, second * self.get("weight_ratio_3")])
        means = [mean + sd * self.get(f"offset_{k}") for k in (1, 2, 3)]
        sds = [sd * self.get(f"width_ratio_{k}", 1) for k in (1, 2, 3)]
        return weights / weights.sum(), means, sds

    def knot(self, F):
        return np.log10(self.get("T_break", 1e-9) / 5) + self.get("gamma_break") * F

    def relation(self, X, F):
        depth, width = self.knot(F) - X, self.get("break_width")
        hinge = width * np.logaddexp(0, depth / width) if width else np.maximum(depth, 0)
        below = expit(depth / width) if width else depth > 0
        mean = self.p["alpha"] + (self.p["beta"] + self.get("gamma_beta") * F) * X
        mean = mean + self.get("gamma") * F
        mean = mean - (self.get("beta_break", self.p["beta"]) - self.p["beta"]) * hinge
        sd = self.p["sigma"] * 10 ** (self.get("gamma_sigma") * F)
        return mean, sd * (1 + (self.get("sigma_break_ratio", 1) - 1) * below)

    def _chance(self, function, x, y, z):
        return function(x + np.log10(5), y + log_ez(z), z)

    def density(self, x, y, sx, sy, rho, z):
        """Of a selected (x, y), by quadrature over both true values."""
        F, wide = log_ez(z), np.hypot(sx, self.get("sigma_x"))
        ends = [x - 9 * wide, np.clip(self.knot(F), x - 9 * wide, x + 9 * wide), x + 9 * wide]
        X, dX = np.hstack([_nodes(*ends[:2], 90), _nodes(*ends[1:], 90)])[..., None]
        Y, dY = _nodes(y - 10 * sy, y + 10 * sy, 160)
        covariance = [[wide**2, rho * sx * sy], [rho * sx * sy, sy**2]]
        errors = np.stack(np.broadcast_arrays(x - X, y - Y), axis=-1)
        values = stats.multivariate_normal(cov=covariance).pdf(errors)
        mean, sd = self.relation(X, F)
        values *= (stats.t(self.freedom) if self.freedom else stats.norm).pdf((Y - mean) / sd) / sd
        if "mu" in self.p:
            parts = zip(*self.gaussians(F), strict=True)
            values *= sum(weight * stats.norm.pdf(X, m, s) for weight, m, s in parts)
        values *= self._chance(self.true, X, Y, z) * self._chance(self.measured, x, y, z)
        return np.sum(values * dX * dY)

    def below(self, x, limit, sx, sy, rho, z):
        """Of a selected x, with a y under the limit."""
        u, weights = _nodes(0, 5 if self.freedom else 2.3, 48 if self.freedom else 24)
        return (
            weights * np.cosh(u) @ [self.density(x, y, sx, sy, rho, z) for y in limit - np.sinh(u)]
        )

    def observe(self, rng, sx, sy, rho, z):
        """Measured x and y of a population, and which of its objects are selected."""
        F, n = log_ez(z), len(sx)
        weights, means, sds = self.gaussians(F)
        pick = rng.choice(3, n, p=weights)
        X = rng.normal(np.choose(pick, means), np.choose(pick, sds))
        mean, sd = self.relation(X, F)
        Y = mean + sd * (rng.standard_t(self.freedom, n) if self.freedom else rng.normal(size=n))
        first, second = rng.normal(size=(2, n))
        x = X + sx * first + self.get("sigma_x") * rng.normal(size=n)
        y = Y + sy * (rho * first + np.sqrt(1 - rho**2) * second)
        chance = self._chance(self.true, X, Y, z) * self._chance(self.measured, x, y, z)
        return x, y, rng.random(n) < chance

    def count_selected(self, rng, sx, sy, rho, z, tries=400_000):
        """The share that is selected, and the relative error of that count."""
        share = self.observe(rng, np.full(tries, sx), sy, rho, z)[2].mean()
        return share, np.sqrt((1 - share) / share / tries)

    def catalogue(self, n, seed, *, rho=0.0, x_error=0.05, y_error=0.06, z_range=(0.1, 0.6)):
        rng, tries = np.random.default_rng(seed), 30 * n
        z = rng.uniform(*z_range, tries)
        sx, sy = (error * rng.uniform(0.5, 1.5, tries) for error in (x_error, y_error))
        x, y, kept = self.observe(rng, sx, sy, rho, z)
        T, L = 5 * 10**x, 10 ** np.clip(y + log_ez(z), 20, 70)
        columns = {"z": z, "T": T, "e_T": T * sx * np.log(10), "L": L, "e_L": L * sy * np.log(10)}
        table = pd.DataFrame(columns | {"rho": rho, "limit": 0})[kept][:n]
        assert len(table) == n
        return table.reset_index(drop=True)

    def log_likelihood(self, row, rng):
        """Of one row of a catalogue, with the error that counting leaves in it."""
        x, y = np.log10(row["T"] / 5), np.log10(row["L"]) - log_ez(row["z"])
        errors = [row[f"e_{name}"] / row[name] / np.log(10) for name in "TL"]
        own = (*errors, row["rho"], row["z"])
        density = (self.below if row["limit"] else self.density)(x, y, *own)
        selects = (self.measured, self.true) != (everything, everything)
        share, error = self.count_selected(rng, *own) if selects else (1.0, 0.0)
        return np.log(density / share), error
