"""The workers: claim a job, call the library, store the result."""
