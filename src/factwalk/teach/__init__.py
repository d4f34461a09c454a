"""Teaching a relation from a user's answers (OpenKN 4.2), and scoring a schema against a user's labels."""
