"""The two magics, which parse a line, delegate the work and show the result."""

import corrmagic.api  # noqa: F401 (it loads every class of result, which `result_of` chooses among)
