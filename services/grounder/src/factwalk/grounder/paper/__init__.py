"""Relation grounding as in Yu, Huang and Ji, sections 3.2 and 4.4, with no trained part."""
