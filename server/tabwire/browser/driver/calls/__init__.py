"""A call of `page` on the wire, and the Playwright classes and objects that it can name."""
