"""Measurements behind docs/performance.md. Run them while the machine does nothing else."""
