"""What both worlds are made of: moves, random numbers, the world protocol and files."""
