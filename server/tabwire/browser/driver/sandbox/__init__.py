"""The hidden pages in which run code lives, apart from the app."""
