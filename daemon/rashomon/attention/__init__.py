"""What a session needs from the person, judged on the work and not on the agent's account of it."""
