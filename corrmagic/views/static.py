"""The static copy of a report: what a notebook saves, and what shows wherever no dashboard runs."""

import base64
import secrets
from dataclasses import replace
from typing import Any

from IPython.display import DisplayHandle

from corrmagic.progress import end_progress
from corrmagic.views import html, text
from corrmagic.views.picture.png import png
from corrmagic.views.plot import Slopes
from corrmagic.views.report import Report


def _picture(report: Report, *, narrow: bool = False) -> tuple[str, dict[str, Any]]:
    """Give the PNG in base 64, and the attributes of its image element."""
    image, width = png(report, narrow=narrow)
    alt = " ".join(one.alt for section in report.sections for one in section.pictures if not isinstance(one, Slopes))
    return base64.b64encode(image).decode(), {"width": width, "alt": text.printable(alt)}


def _image(report: Report, *, narrow: bool = False) -> str:
    """Draw the pictures without the words, which stand beside them as text."""
    image, attributes = _picture(replace(report, title="", verdict="", caption="", key_numbers=()), narrow=narrow)
    size = f"width:{attributes['width']}px;max-width:100%"
    return f'<img src="data:image/png;base64,{image}" alt="{html.attribute(attributes["alt"])}" style="{size}">'


def as_one_page(report: Report, *, for_phones: bool = False) -> str:
    """Write a report as a single piece of HTML. With page.css, a phone shows the plots one by one, at its own size."""
    picture = f"<div>{_image(report)}</div>"
    if for_phones:
        apart = [replace(report, pictures=[one], leads_with_overview=False) for one in report.pictures]
        picture += f'<div class="corrmagic-apart">{"".join(_image(one, narrow=True) for one in apart)}</div>'
    return html.saved_copy(report, picture=picture)


class StaticCopy:
    """The copy is two outputs, the picture and then the numbers. Apart from each other, every export can show both."""

    def __init__(self, report: Report, *, has_dashboard: bool) -> None:
        self.key = f"corrmagic-{secrets.token_hex(6)}"  # the class by which the dashboard finds the numbers
        self.revision = 0
        self._classes = f"{self.key} corrmagic-standby" if has_dashboard else ""
        picture, metadata = self._picture_bundle(report)
        progress = end_progress()
        self._picture = progress or DisplayHandle()
        self._numbers = DisplayHandle()
        show_picture = self._picture.update if progress else self._picture.display
        show_picture(picture, metadata=metadata, raw=True)
        self._numbers.display(self._numbers_bundle(report), raw=True)

    def update(self, report: Report) -> None:
        picture, metadata = self._picture_bundle(report)
        self.revision += 1
        self._picture.update(picture, metadata=metadata, raw=True)
        self._numbers.update(self._numbers_bundle(report), raw=True)

    def _picture_bundle(self, report: Report) -> tuple[dict[str, str], dict[str, Any]]:
        image, attributes = _picture(report)
        return {"image/png": image, "text/plain": text.pictures(report)}, {"image/png": attributes}

    def _numbers_bundle(self, report: Report) -> dict[str, str]:
        page = html.saved_copy(report, f"{self._classes} corrmagic-revision-{self.revision}")
        return {"text/html": page, "text/plain": text.without_pictures(report)}
