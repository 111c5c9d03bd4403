"""The fonts of figures."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib as mpl
from fontTools import subset
from matplotlib import font_manager
from noto_cjk_sans_otc import FONT_PATH

from pressdrift.config.base import suggest
from pressdrift.errors import UserError
from pressdrift.files import atomic_write, fingerprint

_LATIN = "".join(map(chr, range(0x20, 0x100))) + "–—‘’“”…←→−≤≥"
_PARTS = {
    "glyph_names": True,
    "notdef_outline": True,
    "hinting": False,
    "legacy_kern": True,
    "drop_tables": ["FFTM", "MATH", "GDEF", "GPOS", "GSUB"],
}
# Its place among the ten faces in the file.
_SIMPLIFIED = 2


def _latin_part(font: Path) -> Path:
    """Every PDF cuts its glyphs out of the font, which is slow with all 6,000 to choose from."""
    key = fingerprint(mpl.__version__, _LATIN, _PARTS)
    path = Path(mpl.get_cachedir(), f"latin-{key}.ttf")
    while not path.exists():
        options = subset.Options(**_PARTS)
        part, cutter = subset.load_font(font, options), subset.Subsetter(options)
        cutter.populate(text=_LATIN)
        cutter.subset(part)
        # Another job that writes the same file may take this one's place.
        with suppress(FileNotFoundError), atomic_write(path) as partial:
            part.save(partial)
    return path


def _family(font: str) -> str:
    try:
        if (path := Path(font).expanduser()).is_file():
            font_manager.fontManager.addfont(path)
            return font_manager.FontProperties(fname=path).get_name()
        font_manager.findfont(font_manager.FontProperties(family=[font]), fallback_to_default=False)
    except ValueError, RuntimeError:
        known = suggest(font, sorted(font_manager.get_font_names()))
        raise UserError(
            f"figures.font: '{font}' is no installed font and no font file; {known}"
        ) from None
    return font


def families_for(text: str, first: str | None = None) -> list[str]:
    """Those that the text needs. Matplotlib looks each up for every label that it draws."""
    families = register_fonts(first)
    return families[:-2] if {*text} <= {*_LATIN, "\n"} else families


@cache
def register_fonts(first: str | None = None) -> list[str]:
    """The families to try for each character, in order."""
    latin = _latin_part(Path(mpl.get_data_path(), "fonts/ttf/DejaVuSans.ttf"))
    font_manager.fontManager.ttflist += [
        font_manager.FontEntry(str(latin), name="DejaVu Sans Latin", size="scalable"),
        font_manager.FontEntry(str(FONT_PATH), _SIMPLIFIED, "Noto Sans CJK SC", size="scalable"),
    ]
    return [
        *map(_family, filter(None, [first])),
        "DejaVu Sans Latin",
        "DejaVu Sans",
        "Noto Sans CJK SC",
    ]
