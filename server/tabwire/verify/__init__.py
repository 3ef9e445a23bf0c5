"""Checks claims about a running app, and decides each from recorded evidence."""
