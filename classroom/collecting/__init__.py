"""Find out who handed in what."""
