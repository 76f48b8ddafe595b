"""Runs: what is planned, how it is stored, and the tidy tables that are made from it."""
