"""Writing results, for every kind of experiment: folders, their records, locks and figures."""
