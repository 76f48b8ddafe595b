"""Mathematics that no study owns: statistics, energy, verdicts, model error and the cost model."""
