"""The command language: lines, and names as people type them."""
