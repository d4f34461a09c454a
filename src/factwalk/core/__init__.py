"""The types that pass between stages, the stage protocols, schemas, errors and limits."""
