"""From a posterior density to draws."""
