import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import lexicon, write

from pressdrift.errors import UserError
from pressdrift.lexicons import load_targets, load_words

CATEGORIES = ["posemo", "negemo", "Work"]
terms = st.from_regex(r"[a-zé好]{1,5}( [a-z]{1,3})?\*?", fullmatch=True)
dictionaries = st.dictionaries(terms, st.sets(st.sampled_from(CATEGORIES), min_size=1), min_size=1)


def targets(path, **options):
    return load_targets("liwc", lexicon({"path": str(path), **options}), str.lower)


def by_category(dictionary):
    members = {c: [term for term in dictionary if c in dictionary[term]] for c in CATEGORIES}
    return {category: words for category, words in members.items() if words}


@given(
    dictionary=dictionaries,
    padding=st.integers(1, 3),
    indent=st.sampled_from(["", "\t", "\t\t"]),
    note=st.sampled_from(["", " (Some Words)", "\t\tdescription"]),
    gap=st.sampled_from(["\t", " ", "\t\t"]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\t\t\n\n"]),
)
def test_any_dic_gives_back_its_categories(
    tmp_path_factory, dictionary, padding, indent, note, gap, end
):
    ids = {name: 9 * index + 1 for index, name in enumerate(CATEGORIES)}
    lines = ["\ufeff%", *(f"{indent}{ids[c]:0{padding}}{gap}{c}{note}" for c in CATEGORIES), "%"]
    lines += [
        gap.join([term, *(str(ids[c]) for c in sorted(cs))]) for term, cs in dictionary.items()
    ]
    file = write(tmp_path_factory.getbasetemp() / "any.dic", end.join(lines))
    assert targets(file) == by_category(dictionary)


@given(dictionary=dictionaries, separator=st.sampled_from(",;\t"))
def test_any_dicx_gives_back_its_categories(tmp_path_factory, dictionary, separator):
    rows = [["DicTerm", *CATEGORIES]]
    rows += [[term, *("X" * (c in cs) for c in CATEGORIES)] for term, cs in dictionary.items()]
    file = write(tmp_path_factory.getbasetemp() / "any.dicx", "\n".join(map(separator.join, rows)))
    assert targets(file) == by_category(dictionary)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.dic", "%\n1\tposemo\n2\tnegemo\n%\nhapp*\t1\nkind\t<of>2/1\nlike\t(02 1)1/2\n"),
        ("a.csv", "term,posemo,negemo\nhapp*,x,\nkind,1,0\nlike,,X\n"),
        ("a.csv", "LIWC poster\n\nposemo;negemo\nhapp*;like\nkind;\n"),
    ],
)
def test_each_chosen_category_is_a_target(tmp_path, name, content):
    file = write(tmp_path / name, content)
    assert targets(file, categories="all") == {"posemo": ["happ*", "kind"], "negemo": ["like"]}
    assert targets(file, categories="NegEmo") == {"negemo": ["like"]}
    with pytest.raises(UserError, match="did you mean 'posemo'"):
        targets(file, categories="posmo")


def test_an_empty_column_does_not_hide_the_separator(tmp_path):
    file = write(tmp_path / "a.csv", "posemo,negemo\n,sad\n,wild\n")
    assert targets(file, categories="all") == {"negemo": ["sad", "wild"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("%\n1\ta\n2\tb\n%\nx\t1\t2\n", "set `categories` to some of a, b"),
        ("%\n1\ta\n%\nx\t7\n", "line 4"),
        ("%\n1\ta\n%\nx\n", "line 4"),
        ("%\n1\ta\n01\tb\n%\n", "line 3"),
        ("just\nwords\n", "no LIWC categories"),
    ],
)
def test_bad_dictionaries(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        load_words(lexicon(str(write(tmp_path / "a.dic", content))), str.lower)
