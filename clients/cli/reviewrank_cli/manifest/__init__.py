"""The record that is kept beside a result, from which the result can be had again."""
