"""Makes the parts of the manual that the code can give. `make docs` runs it."""
