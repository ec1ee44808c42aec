"""What the claims that tests, a build, a linter or a type checker passed have in common."""
