"""From rows of cells to named columns, ids and documents."""
