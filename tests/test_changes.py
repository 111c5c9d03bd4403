"""Steps at dated events, turns, gaps between sources, movers and outside series."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from newspapers import EVERY_TOPIC, LISTS, TOPICS, newspaper, train
from scipy import signal, sparse, stats

from pressdrift.analyses.changes.gaps import rivals
from pressdrift.analyses.changes.timeline import log_odds_by_run
from pressdrift.analyses.correlations.findings import likeness_to_others, weighted
from pressdrift.analyses.outside.correlations import CORRELATIONS, by_year, correlate_series
from pressdrift.config.analysis import Event
from pressdrift.errors import UserError
from pressdrift.periods import periods_of, span_of
from pressdrift.stats.placebos import NO_PLACEBOS, Placebos
from pressdrift.stats.series import Series
from pressdrift.stats.step import step_evidence
from pressdrift.stats.turn import find_turn
from pressdrift.tables import stack

ARMISTICE = {"peace": {"date": "1918-11-11", "window": {"months": 2}}}
WAR = {
    "years": [1917, 1919],
    "periods": {"coarse": {"months": 6}, "fine": None},
    "events": ARMISTICE,
}
STEP = (date(1918, 11, 11) - date(1917, 1, 1)).days


def daily(lean, seed=0):
    """An issue every other day of 1917 to 1919. `lean` takes the topic and the day's number."""
    for number, record in enumerate(
        newspaper(seed, lambda t, x: lean(t, round(x * 547) * 2 + 1), issues=547)
    ):
        yield record | {"date": str(date(1917, 1, 1) + timedelta(number // 20 * 2 + 1))}


def of_kind(found, analysis):
    return found["findings"].query("analysis == @analysis")


@pytest.fixture(scope="module")
def armistice(tmp_path_factory):
    undated = [
        {"date": "1918", "source": "herald", "text": f"he {' '.join(TOPICS[0])} {'x' * n}"}
        for n in range(200)
    ]
    records = [*daily(lambda topic, day: 2 * (topic == 0) * (1 if day >= STEP else -1)), *undated]
    return train(tmp_path_factory.mktemp("war"), records, **WAR)


def test_a_step_on_a_date_holds_and_is_dated_as_a_turn(armistice):
    found = armistice.changes(EVERY_TOPIC)
    holds = found["findings"].query("verdict == 'holds'")
    assert holds[["analysis", "target", "toward"]].to_numpy().tolist() == [
        [analysis, TOPICS[0][0], "woman"] for analysis in ("step", "turn")
    ]
    step, turn = holds.itertuples()
    assert 0 < step.low < step.estimate < step.high
    assert (turn.shape, turn.date_low <= "1918-11-11" <= turn.date_high) == ("lasting", True)
    assert "1918-09" < turn.date_low < turn.date_high < "1919-02"
    assert (found["findings"]["p"] < 0.05).mean() < 0.08


@pytest.mark.parametrize("seed", range(5))
def test_the_step_that_is_drawn_is_the_one_that_is_tested(seed):
    walk = np.random.default_rng(seed).normal(size=(18, 1)).cumsum(axis=0)
    series, event = (
        Series.of_models(periods_of((1950, 1967), 12), walk, NO_PLACEBOS),
        Event(year=1959),
    )
    evidence = step_evidence(series, event, [event])
    rises = np.diff(evidence.curve["fit"])
    # So short a series has a straight trend.
    assert rises[8] - rises[7] == pytest.approx(evidence.given_test.estimate[0])


def test_records_dated_by_year_are_in_no_month(armistice):
    real = [entry for entry in armistice.models.entries if entry.variant == "real"]
    assert [entry.period for entry in real] == periods_of((1917, 1919), 6)
    assert sum(entry.documents for entry in real) == 547 * 20
    assert (
        pd.read_parquet(armistice.models.store.folder / "records.parquet")["year_only"].item()
        == 200
    )


def test_a_date_with_two_readings_is_refused_where_months_matter(tmp_path):
    records = [{"date": "03-04-1918", "text": "she spoke " * 2000}]
    with pytest.raises(UserError, match=r"03-04-1918.*date_format"):
        train(tmp_path, records, **WAR)


def test_the_movers_are_the_planted_words(armistice):
    movers = armistice.changes(LISTS)["movers"]
    clear = movers.query("q < 0.05")
    assert len(clear) >= 8
    assert {*clear["word"]} <= {*TOPICS[0]} <= {*movers["word"][:15]}
    assert (clear["estimate"] > 0).all()


def test_a_steady_trend_is_no_step_and_no_turn(tmp_path):
    study = train(tmp_path, daily(lambda topic, day: (topic == 0) * (day - 547) / 400), **WAR)
    assert study.changes(LISTS)["findings"]["verdict"].tolist() == ["within noise"] * 2


def test_a_passing_dip_has_its_two_dates(tmp_path):
    study = train(
        tmp_path, newspaper(0, lambda topic, x: -4 * (topic == 0) * (0.5 <= x < 0.75), issues=480)
    )
    turn = of_kind(study.changes(LISTS), "turn").iloc[0]
    assert turn[["verdict", "shape", "toward"]].tolist() == ["holds", "passing", "man"]
    assert turn["date_low"] <= "1970-01-01" <= turn["date_high"]
    assert "1978" < turn["until"] < "1982"


@pytest.mark.parametrize(
    ("gap", "change"),
    [
        (lambda x: 4 * x, "widened"),
        (lambda x: 4 - 4 * x, "narrowed"),
        (lambda x: 7 * x - 2, "reversed"),
    ],
)
def test_a_gap_says_how_it_changed(tmp_path, gap, change):
    records = [
        *newspaper(0, lambda topic, x: (topic == 0) * gap(x), "a"),
        *newspaper(1, source="b"),
    ]
    found = train(tmp_path, records, families={"left": ["b"], "right": ["a"]}).changes(LISTS)
    sources, families = of_kind(found, "gap").itertuples()
    assert (sources.source, sources.other, sources.verdict, sources.toward) == (
        "a",
        "b",
        "holds",
        "woman",
    )
    assert (families.source, families.toward, families.estimate) == (
        "left",
        "man",
        -sources.estimate,
    )
    assert sources.change == families.change == change
    by_period = found["gaps"].query("source == 'a' and measure == 'counts'")["gap"]
    text = pd.DataFrame(r for r in records if sum(w in TOPICS[0] for w in r["text"].split()) >= 8)
    women = text["text"].str.contains(r"\b(?:she|her)\b")
    shares = women.groupby([text["source"], text["date"].str[:3]]).mean()
    assert np.corrcoef(by_period, shares["a"] - shares["b"])[0, 1] > 0.9


def test_a_small_source_with_the_same_lean_has_no_gap(tmp_path):
    def lean(topic, _):
        return 2.5 * (topic % 2) - 1

    records = [*newspaper(0, lean, "large", 480), *newspaper(1, lean, "small", 60)]
    assert (of_kind(train(tmp_path, records).changes(EVERY_TOPIC), "gap")["p"] < 0.05).mean() <= 0.1


def test_many_sources_are_each_compared_with_the_rest():
    assert [(a[0], b[0]) for a, b in rivals([*"abc"], {})] == [("a", "b"), ("a", "c"), ("b", "c")]
    assert [b for _, b in rivals([*"abcd"], {"x": ["a"], "y": ["z"]})] == [
        ("the rest", [*rest]) for rest in ("bcd", "acd", "abd", "abc")
    ]


def test_log_odds_by_run_are_near_scipys_for_a_moderate_change():
    near, everyone = (
        np.array([[[600], [400]], [[400], [600]]]),
        np.array([[[7e5], [7e5]], [[3e5], [3e5]]]),
    )
    exact = [
        np.log(stats.contingency.odds_ratio(np.c_[near[:, r], [7, 3]], kind="sample").statistic)
        for r in (0, 1)
    ]
    assert log_odds_by_run(near, everyone)[0][:, 0] == pytest.approx(exact, abs=0.01)


def yearly(values):
    placebos = Placebos(sparse.csr_array((values.shape[1] - 1, 1)), np.ones(values.shape[1] - 1))
    return Series.of_models(periods_of((1950, 1949 + len(values)), 12), values, placebos)


def test_a_turns_p_allows_for_the_search_and_its_interval_covers_the_date():
    rng, step = np.random.default_rng(0), 2.5 * (np.arange(40) >= 25)[:, None]
    null, planted = (
        pd.DataFrame(
            find_turn({}, {"vectors": yearly(rng.normal(size=(40, 21)) + mean)}, []).row
            for _ in range(300)
        )
        for mean in (0, step)
    )
    assert 0.01 < (null["p"] < 0.05).mean() < 0.08
    found = planted[planted["p"] < 0.05]
    assert len(found) > 150
    assert (
        (found["date_low"] <= "1975-01-01") & (found["date_high"] >= "1975-01-01")
    ).mean() > 0.85


def test_a_band_of_unlike_years_stands_out_from_steady_drift():
    rng, time = np.random.default_rng(0), np.arange(30.0)
    profiles = rng.normal(size=200) + rng.normal(0, 0.15, (30, 200)).cumsum(axis=0)
    profiles[12:17] += rng.normal(size=200)
    values = likeness_to_others(profiles[None], time)[:, 0]
    assert {*values.argsort()[:5]} == {*range(12, 17)}
    flat = likeness_to_others(profiles[None, :2], time[:2])
    assert flat[0, 0] == pytest.approx(stats.pearsonr(*profiles[:2]).statistic, abs=1e-5)


def test_thin_periods_are_not_taken_for_a_band():
    rng, noise = np.random.default_rng(0), np.where(np.arange(20) % 7 == 4, 4, 1)[:, None]
    copies = [yearly(noise * rng.normal(size=(20, 101))) for _ in range(100)]
    plain, fair = (
        np.mean([find_turn({}, {"vectors": way(each)}, []).row["p"] < 0.05 for each in copies])
        for way in (lambda series: series, weighted)
    )
    assert fair <= min(0.08, plain)


def test_two_series_that_only_share_a_trend_do_not_correlate():
    rng = np.random.default_rng(0)

    def correlate(link):
        outside, own = rng.normal(0.5, 1, (2, 40)).cumsum(axis=1)
        values = link * outside + own
        row = by_year({}, {"vectors": yearly(values[:, None])}, dict(enumerate(outside, 1950)))[0][
            0
        ]
        assert row["r"] == pytest.approx(
            stats.pearsonr(*signal.detrend([outside, values])).statistic
        )
        return row

    null, linked = (pd.DataFrame(correlate(link) for _ in range(200)) for link in (0, 5))
    assert null["r_with_trends"].median() > 0.8
    assert (null["p"] < 0.05).mean() <= 0.08
    assert (linked["low"] > 0).mean() > 0.9


def test_a_table_by_word_is_correlated_across_and_within_words():
    rng, periods = np.random.default_rng(0), periods_of((1900, 1939), 120)
    own, noise = rng.normal(size=(30, 1)), rng.normal(size=(2, 30, 4))
    outside, lean = own + noise[0] + np.arange(4), own + noise[1] / 9 + np.arange(4)
    bias = pd.DataFrame(
        {"word": f"w{w}", "bias": lean[w, p], "first_day": period.first_day}
        | dict(zip(("start", "end"), period.years, strict=True))
        for w in range(30)
        for p, period in enumerate(periods)
    ).assign(comparison="c", target="t", source="s")
    values = [(f"w{w}", 1900 + 10 * p, outside[w, p]) for w, p in np.ndindex(30, 4)]
    empty = stack([], CORRELATIONS)
    table = correlate_series(empty, empty, bias, {"census": values})["series_correlations"]
    assert table["verdict"].tolist() == ["holds", "within noise"]
    assert table["r"][0] == pytest.approx(stats.pearsonr(outside.mean(1), lean.mean(1)).statistic)


@given(st.integers(1600, 2000), st.integers(0, 30), st.integers(1, 40))
def test_periods_cover_the_years_without_gap_or_overlap(first, more, months):
    periods = periods_of((first, first + more), months)
    edges = [[date.fromisoformat(day) for day in period] for period in periods]
    assert (
        sum((b - a).days + 1 for a, b in edges) == (date(first + more + 1, 1, 1) - edges[0][0]).days
    )
    assert periods == sorted(periods)
    assert periods[0].first_day == span_of(str(first)).first_day


def test_an_event_has_a_date_or_a_year_and_a_window_in_either_unit():
    assert Event(date="31 August 1918", window={"months": 6}).windows == (
        ("1918-02-28", "1918-08-30"),
        ("1918-08-31", "1919-02-27"),
    )
    assert (
        Event(year=1918, window=2).windows == Event(date="1918-01-01", window={"years": 2}).windows
    )
    for faulty in (
        {"date": "1918-11"},
        {"date": "03-04-1918"},
        {},
        {"year": 1, "date": "1918-11-11"},
    ):
        with pytest.raises(ValueError, match="`year`"):
            Event(**faulty)


def test_other_events_do_not_change_a_turn(armistice):
    plain = armistice._replace(config=armistice.config.model_copy(update={"events": {}}))
    turns = [of_kind(study.changes(LISTS), "turn").iloc[0] for study in (armistice, plain)]
    assert turns[0]["date"] == turns[1]["date"]
    assert turns[0]["estimate"] == pytest.approx(turns[1]["estimate"], rel=0.05)
