"""The networks with their losses: one module for each model file."""
