"""Grid worlds: what they are, how they become MDPs, and their files and links."""
