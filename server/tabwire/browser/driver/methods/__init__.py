"""What each method of `page` does. `dispatch.py` lists those that Tabwire adds or replaces."""
