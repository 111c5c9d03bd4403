"""Figures follow a journal's settings, and are reused only while what they show is the same."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from PIL import Image

from pressdrift import plotting
from pressdrift.config.analysis import Event
from pressdrift.config.figures import Figures
from pressdrift.rendering import save_all

DRAWN = []


def line(rows, events):
    DRAWN.append(rows["word"].iloc[0])
    figure, (axis,) = plotting.panels(1, rows["word"].iloc[0])
    axis.plot([1940, 1960], rows["value"])
    plotting.mark_events(axis, events)
    return figure


@pytest.fixture
def draw(tmp_path):
    def run(word="Łódź", value=1.0, year=1950, dpi=50, forced_at=0):
        """Which figures were drawn, and the bytes of all."""
        tables = {"a": {"word": "same", "value": [0, 1]}, "b": {"word": word, "value": [0, value]}}
        events = {"a": {}, "b": {"war": Event(year=year)}}
        drawings = [
            plotting.Drawing((name,), "", partial(line, pd.DataFrame(rows), events[name]))
            for name, rows in tables.items()
        ]
        DRAWN.clear()
        look = plotting.Look(Figures(dpi=dpi))
        save_all(drawings, tmp_path / "figures", look, 1, tmp_path / "kept.zip", forced_at)
        files = {path.name: path.read_bytes() for path in tmp_path.glob("figures/*.p*")}
        return DRAWN.copy(), files

    return run


@pytest.mark.parametrize("change", [{"word": "人民"}, {"value": -1.0}, {"year": 1951}])
def test_only_the_figure_whose_data_changed_is_drawn_again(draw, change):
    _, before = draw()
    assert draw() == ([], before)
    drawn, after = draw(**change)
    assert drawn == [change.get("word", "Łódź")]
    assert {name for name in before if before[name] != after[name]} == {"b.png", "b.pdf"}


def test_a_forced_run_or_a_damaged_archive_draws_the_same_bytes_again(draw, tmp_path):
    first = draw()
    assert draw(forced_at=1) == first
    archive = (tmp_path / "kept.zip").read_bytes()
    for damaged in (b"", archive[:-50], archive[:100] + bytes(100) + archive[200:]):
        (tmp_path / "kept.zip").write_bytes(damaged)
        assert draw(forced_at=1) == first
    drawn, finer = draw(dpi=60, forced_at=1)
    assert (drawn, finer["a.png"] == first[1]["a.png"]) == (first[0], False)


@pytest.mark.parametrize(
    "name", ["The Declaration of Rights and so on", "中华人民共和国婚姻法颁布实施"]
)
@pytest.mark.parametrize("number", [1, 3, 8])
def test_events_are_named_in_a_legend_that_fits_the_figure(name, number):
    plotting.use_style(plotting.Look())
    events = {f"{n} {name}": Event(year=1955 - n) for n in range(number)}
    figure = line(pd.DataFrame({"word": "a", "value": [0, 1]}), events)
    plotting.legend_below(figure)
    figure.draw_without_rendering()
    (legend,) = figure.legends
    assert len(legend.texts) == number
    assert legend.texts[0].get_text().startswith(f"1: {number - 1} " if number > 1 else "0 ")
    assert legend.get_window_extent().width < figure.bbox.width


def mixed():
    figure, (axis,) = plotting.panels(1, "$5 and $^6")
    axis.plot([1950, 1960], [0.5, np.nan], color=plotting.colour_of("b"), label="a line")
    axis.fill_between([1950, 1960], [0, 1], [2, 3], color=plotting.HOLDS, label="a band")
    axis.set_xticks([1950, 1960], ["early", "late"])
    return figure


def named_by_ticks(name):
    figure, (axis,) = plotting.panels(1, "Plain")
    axis.plot(["early", name], [0, 1])
    return figure


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize(("name", "font"), [("Łódź", b"DejaVuSans"), ("人民", b"NotoSansCJK")])
def test_letters_that_only_a_tick_has_get_their_font(tmp_path, name, font):
    drawing = plotting.Drawing(("f",), "", partial(named_by_ticks, name))
    save_all([drawing], tmp_path, plotting.Look(Figures(dpi=50)), 1, tmp_path / "kept.zip", 0)
    assert font in (tmp_path / "f.pdf").read_bytes()


def test_a_journals_settings_are_followed_and_the_csv_has_what_is_drawn(tmp_path):
    settings = Figures(width="85mm", dpi=254, font="serif", greyscale=True, svg=True)
    look = plotting.Look(settings, ("a", "b"))
    save_all([plotting.Drawing(("f",), "", mixed)], tmp_path, look, 1, tmp_path / "kept.zip", 0)
    pixels = np.array(Image.open(tmp_path / "f.png").convert("RGB"))
    assert pixels.shape[1] in (849, 850)
    assert (pixels.min(axis=2) == pixels.max(axis=2)).all()
    assert b"DejaVuSerif" in (tmp_path / "f.pdf").read_bytes()
    assert "$5 and $^6" in (tmp_path / "f.svg").read_text()
    drawn = pd.read_csv(tmp_path / "f.csv")[["series", "x_name", "y", "y_end"]].fillna(-1)
    assert drawn.to_numpy().tolist() == [
        ["a line", "early", 0.5, -1],
        ["a band", "early", 0, 2],
        ["a band", "late", 1, 3],
    ]


def two_cells():
    figure = Figure((2, 1))
    axis = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[])
    axis.imshow([[0, 1]], "gray", aspect="auto", interpolation="none")
    return figure


def test_a_png_has_the_asked_size_and_does_not_blur_the_cells_of_a_matrix(tmp_path):
    look = plotting.Look(Figures(dpi=150))
    save_all([plotting.Drawing(("f",), "", two_cells)], tmp_path, look, 1, tmp_path / "kept.zip", 0)
    image = Image.open(tmp_path / "f.png")
    assert (image.size, round(image.info["dpi"][0])) == ((300, 150), 150)
    row = np.array(image.convert("L"))[75]
    assert ({*row[2:148]}, {*row[152:298]}) == ({0}, {255})
