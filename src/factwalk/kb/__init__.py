"""One knowledge base from many documents.

`enrichment.enrich` completes one document's result and needs no database. `store.KnowledgeBase` is everything else,
and `views` holds what it takes and returns. Only the store imports SQLAlchemy.
"""
