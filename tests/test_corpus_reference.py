import csv
import tarfile

import pytest
from samples import article, pack, read, rows, write


@pytest.mark.parametrize(
    ("name", "kept", "skipped", "years"),
    [
        ("womans-exponent", 6101, {"no text": 763}, (1872, 1914)),
        ("dutch-manifestos", 452, {"no text": 2}, (1888, 2023)),
        ("peoples-daily-1963-01", 1332, {}, (1963, 1963)),
        ("chinese-government-reports", 52, {"no date": 20}, (1954, 2025)),
    ],
)
def test_real_corpora_load_as_they_are(reference, name, kept, skipped, years):
    pattern = "*_{date}.txt" if name == "dutch-manifestos" else None
    documents, tally = read(reference / "corpora" / f"{name}.tar.xz", path_pattern=pattern)
    found = sorted(document.year for document in documents)
    assert (len(documents), tally.skipped, (found[0], found[-1])) == (kept, skipped, years)


def test_manifestos_have_their_party_in_the_name(reference):
    found = rows(reference / "corpora/dutch-manifestos.tar.xz", path_pattern="{source}_{date}.txt")
    names = {(source, date) for source, date, _ in found}
    assert len(names) == 452
    assert {("Unie 55+; AOV", "1998"), ("Senioren 2000", "1998"), ("VVD", "1981")} <= names


def test_delpher_samples(reference, tmp_path):
    path = reference / "corpora/delpher-samples.tar.xz"
    assert rows(path)[0][:2] == ("Tubantia", "1873-03-15")
    pages = rows(path, format="alto", date="1870")
    assert len(pages) == 5
    assert all(len(text.split()) > 2000 for *_, text in pages)
    assert rows(path, format="delpher", date="1640")[0][2].startswith("Wt Barcelomen")

    with tarfile.open(path) as archive:
        issue = archive.extractfile("delpher-samples/didl/ddd_010097934_didl.xml").read()
    count = issue.count(b"_articletext.xml")
    files = {f"DDD_010097934_{n + 1:04}_articletext.xml": article(n) for n in range(count)}
    documents, tally = read(pack(tmp_path / "issue.zip", {"didl.xml": issue, **files}))
    assert {document[:3] for document in documents} == {
        ("Algemeen Handelsblad", 1870, "1870-01-01")
    }
    assert tally.read == count
    assert tally.skipped["not an article: advertentie"] > 0


def test_real_ngram_strings_lose_only_their_tagged_rows(reference, tmp_path):
    with (reference / "corpora/google-ngram-strings-zh.csv").open(encoding="utf-8") as table:
        strings = list(csv.reader(table))[1:]
    file = write(tmp_path / "a.tsv", "".join(f"{ngram}\t1990\t{n}\t1\n" for ngram, n in strings))
    documents, _ = read(file, format="ngrams")
    plain = [(ngram, int(n)) for ngram, n in strings if "_" not in ngram]
    assert [(document.text, document.weight) for document in documents] == plain != []
