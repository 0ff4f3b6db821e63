"""The Compare page and its tabs: two settings, Table 3, tournaments and What if."""
