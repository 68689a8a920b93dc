"""Speed and memory, each as a ratio to a bare operation timed in the same run."""
