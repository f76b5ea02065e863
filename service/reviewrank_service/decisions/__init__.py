"""From posteriors to priors, review plans and rankings. Arrays in, frozen results out."""
