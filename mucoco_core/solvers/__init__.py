"""How to search. A solver is a generator of steps over one `Search`."""
