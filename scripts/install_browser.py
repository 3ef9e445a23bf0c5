"""Installs a Chromium for the tests and the headless commands, unless there is one."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from tabwire.browser.program import find_browser
from tabwire.errors import CannotRunError


def main() -> None:
    with sync_playwright() as playwright:
        playwrights_own = playwright.chromium.executable_path
    installers = [[[sys.executable, "-m", "playwright", "install", "chromium"]]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        installers.insert(0, [["apt-get", "update"], ["apt-get", "install", "-y", "chromium"]])

    while True:
        try:
            find_browser(playwrights_own)
            return
        except CannotRunError as error:
            if not installers or os.environ.get("TABWIRE_BROWSER"):
                sys.exit(f"{error}\nOn Debian: sudo apt-get install chromium")
        for command in installers.pop(0):
            subprocess.run(command, check=False)


if __name__ == "__main__":
    main()
