"""A stage somewhere else: in a worker process that can be killed, or behind HTTP."""
