"""One module for each wire format. Each has:

- `SDK`, the provider's package, and `client(**options)`, which makes a client of it;
- `PATH` and `MODELS_PATH`, under the base URL;
- `body(request)`, which translates a `Request`;
- `StreamReader`, a `Reader` that translates the reply.
"""
