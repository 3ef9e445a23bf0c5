"""The ASGI app that pages connect to, and the server's side of each page."""
