"""The likelihood of one sample under one model, for many draws at a time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scalerel.model import closed_form, quadrature
from scalerel.model.relation import Theta
from scalerel.model.skeleton import Skeleton, find_skeleton
from scalerel.model.specification import Specification
from scalerel.model.terms import density_terms, selection_terms
from scalerel.model.tiles import TILE_ROWS, Tiled
from scalerel.sample.objects import Objects
from scalerel.selection.function import Selector

TOLERANCE = 0.03
"""The sd, over posterior draws, of the error that is allowed in the total ln likelihood."""
_CHECKED_ROWS = 128
_FINEST_DETAIL = 4
_LARGEST_SKELETON = 256
_MOST_BYTES = 500e6
"""Of refined terms, which twice the detail makes about four times as large."""


class Parts(NamedTuple):
    """ln likelihood = density + Σ sign × selection, for each object."""

    density: Tiled
    selection: list[tuple[int, Tiled]]

    def signed(self) -> list[tuple[int, Tiled]]:
        return [(1, self.density), *self.selection]


def _matrix(parts: list[tuple[int, Tiled]], theta: Theta) -> np.ndarray:
    return np.asarray(sum(sign * np.concatenate(list(part.blocks(theta))) for sign, part in parts))


class Likelihood:
    def __init__(
        self,
        objects: Objects,
        selector: Selector,
        spec: Specification,
        tolerance: float = TOLERANCE,
    ) -> None:
        self.tolerance = tolerance
        self.objects, self.spec, self.everyone = objects, spec, np.arange(objects.n)
        self.selector = selector if spec.has("mu") else Selector.none(objects.n)
        self.has_break = spec.has("beta_break")
        self.in_closed_form = not (
            spec.has("break_width") or (self.has_break and objects.upper_limit.any())
        )
        chance = self.selector.of_measured(objects.x, objects.y, self.everyone)
        self.constant = np.log(np.where(objects.upper_limit | (chance <= 0), 1.0, chance))
        self.detail, self.skeleton_size, self.numerical_error = 1, TILE_ROWS, 0.0
        self.parts = self._parts(self.detail, self.everyone)
        self._skeleton: Skeleton | None = None
        self._selection = self.parts.selection

    def _parts(self, detail: int, chosen: np.ndarray) -> Parts:
        objects, selector, none = self.objects, self.selector, Selector.none(self.objects.n)

        def by_quadrature(applied: Selector, **more: np.ndarray) -> Tiled:
            terms = density_terms(objects, applied, detail, chosen)
            terms |= {name: values[chosen] for name, values in more.items()}
            return Tiled(quadrature.log_density, terms)

        cuts = selector if selector.only_cuts else none
        if self.in_closed_form:
            freedom = self.spec.degrees_of_freedom
            scales = None if freedom is None else closed_form.student_t_scales(freedom)
            rows = closed_form.rows_of(objects, cuts)
            density = Tiled(closed_form.log_likelihood, rows, scales, draws=1024).take(chosen)
        elif np.isfinite([cuts.x_low, cuts.x_high]).any():
            density = by_quadrature(none, **closed_form.cut_rows(objects, cuts))
        else:
            density = by_quadrature(none)
        selection = []
        if not selector.only_cuts:
            terms = selection_terms(objects, selector, detail, chosen, kinked=self.has_break)
            selection.append((-1, Tiled(quadrature.log_selected, *terms)))
        if selector.true or (objects.upper_limit.any() and not selector.only_cuts):
            selection += [(1, by_quadrature(selector)), (-1, by_quadrature(none))]
        return Parts(density, selection)

    @property
    def is_numerical(self) -> bool:
        return bool(self.parts.selection) or not self.in_closed_form

    @property
    def pilot_draws(self) -> int:
        """How many draws `focus` wants."""
        compresses = self.skeleton_size <= min(_LARGEST_SKELETON, self.objects.n // 2)
        return 4 * self.skeleton_size if self.parts.selection and compresses else 0

    def focus(self, pilot: Theta) -> None:
        """Prepare for draws like these."""
        with np.errstate(invalid="ignore"):
            values = _matrix(self.parts.selection, pilot)
        self._skeleton = find_skeleton(values, self.skeleton_size)
        rows = self._skeleton.rows
        self._selection = [(sign, part.take(rows)) for sign, part in self.parts.selection]

    def total(self, theta: Theta) -> np.ndarray:
        """ln likelihood of each draw; −∞ where it cannot be computed."""
        with np.errstate(invalid="ignore", over="ignore"):
            total = self.parts.density.total(theta) + self._selection_total(theta)
        return np.where(np.isfinite(total), total + self.constant.sum(), -np.inf)

    def _selection_total(self, theta: Theta) -> np.ndarray | float:
        skeleton = self._skeleton
        weights, offset = (skeleton.weights, skeleton.offset) if skeleton else (None, 0.0)
        return offset + sum(sign * part.total(theta, weights) for sign, part in self._selection)

    def pointwise(self, theta: Theta) -> Iterator[np.ndarray]:
        """Each object's ln likelihood, in blocks of shape (objects, draws)."""
        skeleton = self._skeleton
        values = _matrix(self._selection, theta) if skeleton else np.zeros(0)
        signs, parts = zip(*self.parts.signed()[: 1 if skeleton else None], strict=True)
        for index, blocks in enumerate(zip(*(part.blocks(theta) for part in parts), strict=True)):
            rows = slice(index * TILE_ROWS, (index + 1) * TILE_ROWS)
            block = self.constant[rows, None] + sum(map(np.multiply, signs, blocks))
            yield block + skeleton.expand(values, rows) if skeleton else block

    def refine(self, draws: Theta, power: float) -> bool:
        """Check the numerical parts at posterior `draws`; True if they had to be made finer."""
        n, limit = self.objects.n, self.tolerance / power
        chosen = np.unique(np.linspace(0, n - 1, min(n, _CHECKED_ROWS)).astype(int))
        used = [(sign, part.take(chosen)) for sign, part in self.parts.signed()]
        finer = self._parts(self.detail + 1, chosen).signed()
        gaps = [_matrix(finer, draws) - _matrix(used, draws), np.zeros((1, 1))]
        gaps[0] *= n / len(chosen)
        if self._skeleton:
            exact = sum(sign * part.total(draws) for sign, part in self.parts.selection)
            gaps[1] = np.atleast_2d(exact - self._selection_total(draws))
        of_nodes, of_skeleton = (float(np.nan_to_num(np.std(gap.sum(0)), nan=1e3)) for gap in gaps)
        self.numerical_error = power * max(of_nodes, of_skeleton)
        size = sum(each.nbytes for _, part in self.parts.signed() for each in part.rows.values())
        if of_nodes > limit and self.detail < _FINEST_DETAIL and 4 * size < _MOST_BYTES:
            self.detail *= 2
            self.parts = self._parts(self.detail, self.everyone)
        elif of_skeleton > limit:
            self.skeleton_size *= 2
        else:
            return False
        self._skeleton, self._selection = None, self.parts.selection
        return True
