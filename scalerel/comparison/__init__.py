"""Several fits side by side: models, and parts of a sample."""
