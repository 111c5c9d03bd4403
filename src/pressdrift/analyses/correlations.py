"""How alike a group's traits are from one fine period to another, and how reliable that is."""

from collections import defaultdict

import pandas as pd

from pressdrift.analyses.context import PERIOD, Context, Tables, ordered
from pressdrift.controls.spread import corrected, reliability, with_intervals
from pressdrift.scores.trait_tables import mac_profiles
from pressdrift.statistics.traits import MIN_SHARED_TRAITS, correlations
from pressdrift.tables import stack
from pressdrift.training.catalogue import FINE, HALVES, REAL

_KEYS = ["group", "source", "start_a", "start_b"]
_TOO_FEW = f"no label, or under {MIN_SHARED_TRAITS} traits in both models"


def analyse_correlations(context: Context) -> Tables:
    matrices, reliabilities = [], []
    for source in context.catalogue.sources(FINE):
        profiles: dict[str, dict[int, pd.DataFrame]] = defaultdict(dict)
        ends = {}
        for entry in context.catalogue.select(FINE, "half", "resample", source=source):
            profile = mac_profiles(context.catalogue.load(entry), context.lists)
            profiles[entry.variant][entry.start] = profile.reindex(list(context.lists.traits))
            ends[entry.start] = entry.end
        for group in context.lists.groups:
            names = {"group": group, "source": source}
            own = {
                variant: pd.DataFrame({start: frame[group] for start, frame in frames.items()})
                for variant, frames in profiles.items()
            }
            halves, trust = (
                [own.pop(half) for half in HALVES if half in own],
                pd.Series(dtype=float),
            )
            if halves:
                # The reliability is that of the profile over the traits of the whole period.
                table = reliability(*(half.where(own[REAL].notna()) for half in halves))
                reliabilities.append(table.assign(**names, start=table.index, end=pd.Series(ends)))
                trust = table["reliability"]
            for variant, profile in own.items():
                matrix = correlations(profile).assign(**names, variant=variant)
                matrices.append(matrix.assign(r_corrected=corrected(matrix, trust)))
    columns = ["variant", *_KEYS, "r", "n_traits", "r_corrected"]
    pairs = with_intervals(stack(matrices, columns), _KEYS, "r")
    pairs["note"] = pd.Series("a period's reliability is low or unknown", pairs.index, str)
    pairs["note"] = (
        pairs["note"].where(pairs["r_corrected"].isna()).mask(pairs["r"].isna(), _TOO_FEW)
    )
    periods = stack(reliabilities, ["group", *PERIOD, "r_halves", "reliability", "n_traits"])
    periods["note"] = pd.Series(_TOO_FEW, periods.index, str).where(periods["reliability"].isna())
    return {"correlations": ordered(pairs, "group"), "reliability": ordered(periods, "group")}
