import datetime

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from pressdrift.inputs.paths import date_in_path, match_path
from pressdrift.parsing.dates import parse_date

days = st.dates(datetime.date(1600, 1, 1), datetime.date(2099, 12, 31))
CLEAR = [
    "%Y-%m-%d", "%Y.%m.%d", "%Y/%m/%d", "%Y%m%d", "%Y%m%d.0", "%Y年%m月%d日", "%d %B %Y",
    "%B %d, %Y", "%d-%b-%Y", "%A %d %B %Y", "%Y-%m-%dT23:59:59.123-0500", " %Y-%m-%d 00:00 ",
    "%a, %d %b %Y 10:00:00 +0100", "%Y%m%d120000",
]  # fmt: skip


@given(days)
def test_every_clear_spelling_gives_the_iso_date(day):
    for layout in CLEAR:
        assert parse_date(day.strftime(layout)) == (day.year, day.isoformat()), layout


@given(days, st.sampled_from(["%d-%m-%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_day_and_month_are_never_guessed(day, layout):
    date = parse_date(day.strftime(layout))
    is_clear = day.day > 12 or day.day == day.month
    assert date.year == day.year
    assert (date.text == day.isoformat()) == is_clear
    assert parse_date(day.strftime(layout + " 9:30 PM")) == date


@given(days, st.integers(0, 99), st.sampled_from(["%d-%m-%y", "%m/%d/%y", "%d %b %y"]))
def test_two_digit_years_need_a_format_and_a_century(day, offset, layout):
    text = day.strftime(layout)
    with pytest.raises(ValueError, match="date_format"):
        parse_date(text)
    with pytest.raises(ValueError, match="century_start"):
        parse_date(text, layout)
    assert parse_date(text, layout, day.year - offset) == (day.year, day.isoformat())


@given(st.text(alphabet="0123456789-/.: Tmay年²٣", max_size=24))
def test_any_text_gives_a_plausible_year_or_none_or_advice(text):
    try:
        date = parse_date(text)
    except ValueError as error:
        date, message = None, str(error)
    else:
        message = "date_format"
    assert "date_format" in message
    assert date is None or (1000 <= date.year < 2100 and str(date.year) in date.text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1955.0", "1955"),
        ("1,955", "1955"),
        ("１９５５", "1955"),
        ("一九五五年", "1955"),
        ("195504", "1955-04"),
        ("1955-00-00", "1955"),
        ("1955-02-30", "1955-02"),
        ("maandag 3 oktober 1955", "1955-10-03"),
        ("3 maart 1955", "1955-03-03"),
        ("3/4/1955", "03-04-1955"),
        ("3 juin 1955", "1955-06-03"),
        ("mar. 7 août 1955", "1955-08-07"),
        ("3. MÄRZ 1955", "1955-03-03"),
        ("3 de enero de 1955", "1955-01-03"),
        ("Sept. 3rd, 1955", "1955-09-03"),
        ("3 czerwca 1955", "1955"),
        ("Vol. 3 no. 4 1955", "1955"),
        ("No. 12, April 1955", "1955-04"),
        ("3-10 April 1955", "1955-04"),
        ("March-April 1955", "1955"),
        ("Marriages 1955", "1955"),
        ("1955-1956", None),
        ("9999-99-99", None),
        ("unknown", None),
    ],
)
def test_odd_dates(text, expected):
    date = parse_date(text)
    assert (date and date.text) == expected


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("20182", "excel"),
        ("-465436800", "unix"),
        ("-465436800000", "unix_ms"),
        ("03041955", "%d%m%Y"),
    ],
)
def test_runs_of_digits_need_a_format(text, layout):
    with pytest.raises(ValueError, match="date_format"):
        parse_date(text)
    assert parse_date(text, layout).text == "1955-04-03"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("1883-09-15-ID-23723327-1901.txt", "1883-09-15"),
        ("19191016.txt", "1919-10-16"),
        ("dump/VVD_1981.txt", "1981"),
        ("Unie 55+; AOV_1998.txt", "1998"),
        ("Theresa May_2017.txt", "2017"),
        ("1955/May/03/p.txt", "1955-05-03"),
        ("herald May 3, 1955.txt", "1955-05-03"),
        ("1955/04/03-04-1955.txt", "03-04-1955"),
        ("batch_1962/data/sn00000001/00200000001/1905030401/1871.xml", "1905-03-04"),
        ("1950-1959/1955/04/03/seq-1/ocr.txt", "1955-04-03"),
        ("1955/04/herald_1955.txt", "1955-04"),
        ("kranten_1955.zip/page.txt", "1955"),
        ("herald 3 April 1955.txt", "1955-04-03"),
        ("1963-01-01_1962年的成就.md", "1963-01-01"),
        ("1950s/page.txt", None),
        ("1950-1959/page.txt", None),
        ("ddd_010097934.txt", None),
    ],
)
def test_dates_in_paths(name, expected):
    found = date_in_path(name)
    assert (found and parse_date(found).text) == expected


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("1955/1872.txt", "1872 or 1955"),
        ("Senioren 2000_1998.txt", "1998 or 2000"),
        ("1950-1959.txt", "1950 or 1959"),
        ("kranten_1955/article_1962.txt", "1955 or 1962"),
        ("dump-2024-01-05/VVD_1981.txt", "1981 or 2024-01-05"),
        ("1955/04/03/What happened on 1945-05-05.txt", "1945-05-05 or 1955-04-03"),
        ("1955/04/03/1955-04-02.txt", "1955-04-02 or 1955-04-03"),
        ("report_1955_scanned_2019-03-01.txt", "1955 or 2019-03-01"),
    ],
)
def test_dates_that_disagree_in_a_path_are_refused(name, dates):
    with pytest.raises(ValueError, match=f"{dates}.*path_pattern"):
        date_in_path(name)


@given(days, st.sampled_from(["%Y/%m/%d", "%Y/%-m/%-d", "%Y/%m%d", "%Y/%Y-%m/%d", "%Y/%Y%m%d"]))
def test_folders_give_every_day_of_the_year(day, layout):
    name = f"paper/{day.strftime(layout)}/a.txt"
    assert date_in_path(name) == day.isoformat()


def test_a_pattern_takes_the_whole_date():
    assert match_path("{date}/**", "1955/12/01/a/b.txt") == {"date": "1955/12/01"}


@given(days, st.sampled_from(["pl", "hr", "fi", "it", "pt", "ru", "sv", "ca", "fr", "cs"]))
def test_months_are_read_in_the_studys_language(day, language):
    for width in ("long", "full"):
        text = format_date(day, width, language)
        assert parse_date(text, language=language) == (day.year, day.isoformat()), text


def test_a_year_among_serial_numbers_is_no_day():
    assert parse_date("1955", "excel", 1950).text == parse_date("1955", "unix").text == "1955"
    with pytest.raises(ValueError, match="excel_days"):
        parse_date("1955", "excel", 1900)
    assert parse_date("1955", "excel_days", 1900).text == "1905-05-08"
    assert parse_date("1955-00", "excel", 1900).text == "1955"


@pytest.mark.parametrize("source", ["VVD", "Senioren 2000", "Lijst 21_Islam", "Ratelband.nl"])
@pytest.mark.parametrize("date", ["1998", "1955_04_03", "03-04-1955"])
def test_a_pattern_splits_source_and_date(source, date):
    found = match_path("{source}_{date}", f"all/{source}_{date}.txt.gz")
    assert found == {"source": source, "date": date}
