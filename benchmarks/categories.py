"""How often the 95% intervals of η and V hold the truth, and how often p < 0.05 or a warning comes from nothing.

uv run python benchmarks/categories.py [samples per cell]
"""

import sys

import numpy as np
from harness import heading, row

import corrmagic as cm

SIZES = (60, 400)


def as_words(codes):
    return np.char.add("level ", codes.astype(str))


def levels_of(rng, n, count, *, uneven=False):
    shares = 0.55 ** np.arange(count) if uneven else np.ones(count)
    return rng.choice(count, n, p=shares / shares.sum())


def means(count, noise="normal", *, uneven=False):
    def made(rng, n, effect):
        level = levels_of(rng, n, count, uneven=uneven)
        errors = rng.lognormal(0, 0.8, n) if noise == "skewed" else rng.normal(size=n)
        errors *= 1 + level if noise == "growing" else 1
        return as_words(level), effect * (level % 2) + errors

    return made


def counts(across, up, *, uneven=False):
    def made(rng, n, effect):
        x, y = (levels_of(rng, n, count, uneven=uneven) for count in (across, up))
        return as_words(x), as_words(np.where(rng.random(n) < 0.35 * effect, x % up, y))

    return made


KINDS = {
    "η, 4 levels": means(4),
    "η, 20 levels": means(20),
    "η, skewed": means(4, "skewed"),
    "η, the small levels spread most": means(4, "growing", uneven=True),
    "V, 3 × 3": counts(3, 3),
    "V, 10 × 5": counts(10, 5),
    "V, rare levels": counts(6, 5, uneven=True),
}


def main(samples):
    headers = [f"{what}, {n}" for what in ("Coverage", "False p < 0.05", "False warnings") for n in SIZES]
    heading("η and V: as shown (textbook)", "Data", *headers)
    for name, make in KINDS.items():
        truth = cm.corr(*make(np.random.default_rng(0), 500_000, 1)).strength.value
        covered, found, warned = [], [], []
        for n in SIZES:
            related, unrelated = (
                [cm.corr(*make(np.random.default_rng([n, seed]), n, effect)) for seed in range(samples)]
                for effect in (1, 0)
            )
            ends = np.array([(one.strength.ci, one.strength.textbook.ci) for one in related])
            pvalues = np.array([(one.strength.pvalue, one.strength.textbook.pvalue) for one in unrelated])
            covered.append("{:.1%} ({:.0%})".format(*np.mean((ends[..., 0] <= truth) & (truth <= ends[..., 1]), 0)))
            found.append("{:.1%} ({:.0%})".format(*np.mean(pvalues < 0.05, axis=0)))
            has_warning = [any(finding.level == "warning" for finding in one.findings) for one in unrelated]
            warned.append(f"{np.mean(has_warning):.1%}")
        row([name, *covered, *found, *warned])


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
