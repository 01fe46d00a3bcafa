"""From draws to what a result reports."""
