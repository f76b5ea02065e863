"""What the files of a review say: volumes, metadata, coding and its order."""
