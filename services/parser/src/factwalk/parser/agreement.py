"""What coreferee's rules and word lists say of a pronoun and a possible antecedent."""

from functools import cache
from types import SimpleNamespace
from typing import Any

from factwalk.parser.lexicon import classes
from factwalk.parser.tokens import Span, Tokens

_GENDERS = classes("genders")


@cache
def rules() -> Any:
    """coreferee's English rule analyser. Its word lists become sets, as it searches them for every pair."""
    from coreferee.rules import RulesAnalyzerFactory

    analyzer = RulesAnalyzerFactory.get_rules_analyzer(SimpleNamespace(meta={"lang": "en"}))
    for name, value in vars(analyzer).items():
        if name.endswith(("_words", "_names", "_verbs")):
            setattr(analyzer, name, frozenset(value))
    return analyzer


def name_gender(tokens: Tokens, name: Span) -> str | None:
    """ "male" or "female", by the title or noun before a name, or else by its given name."""
    before = name.first - 1 - (tokens.word(name.first - 1) in (".", ","))
    if stated := _GENDERS.get(tokens.word(before).rstrip(".")):
        return str(stated)
    given = tokens.words[name.first]
    male, female = given in rules().male_names, given in rules().female_names
    return None if male == female else "male" if male else "female"
