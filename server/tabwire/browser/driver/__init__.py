"""Drives any web app: run code gets a `page`, whose calls Playwright carries out."""
