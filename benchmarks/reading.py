"""Reading files as they are really saved, and refusing those that are too large.

uv run python benchmarks/reading.py
"""

import gzip
import re
import subprocess
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from harness import duration, heading, machine, race, row
from numpy.testing import assert_allclose
from python_calamine import CalamineWorkbook

import corrmagic as cm

REFUSAL = """
import re, sys, time, corrmagic as cm
start = time.perf_counter()
try:
    cm.corr("x", "y", data=sys.argv[1])
except cm.CorrmagicError as error:
    assert "the limit is" in str(error)
    print(time.perf_counter() - start, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def pearson(path: Path) -> float:
    return cm.corr("x", "y", data=path).pearson.value


def text_files(frame: pd.DataFrame, folder: Path) -> None:
    heading("A million rows of two numbers", "File", "Time", "Against the clean file")
    clean = frame.to_csv(index=False).encode()
    files = {
        "clean.csv": clean,
        "title and footer.csv": b"Monthly figures, draft\n\n" + clean + b"\nSource: the office\n",
        "packed.csv.gz": gzip.compress(clean, 6),
        "spaces.txt": clean.replace(b",", b" "),
        "blank line in the middle.csv": clean[: 10**7] + clean[10**7 :].replace(b"\n", b"\n\n", 1),
    }
    works = {"`pandas.read_csv` of the clean file": lambda: pd.read_csv(folder / "clean.csv").corr().x["y"]}
    for name, content in files.items():
        (folder / name).write_bytes(content)
        works[name] = partial(pearson, folder / name)
    times, answers = race(*works.values())
    assert_allclose(answers, frame.x.corr(frame.y), rtol=1e-10)
    for name, time in zip(works, times):
        row([name, duration(time), f"{time / times[1]:.2f}×"])


def workbook(frame: pd.DataFrame, folder: Path) -> None:
    heading("A workbook of 100,000 rows", "Columns", "python-calamine", "corrmagic", "Ratio")
    path = folder / "book.xlsx"
    plain = frame.head(100_000)
    for name, table in {"two numbers": plain, "a label and two numbers": plain.rename(index="shop {}".format)}.items():
        table.to_excel(path, index=table is not plain)
        (theirs, ours), answers = race(
            lambda: CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=True).to_python(),
            partial(pearson, path),
        )
        assert_allclose(answers[1], plain.x.corr(plain.y), rtol=1e-10)
        row([name, duration(theirs), duration(ours), f"{ours / theirs:.2f}×"])


def refusals(folder: Path) -> None:
    heading("Refusing, in a new process", "File", "Time", "Peak memory")
    with gzip.open(folder / "250 million cells.csv.gz", "wb", 1) as file:
        for _ in range(25):
            file.write((b"1," * 99 + b"1\n") * 100_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["AZ1000000"] = 1
    book.save(folder / "stated.xlsx")
    with zipfile.ZipFile(folder / "stated.xlsx") as old, zipfile.ZipFile(folder / "stray cell.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, re.sub(b"<dimension[^>]*>", b"", old.read(name)))
    for name in ("250 million cells.csv.gz", "stray cell.xlsx"):
        seconds, kilobytes = subprocess.check_output([sys.executable, "-c", REFUSAL, folder / name]).split()
        row([name, duration(float(seconds)), f"{int(kilobytes) / 1000:.0f} MB"])


if __name__ == "__main__":
    print(machine())
    x, noise = np.random.default_rng(0).normal(size=(2, 10**6))
    frame = pd.DataFrame({"x": x, "y": x + noise})
    with tempfile.TemporaryDirectory() as folder:
        text_files(frame, Path(folder))
        workbook(frame, Path(folder))
        refusals(Path(folder))
