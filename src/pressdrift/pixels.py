"""A figure's PDF as an image."""

from io import BytesIO
from threading import Lock

import pypdfium2
from PIL import Image

POINTS = 72
"""In an inch."""
_ONE_THREAD = Lock()  # PDFium takes no more.


def pixels_of(pdf: bytes, dpi: float, widest: float = float("inf")) -> Image.Image:
    """At that resolution, or at a lower one that makes it `widest` pixels wide."""
    with _ONE_THREAD, pypdfium2.PdfDocument(pdf) as document:
        page = document[0]
        # The size is rounded up, and a PDF's numbers are not exact.
        scale = min(dpi / POINTS, widest / page.get_width()) * (1 - 1e-6)
        image = page.render(scale, no_smoothimage=True).to_pil()
    image.info["dpi"] = (POINTS * scale,) * 2
    return image


def png_of(pdf: bytes, dpi: float) -> bytes:
    """Most figures are all grey, and take a quarter of the time with a palette."""
    image, file = pixels_of(pdf, dpi), BytesIO()
    if (colours := image.getcolors()) and all(len({*colour}) == 1 for _, colour in colours):  # type: ignore[misc]
        image = image.getchannel(0).convert("P")
    image.save(file, "PNG", dpi=(dpi, dpi), compress_level=3)
    return file.getvalue()
