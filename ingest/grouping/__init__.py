"""Which documents make one book, and which game each book is of."""
