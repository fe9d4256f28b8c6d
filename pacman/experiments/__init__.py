"""Many runs at once: sweeps over seeds and settings, their statistics and their plots."""
