"""Users' files. They are read in steps (formats, tables, inputs), and results go to writing."""
