"""The two magics: parse, delegate, show."""

import corrmagic.api  # noqa: F401 (it loads every class of result, which `result_of` chooses among)
