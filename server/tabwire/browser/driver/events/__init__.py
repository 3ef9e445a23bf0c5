"""The run's listeners, routes and waits, and the app's dialogs."""
