"""Findings and evidence as sentences, tables and plots: a file for each group of questions."""
