"""Base models G, which propose rewrites and say how probable each is."""
