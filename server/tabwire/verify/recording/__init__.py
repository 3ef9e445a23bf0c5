"""Records what a check's code did, and compares the app with a copy that gets no input."""
