"""The work of `fork`, `blame`, `forks`, `stand-in` and `make-test`."""
