"""Generated newspapers whose topics lean as a test asks, and their models in memory."""

from dataclasses import replace

import numpy as np
from planting import Text, Trained
from stores import make_config, make_store
from studies import words

from pressdrift.lexicons.wordlists import WordLists

WOMAN, MAN = ["she", "her"], ["he", "his"]
TOPICS = [words(stem, 10) for stem in words("t", 40)]
LISTS = WordLists({"woman": WOMAN, "man": MAN}, {"gender": ("woman", "man")}, {"t": TOPICS[0]})
EVERY_TOPIC = replace(LISTS, targets={topic[0]: topic for topic in TOPICS})


def newspaper(seed, lean=lambda topic, time: 0, source="herald", issues=240):
    """Each article has a topic, and labels that are women's with log odds `lean`."""
    rng = np.random.default_rng(seed)
    for issue in range(issues):
        year, month = divmod(issue * 480 // issues, 12)
        for topic in rng.choice(len(TOPICS), 20, replace=False):
            odds = np.exp(lean(topic, issue / issues))
            labels = WOMAN if rng.random() < odds / (1 + odds) else MAN
            text = [
                *rng.choice(labels, 2),
                *rng.choice(TOPICS[topic], 8),
                *rng.choice(np.ravel(TOPICS), 3),
            ]
            yield {
                "date": f"{1950 + year}-{month + 1:02}-01",
                "source": source,
                "text": " ".join(rng.permutation(text)),
            }


def train(folder, records, vectors="shared", name="data.jsonl", **changes):
    training = {"vectors": vectors, "dimensions": 24, "min_count": 3, "epochs": 1, "sample": 0}
    settings = {"periods": {"fine": None}, "controls": {"shuffles": 0}, "training": training}
    config = make_config(
        **settings
        | {
            "targets": {"t": ["t"]},
            "groups": {"a": ["a"], "b": ["b"]},
            "comparisons": {"c": ["a", "b"]},
        }
        | changes
    )
    store = make_store(
        folder,
        records if isinstance(records, str) else list(records),
        name=name,
        years=config.years,
    )[0]
    return Trained.on(Text(store.folder), config)
