"""The hobby's vocabulary: from how players ask, to how rulebooks name things. It is in English."""
