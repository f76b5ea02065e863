"""Users' files. They are read in steps: formats, tables, then inputs, review and coding."""
