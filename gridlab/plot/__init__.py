"""Pictures of worlds and their values."""
