"""Turn marks into what an instructor reads, imports and hands back."""
