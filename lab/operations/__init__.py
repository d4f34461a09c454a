"""Drills for a running factwalk: crashes, overload, and long runs. All of it stays on loopback."""
