"""An append-only log, replicated from one primary to its followers."""
