"""Which columns hold what: proposed, queried and resolved."""
