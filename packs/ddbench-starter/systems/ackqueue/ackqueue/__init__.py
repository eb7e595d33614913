"""A durable work queue with priorities and acknowledgements."""
