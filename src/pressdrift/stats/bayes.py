"""Sampling and summarising posteriors. Every call to ArviZ is here."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import pyarrow as pa

from pressdrift.config.analysis import Sampling
from pressdrift.files import atomic_write
from pressdrift.kept import NOT_KEPT, Kept

# For each optional library that is missing, ArviZ has `inspect` search all loaded modules, to
# word an error that is never shown. That takes twice as long as the rest of its import.
with patch("inspect.getmodule", return_value=None):
    import arviz as az
    import nutpie

HDI = 0.95
MAX_R_HAT = 1.01
MIN_ESS = 400

# Each variable's draws, with the chain first and the draw second.
Draws = dict[str, np.ndarray]


class Posterior(NamedTuple):
    draws: Draws
    checks: dict[str, list[dict[str, float]]]
    """The `diagnostics` of each entry of each variable."""
    divergences: int


def _by_chain(batches: Sequence[Any], name: str, draws: int) -> np.ndarray:
    """A column of nutpie's trace, after the tuning. Converting all takes as long as sampling."""
    columns = [pa.array(batch.column(name))[-draws:] for batch in batches]
    if pa.types.is_nested(columns[0].type):
        return np.array([column.flatten().to_numpy().reshape(draws, -1) for column in columns])
    return np.array([column.to_numpy(zero_copy_only=False) for column in columns])


def sample(
    compiled: Callable[[], Any],
    data: dict[str, np.ndarray],
    names: Sequence[str],
    settings: Sampling,
    seed: int,
    cores: int = 1,
    kept: Kept = NOT_KEPT,
    target_accept: float = 0.8,
) -> Posterior:
    """NUTS draws of the named variables. The same seed gives the same draws.

    So they are `kept`, and an edit of one list refits no other.
    """

    def fit() -> Draws:
        trace = nutpie.sample(
            compiled().with_data(**data),
            **settings.model_dump(),
            seed=seed,
            cores=cores,
            target_accept=target_accept,
            return_raw_trace=True,
            progress_bar=False,
        )
        draws, statistics = trace.get_arrow_trace()
        found = {name: _by_chain(draws, name, settings.draws) for name in names}
        return found | {"diverging": _by_chain(statistics, "diverging", settings.draws)}

    def check() -> dict[str, list[dict[str, float]]]:
        entries = {name: np.moveaxis(np.atleast_3d(draws[name]), 2, 0) for name in names}
        return {name: [*map(diagnostics, each)] for name, each in entries.items()}

    given = (names, [*data], *data.values(), settings, seed, target_accept)
    draws = kept.arrays(fit, "draws", *given)
    return Posterior(draws, kept.json(check, "checks", *given), int(draws.pop("diverging").sum()))


def interval(draws: np.ndarray) -> dict[str, float]:
    low, high = az.hdi(draws.ravel(), prob=HDI)
    return {"mean": draws.mean(), "sd": draws.std(ddof=1), "hdi_low": low, "hdi_high": high}


def diagnostics(draws: np.ndarray) -> dict[str, float]:
    return {"ess": round(float(az.ess(draws))), "r_hat": float(az.rhat(draws))}


def convergence_note(checks: list[dict[str, float]], divergences: int, draws: int) -> str | None:
    """Says so when a fit cannot be trusted. Up to one divergence in a thousand draws passes."""
    problems = []
    if not (r_hat := np.max([check["r_hat"] for check in checks])) <= MAX_R_HAT:
        problems.append(f"r_hat {r_hat:.3f}")
    if (ess := min(check["ess"] for check in checks)) < MIN_ESS:
        problems.append(f"ess {ess}")
    if divergences > draws / 1000:
        problems.append(f"{divergences} divergences")
    return f"not converged: {', '.join(problems)}" if problems else None


def save_posterior(draws: Draws, path: Path, coords: dict[str, list[str]] | None = None) -> None:
    """A netCDF file for `arviz.from_netcdf`. `coords` names the entries of vector variables."""
    dims = {name: [f"{name}_of"] for name in coords or {}}
    named = {f"{name}_of": entries for name, entries in (coords or {}).items()}
    with atomic_write(path) as partial:
        posterior = az.from_dict({"posterior": draws}, coords=named, dims=dims)
        posterior.to_netcdf(partial, engine="h5netcdf")
