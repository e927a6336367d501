"""Made-up pairs for testing the checks. They share nothing with the benchmark that the checks were tuned on."""

import numpy as np


def heights(rng, n):
    parent = rng.normal(172, 7, n)
    return parent, 60 + 0.65 * parent + rng.normal(0, 5, n)


def in_whole_centimetres(rng, n):
    return np.round(heights(rng, n))


def sorted_by_outcome(rng, n):
    x, y = heights(rng, n)
    return x[np.argsort(y)], np.sort(y)


def doses(rng, n):
    dose = np.sort(rng.choice([0, 10, 20, 30, 40, 50, 60, 70], n))
    return dose, 3 + 0.1 * dose + rng.normal(0, 2, n)


def agreement_scales(rng, n):
    attitude = rng.normal(size=n)
    return [np.digitize(attitude + rng.normal(0, 0.8, n), [-1.8, -1, -0.3, 0.3, 1, 1.8]) for _ in "xy"]


def slipped_decimal_point(rng, n):
    x, y = heights(rng, n)
    y[n // 3] /= 10
    return x, y


def in_inches(rng, n):
    x, y = heights(rng, n)
    x[:: n // 8] /= 2.54
    return x, y


def best_temperature(rng, n):
    temperature = rng.uniform(10, 40, n)
    return temperature, 50 - 0.15 * (temperature - 28) ** 2 + rng.normal(0, 4, n)


def diminishing_returns(rng, n):
    spent = rng.uniform(0, 100, n)
    return spent, 80 * spent / (12 + spent) + rng.normal(0, 3, n)


def harder_cases_get_more(rng, n):
    severity = rng.integers(0, 3, n)
    dose = rng.normal(20 + 12 * severity, 4)
    return dose, 0.8 * dose - 25 * severity + rng.normal(0, 3, n), severity


def two_price_lists(rng, n):
    is_premium = rng.integers(0, 2, n)
    size = rng.uniform(40, 120, n)
    return size, 3 * size + 150 * is_premium + rng.normal(0, 25, n), is_premium


def two_species(rng, n):
    is_large = rng.random(n) < 0.35
    return rng.normal(20 + 14 * is_large, 2), rng.normal(5 + 7 * is_large, 1)


def incomes(rng, n):
    income = rng.lognormal(10, 1.1, n)
    return income, income**0.7 * rng.lognormal(0, 0.8, n)


def errors_grow_with_size(rng, n):
    size = rng.uniform(10, 200, n)
    return size, size * rng.normal(2, 0.6, n)


def oval(rng, n):
    angle = rng.uniform(0, 2 * np.pi, n)
    return 5 * np.cos(angle) + rng.normal(0, 0.35, n), 2 * np.sin(angle) + rng.normal(0, 0.15, n)


def share_prices(rng, n):
    return 100 + rng.normal(0.05, 1, (2, n)).cumsum(axis=1)


HARMLESS = {make.__name__: make for make in (heights, in_whole_centimetres, sorted_by_outcome, doses, agreement_scales)}
_CODES = {
    slipped_decimal_point: "influential",
    in_inches: "influential",
    best_temperature: "curved",
    diminishing_returns: "curved",
    harder_cases_get_more: "simpson",
    two_price_lists: "clusters",
    two_species: "clusters",
    incomes: "skewed",
    errors_grow_with_size: "uneven-spread",
    oval: "structure",
    share_prices: "serial",
}
MISLEADING = {make.__name__: (code, make) for make, code in _CODES.items()}
