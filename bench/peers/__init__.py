"""The products that `bench.compare` runs in turn."""
