"""Reports in headless Chromium: the generated study's, and a large Chinese one's."""

import json
import re
import shutil
import subprocess
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
import yaml
from PIL import Image
from playwright.sync_api import expect, sync_playwright
from samples import write
from studies import JOBS, MARKUP, snakemake

from pressdrift.study import Study

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PAPERS = ["人民日报", "光明日报", "[Extra] & $1", "大公报"]


def write_chinese(folder):
    """Four papers, 13 targets and two events. The first target moves to women, the next leans."""
    entries = map(str.split, files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines())
    nouns = [w for w, n, kind in entries if kind == "n" and len(w) == 2 and int(n) > 2000]
    groups = {"妇女": ["妇女", "母亲", "女儿"], "男子": ["男子", "父亲", "儿子"]}
    nouns = [noun for noun in nouns if noun not in [*groups["妇女"], *groups["男子"]]]
    topics, rng, lines = np.reshape(nouns[:240], (60, 4)), np.random.default_rng(0), []
    for source in PAPERS:
        for month in range(12 * 12):
            for topic in [0, *rng.choice(range(1, 60), 17, replace=False)]:
                share = {0: month / 144, 1: 0.05}.get(topic, 0.5)
                labels = groups["妇女" if rng.random() < share else "男子"]
                text = rng.permutation([*rng.choice(labels, 2), *rng.choice(topics[topic], 6)])
                date = f"{1950 + month // 12}-{1 + month % 12:02}-01"
                lines.append(json.dumps({"date": date, "source": source, "text": "，".join(text)}))
    write(folder / "data/all.jsonl", "\n".join(lines))
    config = {
        "name": "large",
        "title": "四家报纸",
        "language": "zh",
        "corpus": [{"path": "data/all.jsonl", "fields": {"source": "source"}}],
        "years": [1950, 1961],
        "periods": {"coarse": {"years": 4}, "fine": None},
        "training": {"dimensions": 16, "min_count": 3, "sample": 0},
        "controls": {"shuffles": 2},
        "groups": groups,
        "comparisons": {"性别": [*groups]},
        "targets": {words[0]: words for words in topics[:13].tolist()},
        "events": {"选举": {"year": 1954, "window": 2}, "跃进": {"year": 1958, "window": 2}},
        "sampling": {"draws": 100, "tune": 100, "chains": 2},
        "figures": {"dpi": 50},
    }
    write(folder / "config/config.yaml", yaml.safe_dump(config, sort_keys=False))
    return folder


@pytest.fixture(scope="module")
def small(finished):
    return Study(finished[0] / "results/herald")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    snakemake(folder := write_chinese(tmp_path_factory.mktemp("chinese")))
    return Study(folder / "results/large")


@pytest.fixture(params=["small", "large"])
def study(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a study's report; by default alone in a folder, as when it is mailed."""
    pages, problems = [], []

    def open_report(study, alone=True, **options):
        pages.append(page := browser.new_page(offline=True, **options))
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        report = study.layout.report
        page.goto(f"file://{shutil.copy(report, tmp_path) if alone else report}")
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not problems


def test_the_first_screen_says_what_was_studied_and_found_and_the_rest_is_short(study, visit):
    page, target = visit(study), next(iter(study.config.targets))
    expect(page.locator("header")).to_contain_text(re.compile(f"words.*{target}", re.S))
    claim = page.locator("#summary a", has_text=f"The “{target}” words moved toward").first
    expect(claim).to_be_in_viewport()
    expect(page.locator("aside")).to_contain_text("The text is thin")
    expect(page.locator(".grid tr")).to_have_count(1 + len(study.config.targets))
    claims = page.locator("article.holds .claim").all_text_contents()
    assert len(claims) == len(set(claims))
    # Five minutes at 250 words a minute.
    assert sum(len(page.inner_text(s).split()) for s in ("header", "#summary", "#findings")) < 1250
    page.locator(".grid a").last.click()
    expect(page.locator(":target")).to_be_in_viewport()
    assert page.locator("img[src=x]").count() == 0


def test_alone_it_has_no_dead_link_and_gives_its_figures_and_tables(study, visit):
    page = visit(study)
    dead = """all => all.map(a => a.getAttribute("href"))
        .filter(to => to[0] !== "#" || !document.getElementById(to.slice(1)))"""
    assert page.locator("a").evaluate_all(dead) == []
    assert "not sent with this page" in page.text_content("#findings")

    def download(place, kind):
        with page.expect_download() as started:
            page.locator(place).get_by_role("button", name=kind).first.click()
        return started.value.path()

    assert download("article.holds", "PDF").read_bytes().startswith(b"%PDF")
    assert Image.open(download("article.holds", "PNG")).width > 200
    assert len(pd.read_csv(download("article.holds", "CSV"))) > 2
    found = pd.read_csv(download("#table-findings", "CSV"))
    assert np.allclose(found["p"], study.table("findings")["p"], 1e-3, 0, equal_nan=True)


def test_print_has_every_finding_within_the_page(study, visit, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("there is no pdftotext on PATH")
    page = visit(study)
    claims = page.locator("article .claim").all_text_contents()
    page.pdf(path=tmp_path / "a4.pdf", format="A4")
    text = subprocess.check_output(["pdftotext", "-raw", tmp_path / "a4.pdf", "-"], text=True)
    text = "".join(text.split())
    assert len(claims) > 10
    assert [claim for claim in claims if "".join(claim.split()) not in text] == []
    assert text.count("withinnoise") >= (study.table("findings")["verdict"] == "within noise").sum()


def test_tables_filter_by_number_and_sort_blanks_last_with_the_verdict_in_view(study, visit):
    findings, table = study.table("findings"), visit(study).locator("#table-findings")
    table.scroll_into_view_if_needed()
    table.get_by_label("Filter").fill("<0.05")
    expect(table.locator(".dt-info")).to_contain_text(f"of {(findings['q'] < 0.05).sum():,} ")
    table.get_by_label("Filter").fill("")
    table.locator("th.of-p").click()
    expect(table.locator("th.dt-ordering-asc")).to_have_text("p")
    least = table.locator("td.of-p").first.inner_text()
    assert float(least) == pytest.approx(findings["p"].min(), rel=0.01, abs=0)
    table.get_by_label("Filter").fill(least)
    expect(table.locator("td.of-p").first).to_have_text(least)
    table.evaluate("t => { t.querySelector('.scroll').scrollLeft = 0; t.scrollIntoView() }")
    expect(table.locator("td.of-verdict").first).to_be_in_viewport()


def test_a_word_has_lines_and_neighbours_and_an_unknown_one_a_reason(small, visit):
    page = visit(small)
    page.locator("#explorer").scroll_into_view_if_needed()
    page.get_by_label("Word", exact=True).fill(JOBS[1].upper())
    expect(page.locator("#charts .gtitle")).to_have_text(f"{JOBS[1]}: woman against man")
    expect(page.locator("#charts .legendtext")).to_have_text(["Het Vrije/人民", "herald"])
    expect(page.locator("#nearest tr")).to_have_count(8)
    for word, reason in (("constructor", "in none of the study's word lists"), ("null", "“null” ")):
        page.get_by_label("Word", exact=True).fill(word)
        expect(page.locator("#word-status")).to_contain_text(reason)
        expect(page.locator("#charts > *, #nearest tr")).to_have_count(0)


def test_by_keyboard_the_way_back_from_the_passages_leads_to_the_same_place(study, visit):
    page = visit(study, alone=False)
    fold = page.locator("article.holds details[id^=behind]").first
    fold.locator("summary").press("Enter")
    link = fold.get_by_role("link")
    link.scroll_into_view_if_needed()
    link.press("Enter")
    expect(page.locator(":target blockquote mark").first).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()


def test_on_a_phone_nothing_overflows_and_the_plot_is_wide(study, visit):
    page = visit(study, viewport={"width": 360, "height": 700}, has_touch=True)
    page.locator("#explorer").scroll_into_view_if_needed()
    plot = page.locator("#charts .nsewdrag").first
    expect(plot).to_be_attached()
    assert plot.bounding_box()["width"] > 220
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_passages_are_short_dated_and_kept_out_of_the_report(small):
    report, passages = (
        (small.layout.root / f"{n}.html").read_text() for n in ("report", "passages")
    )
    quotes = re.findall(r"<blockquote.*?>(.*?)<footer.*?(19\d\d)", passages, re.S)
    assert quotes
    assert all(len(text.split()) <= 55 and "<mark>" in text for text, _ in quotes)
    assert "<blockquote" not in report
    assert MARKUP not in report + passages


def test_the_methods_name_the_corpus_lists_and_venues_and_no_file(small, visit):
    methods = visit(small).inner_text("#for-a-paper")
    expected = "herald|jobs (jobaa|24 dimensions|placebo lists|lean toward woman|seed 1|Workshop on"
    assert [phrase for phrase in expected.split("|") if phrase not in methods] == []
    assert not re.search(r"\.(txt|csv|jsonl)", methods)


def test_latex_tables_compile_and_fit_a4(study, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on PATH")
    tables = "".join(path.read_text() for path in study.layout.root.glob("latex/*.tex"))
    # pdflatex has no Chinese, and two letters are about as wide as a character.
    body = re.sub("[\u2e80-\u9fff]", "oo", tables)
    start = r"\documentclass[a4paper]{article}\usepackage{booktabs,longtable}\begin{document}"
    (tmp_path / "all.tex").write_text(rf"{start}{body}\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "all.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert (run.returncode, "Overfull \\hbox" in run.stdout) == (0, False), run.stdout[-3000:]
    assert "holds" in body
