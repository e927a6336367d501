"""How often each planted fault gets its warning, and how often clean data gets one.

uv run python benchmarks/findings.py [samples per cell]
"""

import sys
from collections import Counter
from collections.abc import Callable

import numpy as np

import corrmagic as cm

Rng = np.random.Generator
Columns = tuple[np.ndarray, ...]  # x, y and perhaps a group


def normal(rng: Rng, n: int, low: float = 0.0, high: float = 0.95) -> Columns:
    rho = rng.uniform(low, high)
    x = rng.normal(size=n)
    return x, rho * x + np.sqrt(1 - rho**2) * rng.normal(size=n)


def sorted_by(axis: int, make: Callable[[Rng, int], Columns] = normal) -> Callable[[Rng, int], Columns]:
    def made(rng: Rng, n: int) -> Columns:
        columns = make(rng, n)
        order = np.lexsort((columns[1 - axis], columns[axis]))
        return tuple(column[order] for column in columns)

    return made


def evenly_spaced(rng: Rng, n: int) -> Columns:
    x = np.linspace(-1.7, 1.7, n)
    return x, x + rng.uniform(0.1, 2) * rng.normal(size=n)


def rounded(rng: Rng, n: int) -> Columns:
    step = rng.choice([0.1, 0.25, 0.5])
    return tuple(np.round(column / step) for column in normal(rng, n))


def five_point(rng: Rng, n: int) -> Columns:
    return tuple(np.clip(np.round(1.1 * column + rng.uniform(2.7, 3.6)), 1, 5) for column in normal(rng, n, 0, 0.85))


def slight_bend(rng: Rng, n: int) -> Columns:
    x = rng.normal(size=n)
    return x, x + 0.03 * x**2 + 0.7 * rng.normal(size=n)


def far_row(rng: Rng, n: int) -> Columns:
    x, y = normal(rng, n, 0.4, 0.8)
    x[n // 2], y[n // 2] = 0.9 * np.sqrt(n) + 2, -0.9 * np.sqrt(n)
    return x, y


def masked_group(rng: Rng, n: int) -> Columns:
    x, y = normal(rng, n, 0.4, 0.8)
    rows = rng.choice(n, int(n * rng.uniform(0.05, 0.15)), replace=False)
    x[rows], y[rows] = rng.normal(6, 0.3, len(rows)), rng.normal(-5, 0.3, len(rows))
    return x, y


def curve(shape: Callable[[np.ndarray], np.ndarray], uniform: bool = True) -> Callable[[Rng, int], Columns]:
    def made(rng: Rng, n: int) -> Columns:
        x = rng.uniform(-2, 2, n) if uniform else rng.normal(size=n)
        y = shape(x)
        return x, y / y.std() + 0.25 * rng.normal(size=n)

    return made


def grouped(shift_x: float, shift_y: float, slope: float) -> Callable[[Rng, int], Columns]:
    def made(rng: Rng, n: int) -> Columns:
        group = rng.permutation(np.arange(n) % rng.integers(2, 4))
        x = rng.normal(size=n)
        return x + shift_x * group, slope * x + 0.7 * rng.normal(size=n) + shift_y * group, group

    return made


def two_clouds(rng: Rng, n: int) -> Columns:
    apart = 6 * (rng.random(n) < 0.45)
    return rng.normal(size=n) + apart, rng.normal(size=n) + apart


def lognormal(rng: Rng, n: int) -> Columns:
    return tuple(np.exp(column) for column in normal(rng, n, 0.3, 0.8))


def fan(rng: Rng, n: int) -> Columns:
    x = rng.uniform(1, 10, n)
    return x, x + 0.4 * x * rng.normal(size=n)


def ring(rng: Rng, n: int) -> Columns:
    angle, radius = rng.uniform(0, 2 * np.pi, n), rng.normal(1, 0.1, n)
    return radius * np.cos(angle), radius * np.sin(angle)


def cross(rng: Rng, n: int) -> Columns:
    x = rng.uniform(-1, 1, n)
    return x, x * rng.choice([-1, 1], n) + 0.1 * rng.normal(size=n)


def stripes(rng: Rng, n: int) -> Columns:
    x = rng.uniform(-1, 1, n)
    return x, x + rng.integers(0, 4, n) + 0.08 * rng.normal(size=n)


def random_walks(rng: Rng, n: int) -> Columns:
    return rng.normal(size=n).cumsum(), rng.normal(size=n).cumsum()


def noisy_trends(rng: Rng, n: int) -> Columns:
    time = np.linspace(0, 6, n)
    return time + rng.normal(size=n), time + rng.normal(size=n)


CLEAN = {
    "normal": normal,
    "evenly spaced x": evenly_spaced,
    "sorted by x": sorted_by(0),
    "sorted by y": sorted_by(1),
    "rounded": rounded,
    "rounded, sorted by x": sorted_by(0, rounded),
    "five-point scales": five_point,
    "a slight bend": slight_bend,
}
# name: (the warning it should get, the fewest rows it is tried at, the generator)
FAULTS = {
    "one far row": ("influential", 40, far_row),
    "a group that masks itself": ("influential", 40, masked_group),
    "parabola": ("curved", 40, curve(np.square)),
    "parabola, normal x": ("curved", 40, curve(np.square, uniform=False)),
    "exponential": ("curved", 40, curve(np.exp)),
    "S-curve": ("curved", 40, curve(lambda x: np.tanh(3 * x))),
    "reversal within groups": ("simpson", 40, grouped(3, 4, -0.7)),
    "parallel groups": ("clusters", 40, grouped(0, 3, 0.7)),
    "two clouds, no column": ("clusters", 40, two_clouds),
    "lognormal": ("skewed", 40, lognormal),
    "fan": ("uneven-spread", 150, fan),
    "ring": ("structure", 150, ring),
    "cross": ("structure", 150, cross),
    "stripes": ("structure", 150, stripes),
    "random walks": ("serial", 150, random_walks),
    "two noisy trends": ("serial", 150, noisy_trends),
}


def warnings_for(make: Callable[[Rng, int], Columns], n: int, seed: int) -> frozenset[str]:
    """On a random scale and offset, beside a category column that means nothing."""
    rng = np.random.default_rng([n, seed])
    x, y, *group = make(rng, n)
    data = {
        name: (values + rng.choice([0, 100, -1e6])) * 10 ** rng.uniform(-6, 6) for name, values in zip("xy", (x, y))
    }
    data |= {"useless": rng.choice(list("abcd"), n)} | dict(zip(["group"], group))
    return frozenset(f.code for f in cm.corr("x", "y", data=data).findings if f.level == "warning")


def table(title: str, sizes: tuple[int, ...], rows: dict[str, list[str]]) -> None:
    print(f"\n| {title} | " + " | ".join(f"{n:,}" for n in sizes) + " |\n|---|" + "--:|" * len(sizes))
    for name, cells in rows.items():
        print(f"| {name} | " + " | ".join(cells) + " |")


def main(samples: int) -> None:
    mistakes: Counter[tuple[str, str]] = Counter()

    def share(name: str, make: Callable[[Rng, int], Columns], n: int, code: str | None) -> str:
        found = [warnings_for(make, n, seed) for seed in range(samples)]
        mistakes.update(
            (name, "+".join(sorted(codes)) or "nothing") for codes in found if (code not in codes if code else codes)
        )
        return f"{sum(code in codes if code else bool(codes) for codes in found) / samples:.1%}"

    sizes: tuple[int, ...] = (40, 150, 1000)
    rows = {
        f"{name} → `{code}`": [share(name, make, n, code) if n >= fewest else "" for n in sizes]
        for name, (code, fewest, make) in FAULTS.items()
    }
    table("Planted fault, found at this many rows", sizes, rows)
    sizes = (20, 50, 200, 2000, 100_000)
    table(
        "Clean data, warned of at this many rows",
        sizes,
        {k: [share(k, v, n, None) for n in sizes] for k, v in CLEAN.items()},
    )
    print(
        "\nCommonest mistakes:",
        *(f"{name}: {got} ({times})" for (name, got), times in mistakes.most_common(16)),
        sep="\n  ",
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
