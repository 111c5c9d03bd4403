"""The report of the generated study, in headless Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from studies import JOBS, MARKUP

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def results(finished):
    return finished[0] / "results/herald"


@pytest.fixture(scope="module")
def page(results, tmp_path_factory):
    """The report alone in a folder, as when it is mailed."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    report = shutil.copy(results / "report.html", tmp_path_factory.mktemp("mailed"))
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        page, problems = browser.new_page(offline=True), []
        expect.set_options(timeout=60_000)
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("console", lambda message: message.type == "error" and problems.append(message))
        page.goto(f"file://{report}")
        yield page
        browser.close()
    assert not problems


def test_findings_that_hold_come_first_with_a_figure_and_a_noise_band(page):
    verdicts = page.locator("#findings article").evaluate_all("all => all.map(a => a.className)")
    assert verdicts == sorted(
        verdicts, key=["holds", "not-specific", "within-noise", "not-tested"].index
    )
    card = page.locator(
        "article", has_text="Over all sources, the “jobs” words moved toward “woman”"
    )
    expect(card.locator("svg rect")).to_have_count(1)
    card.scroll_into_view_if_needed()
    assert card.locator("img").evaluate("i => i.decode().then(() => i.naturalWidth)") > 100
    expect(card.locator(".neighbours")).to_have_count(3)
    expect(page.locator("aside")).to_contain_text("The text is thin")


def test_tables_filter_and_sort_and_names_stay_text(page):
    table = page.locator("#table-findings")
    table.scroll_into_view_if_needed()
    table.get_by_label("Filter").fill("onerror level")
    expect(table.locator("tbody tr")).to_have_count(3)
    expect(table.locator("tbody tr").first).to_contain_text(MARKUP)
    table.locator("th", has_text=re.compile("^estimate$")).click()
    expect(table.locator("th.dt-ordering-asc")).to_have_text("estimate")
    cells = table.locator("tbody td:nth-child(7)").all_inner_texts()
    assert list(map(float, cells)) == sorted(map(float, cells))
    assert page.locator("img[src=x]").count() == 0


def test_a_reader_picks_a_word_and_sees_a_line_per_source(page):
    page.locator("#explorer").scroll_into_view_if_needed()
    page.get_by_label("Word", exact=True).fill(JOBS[1].upper())
    expect(page.locator("#charts .gtitle")).to_have_text(f"{JOBS[1]}: woman against man")
    expect(page.locator("#charts .legendtext")).to_have_text(["Het Vrije/人民", "herald"])


def test_passages_are_short_dated_and_kept_out_of_the_report(results):
    report, passages = ((results / name).read_text() for name in ("report.html", "passages.html"))
    quotes = re.findall(r"<blockquote.*?>(.*?)<footer>(19\d\d-\d\d-\d\d)", passages, re.S)
    assert quotes
    assert all(len(text.split()) <= 27 and "<mark>" in text for text, _ in quotes)
    assert "<blockquote" not in report
    assert 'href="passages.html#finding-0"' in report
    assert MARKUP not in report + passages


def test_the_methods_follow_the_config_and_latex_is_escaped(results):
    methods = (results / "report.html").read_text().partition('id="methods"')[2]
    for phrase in (
        "24 dimensions",
        "shared vectors",
        "placebo lists",
        "lean toward woman",
        "seed 1",
        "Wevers, M.",
    ):
        assert phrase in methods
    assert r"=\$gone\$" in (results / "latex/findings.tex").read_text()
