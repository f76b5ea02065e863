"""From documents to calibrated posteriors: features, training and the model file."""
