"""The default method: a small encoder reads each sentence once, and every pair is scored against an index."""
