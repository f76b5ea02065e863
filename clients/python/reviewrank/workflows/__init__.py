"""The two jobs, step by step. They hold the labels and leave all the maths to the server."""
