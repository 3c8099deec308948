"""Judges, quality suites and benchmarks. Each suite is a module with `report(bench)`."""
