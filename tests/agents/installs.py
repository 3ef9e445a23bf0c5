"""Programs that only slow tests need, from npm, into a folder of the test's own."""

from pathlib import Path

import playwright

from tests.support.processes import succeed

RECENT_NODE = Path(playwright.__file__).with_name("driver") / "node"


def installed(package, folder):
    quietly = ["--prefer-offline", "--no-audit", "--no-fund", "--ignore-scripts"]
    succeed(["npm", "install", "--prefix", folder, *quietly, package])
    return folder / "node_modules" / package.rpartition("@")[0]
