"""A map as a live widget, in JupyterLab and marimo."""
