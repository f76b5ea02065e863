"""What a study needs beside the codes: a frame that changes, coders, themes and tables."""
