"""Model files, imported classifiers, and the models that a server holds."""
