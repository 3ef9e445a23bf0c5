"""The browser, the app's tabs in it, and the log of what they did."""
