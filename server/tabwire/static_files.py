"""Where the web build is."""

from pathlib import Path

STATIC = Path(__file__).with_name("static")
NOT_BUILT = "Tabwire's web files are not built. In its checkout, run: make setup"
