"""A step in a series, net of a smooth trend and allowing for autocorrelation."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import optimize, special

from pressdrift.config.analysis import Event, Length
from pressdrift.periods import day_before
from pressdrift.stats.evidence import Evidence
from pressdrift.stats.inference import ALPHA, Test
from pressdrift.stats.series import Series, contrasts

MIN_RESIDUAL_DF, _MOST_REGRESSORS = 3, 9
# Equal steps in arcsin(rho) follow the Jeffreys prior for an autocorrelation.
_RHO = np.sin(np.linspace(0, np.pi / 2, 25)[:-1] + np.pi / 96)
# The share of the errors' variance that is white noise, such as training adds.
_WHITE = np.array([0.0, 0.1, 0.3, 0.6])


def sides(event: Event, first_day: Any, last_day: Any) -> tuple[np.ndarray, np.ndarray]:
    """Which periods lie wholly in the window before the event, and which in the one after."""
    first, last = np.asarray(first_day, str), np.asarray(last_day, str)
    before, after = ((first >= w.first_day) & (last <= w.last_day) for w in event.windows)
    return before, after


def step_design(
    index: np.ndarray, before: np.ndarray, after: np.ndarray, size: np.ndarray | None = None
) -> np.ndarray | None:
    """The regressors, the step first; None when the series cannot tell the step from the rest.

    The periods earlier and later than the two windows have levels of their own, so a change that
    passes counts as fully as one that lasts. `size` is the amount of text in each period.
    """
    if not before.any() or not after.any():
        return None
    time = np.interp(index, [index.min(), index.max()], [-1, 1])
    stretches = [index < index[before].min(), index > index[after].max()]
    stretches.append(~(before | after | stretches[0] | stretches[1]))
    columns = [after, *(stretch for stretch in stretches if stretch.any())]
    columns += [time**power for power in range(2 + (len(index) >= 20) + (len(index) >= 40))]
    if size is not None and size.max() > 1.25 * size.min():
        columns.append(np.log(size / size.mean()))
    design = np.column_stack(columns).astype(float)
    enough = len(index) - len(columns) >= MIN_RESIDUAL_DF
    return design if enough and np.linalg.matrix_rank(design) == len(columns) else None


@lru_cache(maxsize=8)
def _error_models(index: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """For each, the matrix that whitens its errors, and the log of their determinant."""
    spectrum, basis = np.linalg.eigh(_RHO[:, None, None] ** np.abs(np.subtract.outer(index, index)))
    variances = (1 - _WHITE[:, None, None]) * spectrum + _WHITE[:, None, None]
    whiten = basis.swapaxes(1, 2) / np.sqrt(variances)[..., None]
    return whiten.reshape(-1, len(index), len(index)), np.log(variances).sum(axis=2).ravel()


def step_test(index: np.ndarray, design: np.ndarray, series: np.ndarray) -> Test:
    """The first coefficient for each column of `series`, with errors AR(1) plus white noise.

    Generalised least squares gives a t distribution for each error model. These are averaged by
    restricted likelihood, so doubt about the autocorrelation widens the interval.
    """
    df, (whiten, volume) = len(index) - design.shape[1], _error_models(tuple(index.tolist()))
    x, y = whiten @ design, whiten @ series
    covariance = np.linalg.inv(x.swapaxes(1, 2) @ x)
    coefficients = covariance @ (x.swapaxes(1, 2) @ y)
    squares = np.maximum(((y - x @ coefficients) ** 2).sum(axis=1), 1e-300)
    centre, scale = coefficients[:, 0], np.sqrt(covariance[:, :1, 0] * squares / df)
    evidence = ((np.linalg.slogdet(covariance)[1] - volume)[:, None] - df * np.log(squares)) / 2
    weights = np.exp(evidence - evidence.max(axis=0))
    weights /= weights.sum(axis=0)

    def below(value: float, columns: slice = slice(None)) -> np.ndarray:
        shares = special.stdtr(df, (value - centre[:, columns]) / scale[:, columns])
        return (weights[:, columns] * shares).sum(axis=0)

    def quantile(share: float) -> np.ndarray:
        """Of the first column alone, as only that one is reported with an interval."""
        reach = 100 * scale[:, 0].max() + np.abs(centre[:, 0]).max()
        return np.array([optimize.brentq(lambda v: below(v, slice(1))[0] - share, -reach, reach)])

    p = np.clip(2 * np.minimum(below(0), 1 - below(0)), 0, 1)
    p = np.where(np.ptp(series, axis=0) > 1e-12, p, np.nan)
    return Test((weights * centre).sum(axis=0), quantile(ALPHA / 2), quantile(1 - ALPHA / 2), p)


@lru_cache(maxsize=16)
def _other_dates(
    days: tuple[tuple[str, str], ...],
    time: tuple[float, ...],
    size: tuple,
    events: tuple[Event, ...],
) -> np.ndarray:
    """The designs of steps like the first event's, at dates outside the windows of all."""
    designs, (first, last) = [], np.array(days).T
    taken = [event.windows for event in events]
    for day in np.unique(first).tolist():
        at = Event(date=date.fromisoformat(day), window=events[0].window)
        if all(day < a.first_day or day_before(at.day) > b.last_day for a, b in taken):
            sizes = np.array(size) if size else None
            if (design := step_design(np.array(time), *sides(at, first, last), sizes)) is not None:
                designs.append(np.pad(design, ((0, 0), (0, _MOST_REGRESSORS - design.shape[1]))))
    return np.array(designs)


def _rank_among_dates(series: Series, step: np.ndarray, events: tuple[Event, ...]) -> Any:
    """The share of other dates with a smaller step, once the first event's own is taken out."""
    days = tuple(zip(series.first_day.tolist(), series.last_day.tolist(), strict=True))
    size = () if series.size is None else tuple(series.size)
    if not len(designs := _other_dates(days, tuple(series.time), size, events)):
        return 1
    day = events[0].windows[1].first_day
    rest = series.values[:, : series.sets] - np.outer(series.first_day >= day, step)
    return (np.abs(contrasts(designs, series.precision[:, 0])[:, 0] @ rest) < np.abs(step)).mean(0)


def step_evidence(
    series: Series, event: Event, events: Sequence[Event], whole: Series | None = None
) -> Evidence | str:
    """The step at the event, or why there is none to test. `whole` has the placebo dates."""
    before, after = sides(event, series.first_day, series.last_day)
    if not before.any() or not after.any():
        return "no score on one side of the event"
    if (design := step_design(series.time, before, after, series.size)) is None:
        return "too few periods to tell a step from a trend"
    gaps = np.diff(series.time)
    index = np.r_[0, np.maximum(gaps / max(np.median(gaps), 1e-9), 0.25).cumsum()].round(6)
    real, root = series.values[:, : series.sets], np.sqrt(series.precision[:, :1])
    known = series.weights > 0
    filled = np.where(known[:, : series.sets], real, series.mean[: series.sets])
    test, df = step_test(index, design * root, filled * root), len(index) - design.shape[1]
    # A label that is a period's only one cannot be left out, nor a placebo with an empty side used.
    usable = known[before].any(axis=0) & known[after].any(axis=0)
    complete = np.asarray(usable if series.size is None else known.all(axis=0))
    coefficients = (contrasts(design, series.precision.T) @ series.values.T[..., None])[..., 0]
    steps = np.where(usable, coefficients[:, 0], np.nan)
    means = [np.average(real[side], 0, series.precision[side, 0]) for side in (before, after)]
    error = (test.high - test.low) / 2 / special.stdtrit(df, 1 - ALPHA / 2)
    # The figure shows the step that is tested, which least squares alone need not give.
    step, others = design[:, 0] * test.estimate[0], design[:, 1:]
    fit = step + others @ contrasts(others, series.precision[:, 0]) @ (real[:, 0] - step)
    reach = Event(date=event.day, window=Length(months=3 * event.window.in_months)).windows
    shown = (series.last_day >= reach[0].first_day) & (series.first_day <= reach[1].last_day)
    return Evidence(
        means[1] - means[0],
        means[1] - means[0] - test.estimate,
        error.repeat(series.sets) ** 2,
        df,
        series.of_placebos(steps),
        1 / (1 / series.weights[before, 0].sum() + 1 / series.weights[after, 0].sum()),
        starts=frozenset(series.first_day.tolist()),
        rank_limit=_rank_among_dates(
            whole or series, coefficients[: series.sets, 0], (event, *events)
        ),
        given_test=test._replace(p=np.where(complete[: series.sets], test.p, np.nan)),
        curve=series.curve(fit, shown),
    )
