"""The one generic model: its parameters, priors and likelihood."""
