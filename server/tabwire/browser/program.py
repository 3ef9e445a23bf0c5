"""Finds a Chromium to drive."""

import os
import shutil
import sys

from ..errors import CannotRunError

ARGUMENTS = [
    # Software WebGL, so that a machine with no graphics card draws the same map.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    # Putting the page together through that software too would take twice the CPU time.
    "--disable-gpu-compositing",
    # A hung frame must not take its page along. Only the headless shell needs to be told.
    "--site-per-process",
]

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)


def find_browser(playwrights_own: str) -> str:
    if chosen := os.environ.get("TABWIRE_BROWSER"):
        if found := shutil.which(chosen):
            return found
        raise CannotRunError(
            f"TABWIRE_BROWSER is {chosen}, which is not a program. Set it to the path of Chromium "
            "or Chrome, or unset it."
        )
    for name in (*_NAMES, playwrights_own):
        if found := shutil.which(name):
            return found
    raise CannotRunError(
        "No Chromium or Chrome was found. Install one, set TABWIRE_BROWSER to its path, or run: "
        f"{sys.executable} -m playwright install chromium"
    )
