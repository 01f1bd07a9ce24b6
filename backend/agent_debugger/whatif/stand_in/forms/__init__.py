"""An answer as each provider's API would give it, whole or as a stream of events."""
