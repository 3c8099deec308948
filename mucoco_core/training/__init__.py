"""Recipes for the shipped weights."""
