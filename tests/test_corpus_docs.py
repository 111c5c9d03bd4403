import re
from pathlib import Path

import pytest
from samples import write

from pressdrift.config.load import load_config

PAGE = (Path(__file__).parents[1] / "docs" / "inputs.md").read_text("utf-8")
EXAMPLES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
STUDY = """
name: example
language: en
years: [1950, 1989]
groups: {woman: [she], man: [he]}
comparisons: {gender: [woman, man]}
"""


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_example_on_the_inputs_page_is_a_valid_config(tmp_path, example):
    key = example.partition(":")[0]
    study = STUDY if key in ("corpus", "vectors") else STUDY + "corpus: [{format: sotu}]"
    config = load_config([write(tmp_path / "a.yaml", study), write(tmp_path / "b.yaml", example)])
    assert getattr(config, key)
