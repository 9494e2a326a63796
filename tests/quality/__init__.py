"""Programs that measure how well books are read and searched. Pytest does not run them."""
