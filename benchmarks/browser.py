"""First paint and the answer to a click in real JupyterLab, at 200, 2,000 and a million rows.

uv run python benchmarks/browser.py
"""

import statistics
import sys
import tempfile
from pathlib import Path

from harness import duration, heading, machine, row

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
from jupyterlab import jupyterlab, web_browser

# Both start the clock, act, and stop it on the frame after the page shows the outcome.
TIMED = """async () => {
    const frame = () => new Promise(requestAnimationFrame), start = performance.now();
    const area = () => document.querySelector(".corrmagic-area"), old = area();
    const dots = () => document.querySelectorAll(".bqplot .dot").length;
    const painted = () => document.querySelector(".corrmagic-crowd")?.width > 0;
    const hollow = () => document.querySelectorAll(".bqplot .dot[style*='fill: none']").length, excluded = hollow();
    const title = () => document.querySelector(".corrmagic-title"), said = title()?.textContent;
    ACT;
    while (!(DONE)) await frame();
    await frame();
    return (performance.now() - start) / 1000;
}"""
PAINT = TIMED.replace("ACT", 'jupyterapp.commands.execute("notebook:run-cell")').replace(
    "DONE", "(dots() >= 200 || painted()) && !old?.isConnected"
)
PRESS = """const {x, y, width, height} = area().getBoundingClientRect();
    const place = {clientX: x + width / 2, clientY: y + height / 2, pointerId: 1};
    for (const kind of ["pointerdown", "pointerup"]) area().dispatchEvent(new PointerEvent(kind, place))"""
CLICK = TIMED.replace("ACT", PRESS).replace("DONE", "title().textContent !== said && hollow() !== excluded")
DATA = "x, noise = np.random.default_rng(0).normal(size=(2, {})); r = cm.corr(x, x + noise); r.to_dict();"

if __name__ == "__main__":
    print(machine())
    heading("In the browser, median of 5", "Rows", "First paint, once calculated", "Answer to a click")
    with tempfile.TemporaryDirectory() as folder, web_browser() as browser, jupyterlab(Path(folder), browser) as lab:
        for n in (200, 2000, 1_000_000):
            page, medians = lab.run(DATA.format(n), "r"), []
            page.locator(".jp-CodeCell .cm-content").nth(2).click()
            for script in (PAINT, CLICK):
                times = []
                for _ in range(5):
                    page.wait_for_timeout(2500)
                    times.append(page.evaluate(script))
                medians.append(duration(statistics.median(times)))
            row([f"{n:,}", *medians])
