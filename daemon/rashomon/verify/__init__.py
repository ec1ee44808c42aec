"""Did the checks pass on exactly this code? Recorded runs, matched with commits by content."""
