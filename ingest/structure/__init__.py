"""From blocks to passages, in the same way for every format."""
