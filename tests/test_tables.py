from hypothesis import given
from hypothesis import strategies as st
from pandas import DataFrame

from pressdrift.tables import as_csv, from_blocks, stack

COLUMNS = ["group", "word", "value", "low", "note"]


@st.composite
def blocks(draw):
    size = draw(st.integers(0, 3))
    numbers = st.lists(st.none() | st.floats(-1, 1), min_size=size, max_size=size)
    block = {"word": draw(st.lists(st.text("ab=", min_size=1), min_size=size, max_size=size))}
    block["value"] = draw(st.lists(st.floats(-1, 1), min_size=size, max_size=size))
    optional = {"low": numbers.filter(any), "note": st.sampled_from([None, "a note"])}
    return block | draw(st.fixed_dictionaries({"group": st.just("g")}, optional=optional))


@given(st.lists(blocks(), max_size=4))
def test_blocks_give_the_table_that_stacking_them_does(parts):
    expected = stack(map(DataFrame, parts), COLUMNS)
    assert as_csv(from_blocks(parts, COLUMNS)) == as_csv(expected)
