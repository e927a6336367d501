"""Allowing for having run many tests."""


def bonferroni(pvalue: float, tests: int) -> float:
    return min(pvalue * tests, 1.0)
