"""The JavaScript and CSS: packaged in a wheel, and in `js/src` in a checkout."""

import re
from functools import cache
from pathlib import Path

_LOCAL_IMPORT = re.compile(r'^import .* from "\./(.*)";$', re.MULTILINE)


@cache
def asset(name: str) -> str:
    """A module reaches the page as text, where it has no neighbours to import. So those are pasted in, once each."""
    here = Path(__file__).parent
    packaged = here / "live" / "static"
    folder = packaged if packaged.is_dir() else here.parents[1] / "js" / "src"
    pasted = set()

    def text_of(module: str) -> str:
        if module in pasted:
            return ""
        pasted.add(module)
        return _LOCAL_IMPORT.sub(lambda found: text_of(found[1]), (folder / module).read_text("utf-8"))

    return text_of(name)
