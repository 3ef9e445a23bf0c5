"""Evaluates `check` and `expect`. What they prove is decided in `tabwire.verify`."""
