"""The shapes that queries return, and the addresses in them."""
