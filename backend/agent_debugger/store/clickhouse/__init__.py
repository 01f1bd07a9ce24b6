"""The store in ClickHouse, which several backends may share. Only `address.py` works without the extra."""
