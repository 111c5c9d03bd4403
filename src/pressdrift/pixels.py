"""A figure's PDF as an image."""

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
