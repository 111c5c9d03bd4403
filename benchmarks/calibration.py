"""How often the verdicts report a change that is not there, and find one that is.

    PRESSDRIFT_REFERENCE=folder python benchmarks/calibration.py [PART...]

Real text goes through the pipeline's own plan, vectors and tests, with its real dates unless the
part says otherwise.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product

import dated
import numpy as np
import pandas as pd
import shuffles
from cases import (
    CASES,
    PREPOSITIONS,
    Case,
    Rows,
    config_of,
    frequent_labels,
    gender_lists,
    outside_model,
    rate,
    text_of,
    trained,
    unrelated_lists,
)
from common import print_table, reference
from planting import Trained
from scipy import stats
from threadpoolctl import threadpool_limits

from pressdrift.analyses.correlations.tables import mac_profiles
from pressdrift.config.analysis import Sampling
from pressdrift.lexicons.wordlists import WordLists
from pressdrift.pipeline.runtime import use_caches
from pressdrift.scores.association import bias, without
from pressdrift.scores.lookup import neighbours
from pressdrift.training.catalogue import FINE
from pressdrift.training.models import train_model
from pressdrift.vectors import Vectors


def unrelated(case: Case, vectors: str = "auto") -> Rows:
    """The share that holds, and in brackets the share that is beyond noise."""
    study, lists = trained(case), gender_lists(case)
    if vectors == "separate":
        changes = {
            "training": {"vectors": vectors, "dimensions": 100},
            "controls": {"halves": False},
        }
        study = Trained.on(text_of(case), config_of(case, **changes))
    findings = study.judge(replace(lists, targets=unrelated_lists(case, lists.labels)))[0]
    groups = findings.groupby(["analysis", findings["target"].str.partition()[0]])
    yield [
        f"{(g['verdict'] == 'holds').mean():.1%} ({(g['q'] < 0.05).mean():.0%})" for _, g in groups
    ]


def random_dates(case: Case, corpora: int = 20) -> Rows:
    text, models, tables = text_of(case), trained(case).models, []
    years = np.quantile(case.years, (0.3, 0.7))
    events = {
        str(y): {
            "year": case.years[0] + int(y - case.years[0]) // case.fine * case.fine,
            "window": 4 * case.fine,
        }
        for y in years
    }
    for seed in range(corpora):
        rng, lists = np.random.default_rng(seed), WordLists.load(config_of(case))
        config = config_of(case, fine=True, events=events, training={"seed": seed})
        study = Trained.on(text.with_random_dates(rng), config, models.shared.base)
        tables.append(study.judge(lists)[0].query("analysis != 'level'").assign(corpus=seed))
    table = pd.concat(tables, ignore_index=True).dropna(subset="p")
    yield [
        rate(table[(table["analysis"] == kind) & (table["group"].notna() | (kind == "trend"))])
        for kind in ("trend", "valence", "event")
    ]


def random_labels(case: Case, corpora: int = 8) -> Rows:
    """A level does not depend on dates, so its null is made by swapping the groups' labels."""
    text, lists, tables = text_of(case), gender_lists(case), []
    groups = frequent_labels(case, lists)
    targets = lists.targets | unrelated_lists(case, lists.labels, 20)
    for seed in range(corpora):
        swapped = text.with_random_groups(
            *lists.compared("woman").values(), np.random.default_rng(seed)
        )
        study = Trained.on(swapped, config_of(case, training={"seed": seed}))
        findings = study.judge(replace(lists, groups=groups, targets=targets))[0]
        tables.append(findings.query("analysis == 'level'").assign(corpus=seed))
    yield [rate(pd.concat(tables, ignore_index=True).dropna(subset="p"))]


def moved(case: Case, corpora: int = 8) -> Rows:
    """30% of eight lists' uses move to within ten words of a woman's label by the last period."""
    text, lists, model = text_of(case), gender_lists(case), outside_model(case)

    def share(targets: list[dict[str, list[str]]]) -> str:
        tables = []
        for seed, chosen in enumerate(replace(lists, targets=some) for some in targets):
            config, rng = config_of(case, training={"seed": seed}), np.random.default_rng(seed)
            words = chosen.target_words
            goals = text.near(lists.groups["woman"]) & ~text.is_any([*lists.labels, *words])
            planted = Trained.on(text.exchange(words, goals, 0.3, config, rng), config)
            tables.append(planted.judge(chosen)[0].query("analysis == 'trend'"))
        found = pd.concat(tables).eval("verdict == 'holds' and toward == 'woman'")
        return f"{found.sum()} of {len(found)} ({found.mean():.0%})"

    common = without(model.index_to_key[300:3000], lists.labels)
    topics = [
        {seed: without(near, lists.labels) for seed, near in neighbours(model, seeds, 12).items()}
        for seeds in np.random.default_rng(0).choice(common, (corpora, 8), False).tolist()
    ]
    before = trained(case).judge(lists)[0].query("analysis == 'trend' and verdict == 'holds'")
    yield [
        share([lists.targets] * corpora),
        share(topics),
        f"{len(before)} of {len(lists.targets)}",
    ]


def _trend_tests(findings: pd.DataFrame, evidence: pd.DataFrame) -> np.ndarray:
    """(estimate, low, high) of the first trend: by the vectors, matched, and by the counts."""
    vectors, counts = evidence[["estimate", "low", "high"]].to_numpy()[:2]
    matched = findings[["matched_estimate", "matched_low", "matched_high"]].to_numpy()[0]
    return np.array([vectors, matched, counts])


def exchanged(case: Case, corpora: int = 8) -> Rows:
    """Half of the occupations' uses change places with words that lean to women, in 3.4M words."""
    lists, model, shifts = gender_lists(case), outside_model(case), []
    lists = replace(lists, targets={"occupations": lists.targets["occupations"]})
    others = without(model.index_to_key, lists.target_words)
    leaning = bias(model, others, *lists.compared("woman").values()).nlargest(200).index.tolist()
    for seed in range(corpora):
        rng, config = np.random.default_rng(seed), config_of(case, training={"seed": seed})
        text = text_of(case).sample(3_400_000, rng)
        planted = text.exchange(lists.target_words, text.is_any(leaning), 0.5, config, rng)
        null, changed = (_trend_tests(*Trained.on(t, config).judge(lists)) for t in (text, planted))
        shifts.append((changed[:, 0] - null[:, 0]) / ((null[:, 2] - null[:, 1]) / 4))
    yield [f"{np.mean(each):.1f} ± {stats.sem(each):.1f}" for each in np.transpose(shifts)]


def census(case: Case) -> Rows:
    """r with the logit of women's share of an occupation in 1900-1920."""
    shares = pd.read_csv(reference("lexicons", "en-garg-census-gender.csv"))
    shares = (
        shares[shares["Census year"].between(1900, 1920)].groupby("Occupation")["Female"].mean()
    )
    logit, groups = (
        np.log(1 / (1 / shares.clip(0.005, 0.995) - 1)),
        gender_lists(case).compared("woman"),
    )
    text, space, settings = text_of(case), trained(case).models.shared, config_of(case).training

    def r(model: Vectors) -> float:
        return bias(model, logit.index, *groups.values()).corr(logit)

    dated = text.documents().sort_values("date")
    parts = [part for _, part in dated.groupby(dated["tokens"].cumsum() // 250_000)][:-1]
    thin = settings.model_copy(update={"min_count": 5})
    shared = [r(space.embed(part, thin.min_count)) for part in parts]
    yield [
        f"{value:.2f}"
        for value in (
            np.mean(shared),
            np.mean([r(train_model(text, p, thin)) for p in parts]),
            r(space.base),
        )
    ]


def profiles(case: Case) -> Rows:
    """Of the traits near "woman", year by year. A band is a year's mean r with the other years."""
    lists = WordLists.load(config_of(case))
    lists = replace(lists, groups={"woman": lists.groups["woman"], "other": PREPOSITIONS.split()})
    separate = Trained.on(
        text_of(case),
        config_of(
            case, training={"vectors": "separate"}, periods={"coarse": {"years": 1}, "fine": None}
        ),
    )
    for name, models in (
        ("shared", trained(case).models.each(FINE)),
        ("separate", separate.models.each("coarse")),
    ):
        years = {}
        for entry, model in models:
            counts = pd.Series(np.log(model.expandos["count"]), model.index_to_key)
            years[entry.period.years[0]] = mac_profiles(model, lists).assign(frequency=counts)
        table = pd.concat(years, axis=1)
        woman, other, frequency = (
            table.xs(key, axis=1, level=1) for key in ("woman", "other", "frequency")
        )
        matrix, gaps = woman.corr().to_numpy(), np.abs(np.subtract.outer([*years], [*years]))
        bands = [np.where(gaps > 0, m, np.nan) for m in (matrix, other.corr().to_numpy())]
        # What a year's distance from the others explains is no band.
        bands = [
            m
            - pd.Series(m.ravel())
            .groupby(gaps.ravel())
            .transform("mean")
            .to_numpy()
            .reshape(m.shape)
            for m in bands
        ]
        values = [woman.corrwith(frequency).median(), woman.corrwith(other).median()]
        values += [np.median(matrix[gaps == gap]) for gap in (1, 10, 35)]
        values.append(np.corrcoef(*(np.nanmean(m, axis=0) for m in bands))[0, 1])
        yield [name, *(f"{value:.2f}" for value in values)]


def events(_: Case) -> Rows:
    import simulations

    for rho, trend in product((0, 0.5, 0.8), simulations.TRENDS):
        powers = [simulations.event_rates(rho, trend, step, 500)[0] for step in (2, 3)]
        rates = [*simulations.event_rates(rho, trend, 0, 4000), *powers]
        yield [str(rho), trend, *(f"{rate:.1%}" for rate in rates)]


def hierarchy(_: Case) -> Rows:
    import simulations

    coverage = simulations.hierarchy_coverage(300, Sampling(draws=1000, tune=500, chains=2))
    yield from ([kind, f"{share:.1%}"] for kind, share in coverage.items())


_UNRELATED = ["Level, random", "Level, topical", "Trend, random", "Trend, topical"]
# Each part's function, whether it runs on every text, and its columns.
PARTS = {
    "unrelated": (unrelated, True, _UNRELATED),
    "separate": (partial(unrelated, vectors="separate"), True, _UNRELATED),
    "dates": (random_dates, True, ["Trend", "Valence", "Event"]),
    "labels": (random_labels, True, ["Level"]),
    "moved": (moved, True, ["Ordinary lists", "Random topics", "No plant"]),
    "exchanged": (exchanged, True, ["Vectors, null sd", "Matched", "Counts"]),
    "unrelated-changes": (dated.unrelated, True, ["Step", "Turn", "Gap", "Outside series"]),
    "random-changes": (dated.at_random, True, dated.AT_RANDOM),
    "random-groups": (dated.random_groups, True, ["Gap in valence"]),
    "planted-changes": (dated.planted, True, [*dated.PLANTED, "Median interval, years"]),
    "planted-groups": (dated.planted_in_groups, True, dated.IN_GROUPS),
    "fewer-shuffles": (shuffles.fewer, True, shuffles.COLUMNS),
    "census": (census, False, ["Shared", "Separate", "The whole text's model"]),
    "profiles": (
        profiles,
        False,
        [
            "Vectors",
            "Frequency",
            "Prepositions",
            "1 year",
            "10 years",
            "35 years",
            "Prepositions' bands",
        ],
    ),
    "events": (
        events,
        False,
        [
            "Autocorrelation",
            "Trend",
            "False positives",
            "Plain t-test",
            "Power, 2 sd",
            "Power, 3 sd",
        ],
    ),
    "hierarchy": (hierarchy, False, ["Slope", "Coverage, 300 fits"]),
}


def run_part(part: str, name: str) -> list[list[str]]:
    function, on_every_text, _ = PARTS[part]
    with threadpool_limits(1):
        return [[name] * on_every_text + row for row in function(CASES[name])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=[*PARTS], help=", ".join(PARTS))
    parser.add_argument("--cores", type=int, default=min(os.cpu_count() or 1, 2))
    options = parser.parse_args()
    use_caches()
    with ProcessPoolExecutor(options.cores) as pool:
        jobs = {
            part: [pool.submit(run_part, part, name) for name in [*CASES][: 1 + PARTS[part][1]]]
            for part in options.parts
        }
        for part, futures in jobs.items():
            print(f"\n{part}", end="")
            print_table(
                ["Text"] * PARTS[part][1] + PARTS[part][2],
                (row for future in futures for row in future.result()),
            )


if __name__ == "__main__":
    main()
