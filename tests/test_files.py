import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.files import safe_name, whole
from pressdrift.progress import Progress
from pressdrift.tables import read_table, write_table


@given(st.sets(st.text(min_size=1), min_size=1, max_size=5) | st.just({"..", "A/B", "A%2FB", "."}))
def test_names_become_distinct_single_path_components(names):
    safe = {safe_name(name) for name in names}
    assert len(safe) == len(names)
    assert not any("/" in name or name.startswith(".") or len(name.encode()) > 250 for name in safe)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail():
        with whole(tmp_path / "table.csv") as partial:
            partial.write_text("half")
            raise OSError

    (tmp_path / "table.csv").write_text("old")
    with pytest.raises(OSError, match=r"^$"):
        fail()
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("table.csv", "old")]


def test_text_stays_text_in_a_spreadsheet_and_reads_back(tmp_path):
    words = ["null", "nan", "None", "NA", "007", "=1+1", "'=1", "-x", "@a", "'t", "人民"]
    write_table(pd.DataFrame({"word": words, "bias": -1.5, "note": None}), tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text("utf-8").splitlines()
    assert lines[6] == "'=1+1,-1.5,"
    assert not any(line[0] in "=+-@" for line in lines)
    table = read_table(tmp_path / "t.csv")
    assert table["word"].tolist() == words
    assert table["note"].isna().all()


def test_a_long_job_shows_tokens_done_and_time_left(caplog):
    progress = Progress("Training", 10_000_000, iter([0, 5, 30]).__next__)
    with caplog.at_level("INFO"):
        progress.advance(500_000)
        progress.advance(1_500_000)
    assert caplog.messages == ["Training: 2.0M of 10M tokens, 2 min left"]
