"""Every kind of dashboard in Firefox or WebKitGTK, and a pair's hover, click, lasso and copying, by Selenium.

It is no part of the test suite. It needs firefox-esr and geckodriver, or webkit2gtk-driver, on the PATH:

    PYTHONPATH=tests uv run --with selenium python -m browser.other_browsers firefox
    PYTHONPATH=tests xvfb-run -s "-screen 0 1400x1300x24" uv run --with selenium python -m browser.other_browsers webkit
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from browser.jupyterlab import KERNEL, jupyterlab
from browser.pages import DECIDED, LIVE
from every_kind import DATA, LINES
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

KINDS = list(LINES.values())[:11]


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


def check(driver, lab):
    def wait_for(what, script, seconds=30):
        WebDriverWait(driver, seconds, 0.5).until(lambda _: driver.execute_script(f"return {script}"), what)
        print("ok:", what, flush=True)

    def wait_for_text(what, selector, text):
        wait_for(what, f"[...document.querySelectorAll('{selector}')].some((one) => one.innerText.includes('{text}'))")

    def find(selector):
        return driver.find_elements(By.CSS_SELECTOR, selector)

    driver.get(lab.url("lab/tree/" + lab.write(f"%load_ext corrmagic\n{DATA}{DECIDED}", "%corr u v", "", *KINDS)))
    wait_for("the kernel starts", f"{KERNEL}?.status === 'idle'", 120)
    driver.execute_script("jupyterapp.shell.collapseLeft(); jupyterapp.commands.execute('notebook:run-all-cells')")
    wait_for("every dashboard is live", f"document.querySelectorAll('{LIVE}').length === {len(KINDS) + 1}", 180)
    assert not [picture for picture in find("img[src^='data:image/png']") if picture.is_displayed()]

    driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", find(LIVE)[0])
    time.sleep(2)  # bqplot lays a figure out again after it scrolls into view
    area = find(".corrmagic-area")[0]
    dots = [dot.rect for dot in find(LIVE)[0].find_elements(By.CSS_SELECTOR, ".dot")]
    far = max(dots, key=lambda dot: dot["x"])
    across, down = (
        round(far[start] + far[size] / 2 - area.rect[start] - area.rect[size] / 2)
        for start, size in (("x", "width"), ("y", "height"))
    )
    ActionChains(driver).move_to_element_with_offset(area, across, down).perform()
    wait_for_text("hovering names the row", ".corrmagic-tooltip", "row 9")

    lasso = ActionChains(driver).move_to_element_with_offset(area, across - 40, down - 8).click_and_hold()
    for step in ((50, 0), (0, 40), (-50, 0)):
        lasso.move_by_offset(*step)
    lasso.release().perform()
    wait_for_text("the lasso selects it", ".corrmagic-count", "1 row selected")

    ActionChains(driver).move_to_element_with_offset(area, across, down).click().perform()
    wait_for_text("a click excludes it", ".corrmagic-title", "9 rows (1 excluded)")

    find(".corrmagic-clipboard button")[0].click()
    wait_for_text("the button says that it has copied", ".corrmagic-clipboard button", "Copied")
    find(".jp-CodeCell .cm-content")[2].click()
    ActionChains(driver).key_down(Keys.CONTROL).send_keys("v").key_up(Keys.CONTROL).perform()
    wait_for_text("the code is pasted", ".cm-content", "%corr u, v --exclude 9")


def main(name):
    start = {"firefox": firefox, "webkit": webkit}[name]
    with tempfile.TemporaryDirectory() as folder, jupyterlab(Path(folder), None) as lab, start() as driver:
        print(driver.capabilities["browserName"], driver.capabilities["browserVersion"])
        driver.set_window_size(1300, 1200)
        check(driver, lab)


if __name__ == "__main__":
    main(sys.argv[1])
