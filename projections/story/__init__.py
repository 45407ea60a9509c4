"""The story of a fight: its blows in order, with their requests and rulings, as each viewer saw them."""
