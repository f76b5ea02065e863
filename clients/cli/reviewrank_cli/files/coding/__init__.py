"""What a coding reads: answers, frames, and the codes that people have given."""
