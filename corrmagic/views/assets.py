"""The JavaScript and CSS: packaged in a wheel, and in `js/src` in a checkout."""

from functools import cache
from pathlib import Path


@cache
def asset(name: str) -> str:
    here = Path(__file__).parent
    packaged = here / "live" / "static"
    return ((packaged if packaged.is_dir() else here.parents[1] / "js" / "src") / name).read_text("utf-8")
