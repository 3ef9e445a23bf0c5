"""Starts a browser, and drives an app in it."""
