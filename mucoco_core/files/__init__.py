"""Rewriting whole files: reading them, writing them, and resuming."""
