"""Many random calls, of which the tests make the first few hundred: python benchmarks/random_calls.py [COUNT]"""

import sys
import traceback
import warnings
from collections import Counter
from pathlib import Path
from runpy import run_path

random_call = run_path(str(Path(__file__).parents[1] / "tests" / "random_calls.py"))["random_call"]
warnings.simplefilter("error", RuntimeWarning)
outcomes = Counter()
for seed in range(int(sys.argv[1]) if sys.argv[1:] else 2000):
    try:
        outcomes["answered" if random_call(seed) else "refused"] += 1
    except Exception as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if "corrmagic/" in frame.filename]
        where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames[:-4:-1])
        outcomes["crashed"] += 1
        print(seed, repr(error)[:100].replace("\n", " "), where, *getattr(error, "__notes__", ()))
print(dict(outcomes))
sys.exit(bool(outcomes["crashed"]))
