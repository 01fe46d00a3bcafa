"""The chance that an object is in the sample."""
