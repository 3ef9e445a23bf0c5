"""Firefox and WebKit, which Selenium drives on a display of their own."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from selenium import webdriver

from tests.engines.tab import Tab
from tests.support.sites import Site

PATH = os.pathsep.join([str(Path(sys.prefix, "geckodriver/bin")), os.environ["PATH"]])


def program(*names):
    found = next(filter(None, (shutil.which(name, path=PATH) for name in names)), None)
    return found or pytest.skip(f"needs {names[0]}; `make engines` installs it")


@pytest.fixture(scope="session")
def environment():
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x900x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as display:
        number = int(display.stdout.readline())
        yield {**os.environ, "DISPLAY": f":{number}", "LIBGL_ALWAYS_SOFTWARE": "1"}
        display.terminate()


def firefox(environment):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.set_preference("webgl.force-enabled", True)
    # Otherwise WebRTC leaves loopback alone, and the tests have no other address to listen on.
    options.set_preference("media.peerconnection.ice.loopback", True)
    service = webdriver.FirefoxService(program("geckodriver"), env=environment)
    return webdriver.Firefox(options, service)


def webkit(environment):
    """Under automation it has a private window's storage."""
    driver = program("WebKitWebDriver")
    service = webdriver.WebKitGTKService(driver, env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="module", params=[firefox, webkit])
def driver(request, environment):
    with request.param(environment) as driver:
        driver.set_window_size(1300, 800)
        driver.set_script_timeout(120)
        yield driver


@pytest.fixture
def tab(driver):
    return Tab(driver)


@pytest.fixture
def site():
    with closing(Site()) as site:
        yield site
