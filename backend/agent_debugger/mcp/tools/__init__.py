"""A class for each tool. Its docstring and fields are what a model reads, and `answer` is what it gets."""
