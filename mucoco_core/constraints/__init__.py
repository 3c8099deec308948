"""What is scored: attributes, similarity, word mover's distance and the meaning guards."""
