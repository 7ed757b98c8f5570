"""Speed and memory, each as a ratio of two things timed alternately. Run `make bench`."""
