"""The model loop, and all that is said to a provider. It knows no page or web server."""
