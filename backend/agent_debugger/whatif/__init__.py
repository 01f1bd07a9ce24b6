"""What if: forks, tested blame, and a recording that stands in for its model."""
