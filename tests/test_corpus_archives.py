"""What historians download, read with no option beyond the path."""

import json
import tarfile
from collections import Counter
from html import escape

import archives as made
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from samples import alto, pack, read, rows, write

from pressdrift.config.corpus import CorpusEntry
from pressdrift.corpus import files_read_with, list_files
from pressdrift.corpus.alto import Page
from pressdrift.errors import UserError

CONTAINERS = ["news", "news.zip", "news.tar.gz"]
PAGES = {
    "1858/text/1.xml": made.page({"a": "Herald daily", "b": "she spoke", "c": "buy soap"}),
    "1858/text/2.xml": made.page({"a": "of votes", "b": "he left early"}),
}
LINKS = ["file://./text/1.xml", "file://./text/2.xml"]
# Europeana and Luxembourg name blocks within the articles.
BY_BLOCK = made.mets(
    LINKS,
    f'<div TYPE="TITLE_SECTION">{made.area(1, "a")}</div><div TYPE="SECTION">'
    f'<div TYPE="ARTICLE"><div>{made.area(1, "b")}</div>{made.area(2, "a")}</div>'
    f'<div TYPE="ADVERTISEMENT">{made.area(1, "c")}</div></div>'
    f'<div TYPE="ARTICLE">{made.area(2, "b")}{made.area(2, "b.1", "b.2")}{made.area(1, "b")}</div>',
    "07.12.1858",
)
# The British Library links each article to ranges of words.
RANGES = {
    "x": [(1, "b.0", "b.1"), (2, "a.0", "a.1")],
    "y": [(1, "c.0", "c.1")],
    "z": [(2, "b.0", "b.2")],
}
BY_LINK = made.mets(
    LINKS,
    '<div ID="x" TYPE="ARTICLE"/><div ID="y" TYPE="ADVERT"/><div ID="z" TYPE="ARTICLE"/>',
    rest='<structMap TYPE="PHYSICAL">'
    + "".join(
        f'<div ID="p{k}">{"".join(made.area(*r) for r in v)}</div>' for k, v in RANGES.items()
    )
    + "</structMap>"
    + "".join(
        f'<smLinkGrp><smLocatorLink xlink:href="#{k}"/>'
        f'<smLocatorLink xlink:href="#p{k}"/></smLinkGrp>'
        for k in RANGES
    ),
)
ARTICLES = [
    ("Herald", "1858-12-07", "she spoke\nof votes"),
    ("Herald", "1858-12-07", "he left early"),
]


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("mets", [BY_BLOCK, BY_LINK], ids=["blocks", "links"])
def test_mets_gives_each_article_once_without_advertisements(tmp_path, container, mets):
    files = PAGES | {"1858/x-METS.xml": mets, "1858/txt/1.txt": "Herald daily she spoke buy soap"}
    path = pack(tmp_path / container, files)
    assert rows(path) == ARTICLES
    assert read(path)[1].skipped["not an article: advertisement"] == 1
    assert [text for *_, text in rows(path, filters="category = advertisement")] == ["buy soap"]
    assert len(rows(path, format="alto")) == 2


@pytest.mark.parametrize("container", CONTAINERS)
def test_issues_that_share_a_folder_keep_their_own_pages(tmp_path, container):
    files = {}
    for day in "12":
        article = f'<div TYPE="article">{made.area(1, "a")}</div>'
        files[f"{day}.xml"] = made.page({"a": f"day {day}"})
        files[f"{day}_mets.xml"] = made.mets([f"{day}.xml"], article, f"1858-12-0{day}")
    found = rows(pack(tmp_path / container, files))
    assert found == [("Herald", f"1858-12-0{day}", f"day {day}") for day in "12"]


def test_a_mets_file_stands_for_its_pages(tmp_path):
    pack(tmp_path, PAGES | {"1858/mets.xml": BY_BLOCK})
    entry = CorpusEntry(path=str(tmp_path))
    assert list_files(entry) == [tmp_path / "1858/mets.xml"]
    assert files_read_with(entry, *list_files(entry)) == [tmp_path / name for name in PAGES]
    assert rows(tmp_path / "**/mets.xml") == ARTICLES
    (tmp_path / "1858/text/1.xml").rename(tmp_path / "1858/text/9.xml")
    documents, tally = read(tmp_path)
    assert (documents, tally.skipped["XML not in its issue's METS"]) == ([], 1)


def test_a_misnamed_mets_file_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"issue\.xml.*mets\.xml"):
        read(pack(tmp_path / "a", PAGES | {"1858/issue.xml": BY_BLOCK}))
    with pytest.raises(UserError, match="name of a METS file"):
        read(pack(tmp_path / "b", {"1986-10-27 Mets.xml": alto(["win"])}))


@pytest.mark.parametrize("container", CONTAINERS)
def test_chronicling_america_has_each_page_once(tmp_path, container):
    bulk, batch = "sn00000001/1905/12/04/ed-1/seq-1", "data/sn00000002/00200000001/1905030401"
    mets = made.mets(
        ["./1871.xml"], date="1905-03-04", title='<identifier type="lccn">s</identifier>'
    )
    files = {f"{bulk}/ocr.txt": "house\nkeeper", f"{bulk}/ocr.xml": alto(["housekeeper"])}
    files |= {f"{batch}/1871.xml": alto(["news"]), f"{batch}/1905030401.xml": mets}
    files |= {f"{batch}/1905030401_1.xml": mets, "data/batch.xml": "<batch/>"}
    assert sorted(rows(pack(tmp_path / container, files))) == [
        ("The herald (Ohio)", "1905-03-04", "news"),
        ("sn00000001", "1905-12-04", "housekeeper"),
    ]


def test_a_tar_whose_xml_comes_late_counts_no_page_twice(tmp_path):
    texts = {f"txt/1955_p{n}.txt": "a" for n in range(300)}
    assert len(rows(pack(tmp_path / "a.tar", texts | {"alto/1955_p0.xml": alto("a")}))) == 300
    late = {"1955/ocr.txt": "a"} | texts | {"1955/ocr.xml": alto("a")}
    with pytest.raises(UserError, match="unpack"):
        read(pack(tmp_path / "b.tar", late))


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize("links", [None, [], ["page/1.xml", "alto/1.xml"]])
def test_a_transkribus_export_has_each_page_once(tmp_path, container, links):
    files = {"1955/page/1.xml": made.page_xml(["she", "spoke"]), "1955/txt/1.txt": "she spoke"}
    files["1955/alto/1.xml"] = alto(["she", "spoke"])
    if links is not None:
        files["1955/mets.xml"] = made.mets(links, date="", title="")
    found = rows(pack(tmp_path / container, files))
    assert [(date, text.split()) for _, date, text in found] == [("1955", ["she", "spoke"])]


TEXT, DATE = "Zoë & she spoke", "1955-04-03"
TROVE = [made.trove(DATE, TEXT), made.trove(DATE, "buy", "Advertising")]
EXPORTS = {
    "stories.json": made.american_stories(DATE, [TEXT]),
    "api.json": made.api_page([(DATE, TEXT)]),
    "impresso.jsonl": made.impresso(DATE, TEXT) + made.impresso(DATE, "buy", "ad"),
    "trove.ndjson": "\n".join(map(json.dumps, TROVE)),
    "trove3.json": json.dumps({"category": [{"records": {"article": TROVE}}]}),
    "trove2.json": json.dumps({"response": {"zone": [{"records": {"article": TROVE}}]}}),
    "trove.xml": f"<response><article><title>Herald</title><date>{DATE}</date><articleText>"
    f"{escape(TROVE[0]['articleText'])}</articleText></article></response>",
    "proquest.xml": f"<a>{made.proquest(DATE, TEXT)}{made.proquest(DATE, 'b', 'Display Ad')}</a>",
    "studio.xml": f"<RECORD><Obj><NumericDate>{DATE}</NumericDate></Obj><SortTitle>Herald"
    f"</SortTitle><TextInfo><HiddenText>{escape(f'<p>{TEXT}</p>')}</HiddenText></TextInfo></RECORD>",
    "tei.xml": made.tei(f"<p>{escape(TEXT)}</p>"),
    "Herald2016-11-21.TXT": made.nexis_text([("April 3, 1955", TEXT)]),
    "Files (1).DOCX": made.nexis_docx([("April 3, 1955", TEXT)]),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_needs_only_its_path_however_it_was_saved(tmp_path, name):
    content = EXPORTS[name]
    saved = [write(tmp_path / name, content), pack(tmp_path / "a.zip", {name: content})]
    if isinstance(content, str):
        saved.append(write(tmp_path / "windows" / name, "\ufeff" + content.replace("\n", "\r\n")))
        saved.append(write(tmp_path / f"{name}.gz", content))
    if name.endswith(".xml"):
        declared = f'<?xml version="1.0" encoding="UTF-16"?>{content}'.encode("utf-16")
        saved.append(write(tmp_path / "wide" / name, declared))
    if name.endswith(".json"):
        saved.append(write(tmp_path / "tidy" / name, json.dumps(json.loads(content), indent=4)))
    for path in saved:
        assert rows(path) == [("Herald", DATE, TEXT)], path


def test_nexis_is_split_into_articles_with_their_own_dates(tmp_path):
    articles = [("May 3, 1998", "LONDON: She is a nurse."), ("9. Juni 2004", "He is a nurse.")]
    expected = [
        ("Herald", d, t) for d, (_, t) in zip(("1998-05-03", "2004-06-09"), articles, strict=True)
    ]
    for name, export in (("a.txt", made.nexis_text), ("a.docx", made.nexis_docx)):
        file = write(tmp_path / name, export(articles))
        assert rows(file) == expected
        assert (
            rows(file, fields={"text": ["title", "text"]})[1][2] == "A headline\n\nHe is a nurse."
        )
    assert read(write(tmp_path / "1955.docx", made.docx(["my notes"])))[1].skipped.total() == 1


def test_records_reaches_the_list_in_any_json(tmp_path):
    dump = {"paper": "Herald", "result": {"docs": [{"year": 1955, "text": t} for t in "ab"]}}
    file = write(tmp_path / "a.json", json.dumps(dump))
    assert rows(file, records="result.docs") == [("Herald", "1955", t) for t in "ab"]
    assert read(file, records="docs")[1].skipped == {"no records in docs": 1}


def test_tei_gives_what_was_printed_once(tmp_path):
    body = """<head>Herald</head><div type="article"><head>Votes</head><p><hi>S</hi>he wrote
        a <choice><sic>lettre</sic><corr>letter</corr></choice><note>So say we</note> to the
        house<fw>Page 2</fw><lb break="no"/>keeper and the sea-<lb/>
        man.</p></div><div type="ad"><p>Buy soap</p></div>"""
    documents, tally = read(write(tmp_path / "1955.xml", made.tei(body, None)))
    text = "Votes\n\nShe wrote a letter to the housekeeper and the sea-\nman.\n\nSo say we"
    assert [(d.date, d.text) for d in documents] == [("1955", text)]
    assert tally.skipped == {"not an article: other": 1, "not an article: advertisement": 1}
    corpus = f"<teiCorpus>{made.tei('<p>a</p>')}{made.tei('<p>b</p>', '1956')}</teiCorpus>"
    assert [row[1:] for row in rows(write(tmp_path / "a.xml", corpus))] == [
        (DATE, "a"),
        ("1956", "b"),
    ]


def test_page_xml_follows_the_reading_order(tmp_path):
    lines = [f"line{n}" for n in range(12)]
    file = write(tmp_path / "1955-04-03.xml", made.page_xml(lines))
    assert rows(file) == [("study", DATE, "\n".join(lines))]


def test_alto_has_one_hyphen_at_a_break_between_lines_or_blocks(tmp_path):
    page = """<alto><TextBlock><TextLine><String CONTENT="house-"/><HYP CONTENT="-"/></TextLine>
        <TextLine><String CONTENT="keeper"/><String CONTENT="sea"/><HYP CONTENT="-"/></TextLine>
        </TextBlock><TextBlock><TextLine><String CONTENT="man"/></TextLine></TextBlock></alto>"""
    assert rows(write(tmp_path / "1955.xml", page))[0][2] == "house-\nkeeper sea-\nman"


def test_a_word_broken_between_two_areas_is_counted_once():
    half = '<String ID="{}" CONTENT="{}" SUBS_TYPE="HypPart{}" SUBS_CONTENT="seaman"/>'
    data = f"<alto>{half.format('a', 'sea', 1)}<HYP/>{half.format('b', 'man', 2)}</alto>"
    page = Page.parse(data.encode(), "")
    assert [page.text(*span) for span in page.spans("ab").values()] == ["seaman", ""]


@given(
    st.lists(st.text("aé妇<>&'\"=!-#;", min_size=1), min_size=1, max_size=6),
    st.sampled_from(["UTF-8", "UTF-16", "ISO-8859-1", "windows-1252"]),
    st.sampled_from(["", "a:"]),
    st.sampled_from(["", '<!-- <String CONTENT="x"/> -->', '<![CDATA[<String CONTENT="x"/>]]>']),
    st.sampled_from(['CONTENT="{}"', "CONTENT = '{}'", 'SUBS_CONTENT="x"\nCONTENT="{}" WC=">"']),
)
def test_alto_has_the_words_that_a_tree_has(words, encoding, prefix, aside, attributes):
    strings = "".join(
        f'<{prefix}String {attributes.format(escape(word))}><Glyph CONTENT="g"/></{prefix}String>'
        for word in words
    )
    text = f'<?xml version="1.0" encoding="{encoding}"?><{prefix}alto xmlns:a="urn:a">'
    data = f"{text}{aside}{strings}</{prefix}alto>".encode(encoding, "xmlcharrefreplace")
    in_tree = [string.get("CONTENT") for string in etree.fromstring(data).iter("{*}String")]
    assert Page.parse(data, "").text().split() == in_tree == words


def test_real_issues_have_the_articles_that_their_libraries_list(reference):
    documents, tally = read(reference / "corpora/whole-issues.tar.xz")
    for date, paper, articles in (
        ("1832-11-23", "The Liverpool Standard and General Commercial Advertiser", 54),
        ("1858-12-07", "Luxemburger Zeitung – Journal de Luxembourg", 12),
        ("1821-08-01", "Le Journal des Débats politiques et littéraires", 10),
    ):
        assert [d.source for d in documents if d.date == date] == [paper] * articles
    assert tally.skipped["not an article: advertisement"] == 1 + 5 + 3
    assert len({d.date for d in documents if d.year in (1750, 1813, 1876)}) == 3
    nexis = [d for d in documents if d.year > 2000]
    assert sorted(d.year for d in nexis) == [2010] * 10 + [2019] * 10
    for added in (
        "LENGTH:",
        "Length:",
        "LOAD-DATE",
        "Load-Date",
        "All Rights",
        "BYLINE",
        "Job Number",
    ):
        assert not any(added in d.text for d in nexis)


@pytest.mark.parametrize("library", ["british-library", "europeana", "luxembourg"])
def test_real_articles_together_have_their_pages_words_once(reference, tmp_path, library):
    with tarfile.open(reference / "corpora/whole-issues.tar.xz") as archive:
        archive.extractall(tmp_path, (m for m in archive if library in m.name), filter="data")
    items = Counter(w for *_, text in rows(tmp_path, filters="category != x") for w in text.split())
    pages = Counter(
        w for *_, text in rows(tmp_path, format="alto", date="1850") for w in text.split()
    )
    assert (items - pages).total() < 5
    assert items.total() > 0.98 * pages.total()
