"""What the gateway, its workers and the stages' services all need as servers: keys, limits, logs and metrics."""
