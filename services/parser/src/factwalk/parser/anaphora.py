"""Resolves pronouns and nominals."""

from factwalk.parser.agreement import name_gender
from factwalk.parser.chains import Chain
from factwalk.parser.lexicon import classes
from factwalk.parser.nouns import described
from factwalk.parser.tokens import Span, Tokens

_PRONOUNS = classes("pronouns")


def resolve(tokens: Tokens, chains: list[Chain], nominals: list[Span]) -> list[Chain]:
    """All chains, with their pronouns and nominals."""
    at = {m.head: (m, c) for c in chains for m in c.mentions if not m.nested and not m.value}
    nominal_at = {m.head: m for m in nominals}
    score: dict[Chain, float] = {}
    gender: dict[Chain, str | None] = {}
    own: dict[str, Chain] = {}
    for sentence in tokens.sentences:
        score = {c: s * 0.6 for c, s in score.items() if s > 0.05}
        for i in sentence:
            kind = _PRONOUNS.get(tokens.lower[i]) if tokens.pos[i] == "PRON" and i not in at else None
            if kind == "relative":
                verb = next((a for a in tokens.ancestors(i) if tokens.deps[a] == "relcl"), None)
                noun = None if verb is None else tokens.heads[verb]
                noun = noun if noun in at or noun is None else described(tokens, noun)
                if noun in at:
                    at[noun][1].mentions.append(tokens.span(i, i + 1, "pronoun", "PERSON"))
                continue
            if kind or i in nominal_at:
                m = nominal_at.get(i) or tokens.span(
                    i, i + 1, "pronoun", "PERSON" if kind in ("male", "female", "speaker") else "ORGANIZATION"
                )
                fit = [
                    c
                    for c in score
                    if (c.type == m.type if kind != "thing" else c.type != "PERSON")
                    and (kind not in ("male", "female") or gender.get(c) in (None, kind))
                ]
                key = kind or m.text
                if fit and kind not in ("speaker", "speakers", "plural") and (kind or m.type != "PERSON"):
                    chain = max(fit, key=score.__getitem__)
                elif key in own:
                    chain = own[key]
                else:
                    chain = own[key] = Chain([], m.type, m.text)
                    chains.append(chain)
                chain.mentions.append(m)
                gender[chain] = kind
                at[i] = m, chain
            if i in at:
                m, chain = at[i]
                gender.setdefault(chain, name_gender(tokens, m))
                score[chain] = score.get(chain, 0) + (3 if tokens.deps[i].startswith("nsubj") else 1)
    return chains
