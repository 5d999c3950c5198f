"""Each module is one group of work. Its `run` yields a Result for each thing timed."""
