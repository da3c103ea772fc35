"""True pixel values by deterministic quadrature. The manual is docs/oracle.md."""
