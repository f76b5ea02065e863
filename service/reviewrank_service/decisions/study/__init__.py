"""The statistics of a study: agreement, differences between groups, and themes."""
