"""The sections of the report. Each is a function from the results to the blocks that it shows."""
