"""The joint model around the kernel: its parts, training, confidence and scores."""
