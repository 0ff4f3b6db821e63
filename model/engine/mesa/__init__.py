"""Where a model meets Mesa: its agents, grid and DataCollector, and users' overrides."""
