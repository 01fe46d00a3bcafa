"""The database, which the web process and the workers share."""
