"""What observes play and takes notes for a study."""
