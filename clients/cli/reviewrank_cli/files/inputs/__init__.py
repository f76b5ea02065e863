"""What each of a user's files says: labels, reviews, codes, families and costs."""
