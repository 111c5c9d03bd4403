"""The counts, the placebos, noise over issues, and how they make a verdict."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from newspapers import EVERY_TOPIC, LISTS, MAN, TOPICS, WOMAN, newspaper, train
from planting import Trained
from scipy import sparse, stats
from stores import make_store

from pressdrift.analyses.bias.findings import bias_findings
from pressdrift.analyses.bias.tally import Tally, sides_of
from pressdrift.analyses.findings.tables import verdicts
from pressdrift.stats.evidence import Evidence, pool, weigh
from pressdrift.stats.noise import deal
from pressdrift.stats.panel import LabelSets
from pressdrift.stats.placebos import PlaceboPool
from pressdrift.stats.slopes import slope_noise
from pressdrift.tokens.windows import count_nearby


def first_topic_moves(topic, time):
    return 6 * (time - 0.5) * (topic == 0)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    return train(tmp_path_factory.mktemp("planted"), newspaper(0, first_topic_moves, issues=480))


def trends(study, lists=LISTS):
    return study.judge(lists)[0].query("analysis == 'trend'")


def test_a_planted_trend_holds_by_both_measures_and_others_do_not(planted):
    findings, evidence = planted.judge(EVERY_TOPIC)
    holds = findings.query("analysis == 'trend' and verdict == 'holds'")
    assert holds[["target", "toward", "periods"]].to_numpy().tolist() == [
        [TOPICS[0][0], "woman", 4]
    ]
    rows = evidence.query(f"analysis == 'trend' and target == '{TOPICS[0][0]}'").set_index(
        "measure"
    )
    assert (rows["low"] > 0).all()
    assert 0.7 < rows.loc["counts", "estimate"] < 1.5
    assert (
        holds["estimate"].item() == rows.loc["vectors", "estimate"] > holds["detectable"].item() > 0
    )
    assert findings["detectable"].notna().all()


def test_with_random_dates_about_one_in_twenty_is_beyond_noise(planted):
    text, base, p = planted.models.store, planted.models.shared.base, []
    for rng in map(np.random.default_rng, range(4)):
        findings = Trained.on(text.with_random_dates(rng), planted.config, base).judge(EVERY_TOPIC)[
            0
        ]
        p.append(findings.set_index("analysis")["p"])
    assert 0.01 < (pd.concat(p)["trend"] < 0.05).mean() <= 0.08


def test_changes_that_any_topic_shows_are_not_specific(tmp_path):
    slopes = np.random.default_rng(0).choice([-3, 3], len(TOPICS))
    study = train(tmp_path, newspaper(1, lambda topic, time: slopes[topic] * (time - 0.5)))
    shares = trends(study, EVERY_TOPIC)["verdict"].value_counts(normalize=True)
    assert shares["not specific"] > 0.7
    assert shares.get("holds", 0) <= 0.1


def test_neighbouring_issues_that_are_alike_raise_no_false_alarms(tmp_path):
    moods = np.random.default_rng(0).normal(0, 2, (len(TOPICS), 30))
    study = train(
        tmp_path, newspaper(2, lambda topic, time: moods[topic, int(time * 30)], issues=480)
    )
    evidence = study.judge(EVERY_TOPIC)[1].query("analysis == 'trend' or measure == 'counts'")
    assert (evidence["p"] < 0.05).mean() <= 0.1


def test_separate_vectors_without_shuffles_leave_the_counts(tmp_path):
    trend = trends(train(tmp_path, newspaper(0, first_topic_moves), "separate")).iloc[0]
    assert (trend["verdict"], trend["toward"], np.isnan(trend["low"])) == ("holds", "woman", True)
    assert "counts alone" in trend["note"]


def test_n_grams_are_counted_and_ranked(tmp_path):
    records = newspaper(0, first_topic_moves)
    grams = Counter((" ".join(r["text"].split()[:5]), r["date"][:4]) for r in records)
    rows = "".join(f"{gram}\t{year},{7 * n},1\n" for (gram, year), n in grams.items())
    study = train(tmp_path, rows, "separate", name="5-00000-of-00001")
    table = bias_findings(study.models, study.vocabulary, LISTS, "euclidean", 0)["cooccurrence"]
    early = [(g.split(), 7 * n) for (g, year), n in grams.items() if year < "1960"]
    assert table["near_first"][0] == sum(
        n * np.isin(g, WOMAN).sum() * np.isin(g, TOPICS[0]).sum() for g, n in early
    )
    assert trends(study)["placebo_rank"].item() > 0.9


def test_over_all_sources_names_a_source_that_cannot_be_tested(tmp_path):
    late = [r for r in newspaper(1, source="late") if r["date"] > "1980"]
    table = trends(train(tmp_path, [*newspaper(0, first_topic_moves), *late])).set_index("source")
    assert table["verdict"].to_dict() == {"all": "holds", "herald": "holds", "late": "not tested"}
    assert f"in late: {table.loc['late', 'note']}" in table.loc["all", "note"]


def test_one_very_frequent_word_does_not_decide_the_counts(tmp_path):
    coupon = [
        {"date": f"198{i % 10}-01-01", "text": f"she coupon her coupon {i}"} for i in range(3000)
    ]
    early = [
        {"date": f"195{i % 10}-01-01", "text": f"he coupon his coupon {i}"} for i in range(3000)
    ]
    study = train(tmp_path, [*newspaper(0), *coupon, *early])
    lists = replace(LISTS, targets={"t": [*TOPICS[0], "coupon"]})
    last = bias_findings(study.models, study.vocabulary, lists, "euclidean", 0)[
        "cooccurrence"
    ].iloc[-1]
    plain = np.log(
        last["near_first"] / last["near_second"] / last["all_first"] * last["all_second"]
    )
    assert abs(last["log_odds"]) < plain / 3


def test_the_table_of_counts_has_scipys_odds_ratio(planted):
    table = bias_findings(planted.models, planted.vocabulary, LISTS, "euclidean", 0)["cooccurrence"]
    for row in table.itertuples():
        cells = np.array([[row.near_first, row.near_second], [row.all_first, row.all_second]], int)
        ratio = stats.contingency.odds_ratio(cells, kind="sample")
        assert row.log_odds == pytest.approx(np.log(ratio.statistic), abs=0.01)
        assert row.high - row.low > np.ptp(np.log(ratio.confidence_interval()))


@given(seed=st.integers(0, 20))
def test_pairs_and_passages_are_those_of_a_plain_loop(tmp_path_factory, seed):
    rng = np.random.default_rng(seed)
    texts = [["a", *rng.choice([*"abcde", "long"], rng.integers(1, 40))] for _ in range(6)]
    records = [{"date": 1950 + i, "text": " ".join(text)} for i, text in enumerate(texts)]
    store = make_store(tmp_path_factory.mktemp("pairs"), records, preprocess={"max_length": 3})[0]
    parts, labels = [part for _, part in store.documents().groupby("year")], [*"abd"]
    sets = LabelSets.of({"x": ["a", "d"], "y": ["b", "d"]}, pd.Series(1, labels))
    rival = LabelSets.of({"v": ["c", "a"], "w": ["e"]}, pd.Series(1, labels))
    sides = {"vw": sides_of(rival), "xy": sides_of(sets)}
    nearby = count_nearby(store, parts, ["b", "c"], sides, passages=True)
    pairs, passages, uses = np.zeros((2, 6, 4, 3)), np.zeros((2, 6, 4, 3)), np.zeros((3, 6))
    for part, text in enumerate(texts):
        for i, row in ((i, "bc".find(word)) for i, word in enumerate(text) if word != "long"):
            uses[row, part] += 1
            near = text[max(i - 10, 0) : i] + text[i + 1 : i + 11]
            for k, groups in enumerate(zip(*sets.groups, strict=True)):
                first, second = (sum(word in group for word in near) for group in groups)
                pairs[:, part, k, row] += first, second
                passages[:, part, k, row] += first > second, second > first
    each = sparse.eye_array(3, format="csr")
    assert np.array_equal(nearby.uses, uses)
    assert np.array_equal(Tally.of_pairs(nearby.pairs["xy"], sets).by_list(each), pairs)
    assert np.array_equal(Tally.of_passages(nearby.passages["xy"], sets).by_list(each), passages)


def sparsely_labelled(labels_of):
    """Articles in which labels are rare, and mostly women's."""
    rng = np.random.default_rng(0)
    for record in newspaper(0, issues=480):
        text = [word for word in record["text"].split() if word not in WOMAN + MAN]
        rising = (int(record["date"][:4]) - 1950) / 40 * (np.isin(text, TOPICS[0]).sum() > 7)
        usual = rng.choice(["she", "he"], p=[0.8, 0.2])
        labels = labels_of(usual) if rng.random() < rising else [usual] * (rng.random() < 0.15)
        yield record | {"text": " ".join([*text[:5], *labels, *text[5:]])}


def test_the_lead_finds_a_move_that_leaves_the_odds_as_they_were(tmp_path):
    study = train(tmp_path, sparsely_labelled(lambda _: ["she"] * 4 + ["he"]), "separate")
    findings, evidence = (table.query("analysis == 'trend'") for table in study.judge(LISTS))
    assert findings[["verdict", "toward"]].to_numpy().tolist() == [["holds", "woman"]]
    assert findings["lead_low"].item() > 0
    assert evidence.set_index("measure").loc["counts", "p"] > 0.05


def test_more_labels_in_the_usual_proportion_are_no_trend(tmp_path):
    study = train(tmp_path, sparsely_labelled(lambda usual: [usual]), "separate")
    table = bias_findings(study.models, study.vocabulary, LISTS, "euclidean", 0)["cooccurrence"]
    assert table["lead"].iloc[-1] - table["lead"].iloc[0] > 0.15
    assert trends(study)["verdict"].item() == "within noise"


def test_placebos_have_the_lists_size_frequency_and_coherence(planted):
    source, base = (
        PlaceboPool(planted.models, planted.vocabulary, 0),
        planted.models.shared.base.to_gensim(),
    )

    def coherence(listed):
        return np.linalg.norm(base.get_mean_vector(listed) - base.get_normed_vectors().mean(0))

    for listed in (TOPICS[3], [topic[0] for topic in TOPICS[:12]]):
        drawn = [
            source.words[row > 0].tolist()
            for row in source.draw(listed, LISTS.labels).members.toarray()
        ]
        assert (len(drawn), {len(placebo) for placebo in drawn}) == (400, {len(listed)})
        assert not {*np.ravel(drawn)} & {*listed, *LISTS.labels}
        assert np.mean([*map(coherence, drawn)]) == pytest.approx(coherence(listed), rel=0.25)
        assert source.counts[np.ravel(drawn)].mean() == pytest.approx(
            source.counts[listed].mean(), rel=0.25
        )


@given(st.lists(st.integers(1, 1000), min_size=4, max_size=40), st.integers(1, 4))
def test_a_deal_puts_each_run_in_one_period_and_leaves_none_empty(tokens, periods):
    dealt = deal(np.arange(len(tokens)) * periods // len(tokens), np.array(tokens), 0, 5)
    assert (dealt.sum(axis=1) == 1).all()
    assert dealt.sum(axis=2).all()


def measure(observed, placebos, variance=1.0):
    return Evidence(
        np.array([observed]), np.zeros(1), np.array([variance]), 1000, placebos[:, None]
    )


def test_two_measures_raise_no_more_false_alarms_than_one():
    rng = np.random.default_rng(0)
    draws = (rng.normal(size=(2, 200)) for _ in range(1000))
    rows = pd.DataFrame(
        weigh({}, {"vectors": measure(a[0], a[1:]), "counts": measure(b[0], b[1:])}, []).row
        for a, b in draws
    )
    assert 0.03 < (rows["p"] < 0.05).mean() < 0.065
    assert 0.03 < rows["specific"].mean() < 0.065


def test_measures_that_point_opposite_ways_do_not_hold():
    placebos, row = np.random.default_rng(0).normal(size=100), {"analysis": "trend"}
    found = [
        weigh(row, {"vectors": measure(9, placebos), "counts": measure(c, placebos)}, [])
        for c in (-8, -1)
    ]
    table = verdicts(found, {})
    assert table["verdict"].tolist() == ["not specific", "holds"]
    assert "opposite ways" in table["note"][0]


def test_the_detectable_effect_holds_four_times_in_five():
    rng = np.random.default_rng(0)
    placebos = rng.normal(0, 2, 400)
    effects = rng.normal(measure(0, placebos).detectable, 1, 600)
    rows = pd.DataFrame(weigh({}, {"vectors": measure(e, placebos)}, []).row for e in effects)
    assert ((rows["p"] < 0.05) & rows["specific"]).mean() == pytest.approx(0.8, abs=0.05)


def test_pooled_noise_is_unknown_when_one_sources_is():
    placebos = np.arange(30.0)
    both = pool([measure(1, placebos), replace(measure(4, placebos, 4), weight=2)])
    assert (both.observed[0], both.variance[0]) == pytest.approx((3, 17 / 9))
    assert np.isnan(pool([measure(1, placebos), measure(4, placebos, np.nan)]).test.p[0])


@pytest.mark.parametrize("common", [0, 1, 5])
def test_three_shuffles_pooled_with_placebos_keep_the_share_of_false_alarms(common):
    """All lists move by `common` times their own noise, as they do with their labels' vectors."""
    rng, false, found = np.random.default_rng(common), 0, np.zeros(2)
    for _ in range(600):
        slopes = rng.normal(size=(101, 4)) + common * rng.normal(size=4)
        tests = [slope_noise(slopes[:1].T, np.ones((4, 1)), p) for p in (slopes[1:, 1:], None)]
        for which, (observed, expected, variance, df) in enumerate(tests):
            effects = observed - expected + [0, 4 * np.hypot(1, common)]
            null, planted = 2 * stats.t.sf(np.abs(effects) / np.sqrt(variance), df) < 0.05
            false, found[which] = false + null * (which == 0), found[which] + planted
    assert 0.01 < false / 600 < 0.08
    assert found[0] > found[1]
