"""What --help prints."""

from collections.abc import Iterable

from corrmagic.spec.option import Option
from corrmagic.spec.options import of_magic

_CORR_EXAMPLES = """The scatter plot, its line, R², Pearson, Spearman and Kendall.

    %corr height weight                      two variables
    %corr df["unit price"], np.log1p(df.n)   a comma separates expressions
    %corr -d cars mpg ~ wt --by cyl          y ~ x, with columns of a table
    %corr -d "sales 2024.xlsx" price "units sold"
    %corr -d cars mpg ~ hp --fit curve       a curve, or a robust line
    %corr -d cars mpg ~ hp --control wt      with other columns held fixed
    %corr -d sales y ~ x --time day --changes
    %corr -d cars mpg ~ gearbox              any column: a category, or yes or no
    %corr -d tally admit ~ sex --counts n    each row stands for so many cases
    %corr df                                 every pair of a table
    %corr -d cars mpg ~ *                    what goes with mpg?
    %corr -d cars mpg ~ wt + hp + C(cyl)     several predictors, also categories
    %corr -d cars mpg ~ wt * hp --log y      with an interaction, and a logarithm
    %corr scale_a scale_b --agree            do two measurements agree?
    %corr --truth y_test ridge, forest       R² of any model's predictions
    r = %corr x y                            keep the result

    %%corr
    hours  score
    1      52
    2      61
    4      75"""
_RANKCOMPARE_EXAMPLES = """How ranked lists differ, also when their items do.

    %rankcompare old new                     lists of items, best first, or item → score
    %rankcompare a, b, c                     three or more lists
    %rankcompare bm25.run splade.run -k 10   many queries: files, long tables or {query: list}
    %rankcompare old.run new.run --qrels judged.qrels --measure nDCG@10,AP
    %rankcompare a.run b.run c.run --qrels judged.qrels      a leaderboard, of one run or many
    %rankcompare -d log old new --qrels gold --gate 0.01     a row for each query, with lists in its cells
    %rankcompare --truth exact ivf, hnsw -k 10               recall against an exact search

    %%rankcompare
    old: tea, coffee, cocoa
    new: coffee, tea, mate"""


def help_of(magic: str) -> str:
    examples = _CORR_EXAMPLES if magic == "corr" else _RANKCOMPARE_EXAMPLES
    return f"{examples}\n\n{listed_options(of_magic(magic))}"


def listed_options(options: Iterable[Option]) -> str:
    rows = []
    for option in options:
        usage = f"{', '.join(option.flags)} {option.placeholder}"
        gap = " " * (26 - len(usage)) if len(usage) < 26 else "\n" + " " * 30
        rows.append(f"    {usage}{gap}{option.help}")
    return "\n".join(["Options:", *rows])
