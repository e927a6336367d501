"""The options of both magics, and their help."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Option:
    spelling: str
    value: str  # a placeholder, or choices between bars; empty for a flag
    help: str

    @property
    def flags(self) -> list[str]:
        return self.spelling.split()

    @property
    def name(self) -> str:
        return self.flags[-1].lstrip("-").replace("-", "_")


_COMMON = (
    Option("-d --data", "TABLE", "a data frame or a file; names are then its columns first"),
    Option("-v --var", "NAME", "also store the result in this variable"),
    Option("--title", "TEXT", "the title above the plot"),
    Option("--static", "", "a plain picture, without widgets"),
    Option("--encoding", "NAME", "a file's text encoding, such as cp932"),
    Option("--sheet", "NAME", "the sheet of a workbook"),
    Option("--decimal", ".|,", "the decimal mark of a file or a paste"),
    Option("--help", "", "show this text"),
)
CORR = (
    Option("--by", "COLUMN", "colour the groups, and give each its line and numbers"),
    Option("--label", "COLUMN", "name the points"),
    Option("--exclude", "3,7", "leave out these rows, counted from 0"),
    Option("--log", "x|y|xy", "use a log scale"),
    Option("--truth", "COLUMN", "score the operands as predictions of this"),
    Option("--align", "index|position", "how to pair Series whose indexes differ"),
    Option("--confidence", "0.95", "the level of the intervals"),
    Option("--max-rows", "5_000_000", "above this, DuckDB, Polars or Spark keeps the rows and sends summaries"),
    Option("--dates", "dmy|mdy|ymd", "the order in dates such as 01/02/2024"),
    *_COMMON,
)
RANKCOMPARE = (
    Option("-k", "DEPTH", "compare only the top k"),
    Option("--penalty", "0.5", "what an undecided pair costs in Kendall, from 0 to 1"),
    Option("--persistence", "0.9", "how deep rank-biased overlap looks, between 0 and 1"),
    Option("--qrels", "TABLE", "relevance judgments, for nDCG"),
    Option("--query", "COLUMN", "a long table's column of query ids"),
    Option("--item", "COLUMN", "its column of item ids"),
    Option("--score", "COLUMN", "its column of scores, highest first"),
    Option("--rank", "COLUMN", "or its column of ranks, lowest first; in one table, several: a,b"),
    *_COMMON,
)

_CORR_EXAMPLES = """The scatter plot, its line, R², Pearson, Spearman and Kendall.

    %corr height weight                      two variables
    %corr df["unit price"], np.log1p(df.n)   a comma separates expressions
    %corr -d cars mpg ~ wt --by cyl          y ~ x, with columns of a table
    %corr -d "sales 2024.xlsx" price "units sold"
    %corr df                                 every pair of a table
    %corr -d cars mpg ~ wt + hp              several predictors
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
    %rankcompare old.run new.run --qrels judged.qrels

    %%rankcompare
    old: tea, coffee, cocoa
    new: coffee, tea, mate"""


def _help(examples: str, options: tuple[Option, ...]) -> str:
    rows = [f"    {', '.join(option.flags) + ' ' + option.value:<26}{option.help}" for option in options]
    return "\n".join([examples, "", "Options:", *rows])


CORR_HELP = _help(_CORR_EXAMPLES, CORR)
RANKCOMPARE_HELP = _help(_RANKCOMPARE_EXAMPLES, RANKCOMPARE)
