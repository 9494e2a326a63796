"""Errata and house rules, laid over the entries."""
