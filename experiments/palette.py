"""Okabe and Ito's colours, which colour-blind readers can tell apart."""

COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#999999")
