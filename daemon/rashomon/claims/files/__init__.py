"""What the claims that a file was created, updated or deleted have in common."""
