"""What a passage prints in a fixed form, as a stat block does, read before any merging."""
