"""The words and numbers that catalogues write where they have no value."""

import numpy as np

_WORDS = (
    *("", ".", "..", "...", ". . .", "…", "?", "-", "--", "---", "----", "–", "—", "−", "· · ·"),
    *("nan", "NaN", "-nan", "na", "n/a", "n.a.", "n.d.", "null", "none", "indef", "masked"),
    *("cdots", "ldots", "sdotsdotsdot", "⋯", "****", "*****"),
    *("missing", "nodata", "<NA>", "#N/A", "#NV", "#VALUE!", "#DIV/0!", "#NUM!", "#REF!"),
)
MISSING_WORDS = frozenset(
    spelling for word in _WORDS for spelling in (word, word.upper(), word.title())
)

_NINES = [float(f"{'9' * whole}.{'9' * part}") for whole in range(1, 11) for part in range(7)]
_HUGE = [1e10, 1e20, 1e30, 1e32, 1e38, 1e99, 9.99e99]
_SENTINELS = np.array(
    [-1.0, *(-value for value in _NINES + _HUGE), *(v for v in _NINES + _HUGE if v > 9.9)]
)


def _stands_apart(sentinel: float, count: int, others: np.ndarray) -> bool:
    if not others.size:
        return abs(sentinel) >= 99 or (sentinel == -1 and count > 2)
    low, high = others.min(), others.max()
    sizes = np.abs(others[others != 0])
    if sizes.size and abs(sentinel) < 1e-4 * sizes.min():
        return True
    if sentinel == -1:
        # −1 is also an ordinary logarithm, signed error and flag.
        is_flag = high < 10 and bool(np.all(others == np.round(others)))
        is_repeated = count > 2 and high > 0 and np.count_nonzero(others <= -0.5) <= count // 10
        is_far = low > 0 and low + 1 > 2 * (high - low) > 0
        return not is_flag and bool(is_repeated or is_far)
    if sentinel < 0:
        return bool(low >= 0 or sentinel < (3 if sentinel <= -99 else 5) * low)
    return bool(sentinel > 5 * max(high, -low) > 0)


def find_sentinels(values: np.ndarray) -> np.ndarray:
    """Which values are stand-ins such as −99: conventional, and far from the column's others."""
    finite = np.isfinite(values)
    lowest = values.min(initial=0, where=finite)
    # A catalogue's own stand-in, such as −1234, is its lowest value, and recurs or is far off.
    is_own = -1e10 < lowest <= -99 and lowest == round(lowest)
    if is_own and np.count_nonzero(values == lowest) == 1:
        is_own = -lowest > 100 * np.abs(values).max(initial=0, where=finite & (values != lowest))
    own = [lowest] if is_own else []
    suspect = np.isin(values, np.append(_SENTINELS, own))
    if not suspect.any():
        return suspect
    others = values[finite & ~suspect]
    suspects, counts = np.unique(values[suspect], return_counts=True)
    pairs = zip(suspects, counts, strict=True)
    return np.isin(values, [value for value, n in pairs if _stands_apart(value, n, others)])
