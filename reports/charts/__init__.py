"""Estimates as plots."""
