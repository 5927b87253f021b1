"""What a segment is called, and when and by whom it was spoken."""
