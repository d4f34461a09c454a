"""OpenKN's extractors (sections 4.1 to 4.4). Each casts votes, which the grounder weighs."""
