"""Tested blame: which of the differences between a failing and a passing run changes what the model does."""
