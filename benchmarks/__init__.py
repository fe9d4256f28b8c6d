"""Benchmarks of speed and strength. Run them from the checkout, with python -m."""
