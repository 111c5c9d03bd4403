"""What is kept between runs is what would be made afresh, or it is made again."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.analyses.trends import model
from pressdrift.config.analysis import Sampling
from pressdrift.kept import Kept, key_of


def asked(kept, *numbers):
    """Those of the numbers whose square had to be worked out."""
    made = []
    for number in numbers:
        assert kept.json(lambda n=number: made.append(n) or [n * n], number) == [number**2]
    return made


def test_only_new_work_is_done_and_only_unused_work_is_dropped(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert asked(Kept(tmp_path), 1, 2, 1) == [1, 2]
    second = Kept(tmp_path)
    assert asked(second, 2, 3) == [3]
    second.drop_unused()
    assert asked(Kept(tmp_path), 1, 2, 3) == [1]
    assert asked(Kept(tmp_path, forced_at=5), 2) == asked(Kept(), 2) == [2]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_no_damage_to_a_file_gives_another_result(tmp_path):
    asked(Kept(tmp_path), 123)
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
        asked(Kept(tmp_path), 123)
    for size in range(0, len(whole), 50):
        path.write_bytes(whole[:size])
        assert asked(Kept(tmp_path), 123) == [123]


@given(st.integers(0, 999))
def test_a_key_follows_an_arrays_values_and_shape_and_not_its_layout(seed):
    array = np.random.default_rng(seed).normal(size=(4, 6))
    assert key_of(array) == key_of(np.asfortranarray(array))
    others = (array, array.reshape(6, 4), np.nextafter(array, 9), array[:0])
    assert len({*map(key_of, others)}) == len(others)


def test_a_kept_fit_is_the_fresh_one_and_other_data_or_settings_are_fitted(tmp_path, monkeypatch):
    x, y, quick = np.arange(9.0) % 3, np.arange(9.0), Sampling(draws=200, tune=200)
    fresh = model.fit_trend(x, y, quick, 1, kept=Kept(tmp_path))
    monkeypatch.setattr(model, "compiled", lambda: 1 / 0)
    again = model.fit_trend(x, y, quick, 1, kept=Kept(tmp_path))
    np.testing.assert_equal(again, fresh)
    for other in ((x, -y, quick, 1), (x, y, quick, 2), (x, y, Sampling(draws=201, tune=200), 1)):
        with pytest.raises(ZeroDivisionError):
            model.fit_trend(*other, kept=Kept(tmp_path))


def test_a_number_that_is_not_finite_stays_a_number(tmp_path):
    for kept in (Kept(), Kept(tmp_path), Kept(tmp_path)):
        np.testing.assert_equal(kept.json(lambda: [np.nan, np.inf]), [np.nan, np.inf])
