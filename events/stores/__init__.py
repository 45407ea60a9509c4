"""Where entries are kept. `contract.Store` is all that the layers above know of a database."""
