"""Could this be chance? Catalogues simulated from a fit, and fitted again."""
