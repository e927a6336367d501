"""Text settings under which users' words appear as typed."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from matplotlib.font_manager import fontManager

INK, QUIET, FAINT, WARNING = "#1f2328", "#59636e", "#e8eaed", "#9a3b00"
_CJK_FAMILIES = (
    *(
        "Noto Sans CJK JP",
        "Noto Sans JP",
        "Source Han Sans",
        "Hiragino Sans",
        "Yu Gothic",
        "Meiryo",
        "MS Gothic",
    ),
    *("IPAexGothic", "IPAGothic", "TakaoGothic", "PingFang SC", "Microsoft YaHei", "Malgun Gothic"),
    *("WenQuanYi Zen Hei", "Droid Sans Fallback", "Arial Unicode MS"),
)


@cache
def _installed_cjk() -> list[str]:
    installed = {font.name for font in fontManager.ttflist}
    return [family for family in _CJK_FAMILIES if family in installed][:2]


@dataclass(frozen=True)
class Font:
    size: float
    colour: str = INK
    weight: Literal["normal", "bold"] = "normal"

    @staticmethod
    def families(text: str) -> tuple[str, ...]:
        fallback = _installed_cjk() if max(text, default="") >= "\u2e80" else []  # large fonts: load only at need
        return ("DejaVu Sans", *fallback)
