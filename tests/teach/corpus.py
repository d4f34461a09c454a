"""A small store's worth of text about a relation that the model was never trained on."""

from itertools import cycle

DRUGS = [
    "Zolvan", "Kestrin", "Marodex", "Tivora", "Belnax", "Corvalin", "Dremasol", "Fenquil", "Galdrex", "Hovarin",
    "Jentrol", "Lumaxin",
]  # fmt: skip
ILLNESSES = [
    "migraine", "asthma", "malaria", "insomnia", "arthritis", "epilepsy", "diabetes", "psoriasis", "pneumonia", "gout",
    "eczema", "anemia",
]  # fmt: skip
TREATS = ["{} is used to treat {}.", "Doctors prescribe {} for {}.", "{} relieves {} in most patients."]
CAUSES = ["{} can cause {}.", "{} was blamed for {} in several patients."]
OTHERS = [
    "Inês Carvalho was born in Porto on 14 March 1961.",
    "Norvik Group acquired Tidewater Mills in 2024.",
    "Daniel Okafor lives in Bath and works for Siemens.",
]

TRUE = {(drug, illness): form for drug, illness, form in zip(DRUGS, ILLNESSES, cycle(TREATS))}
FALSE = {(drug, illness): form for drug, illness, form in zip(DRUGS, reversed(ILLNESSES), cycle(CAUSES))}
TEXTS = [form.format(*pair) for pair, form in (TRUE | FALSE).items()] + OTHERS

EXAMPLES = [
    "[Ravonex](subject) is used to treat [bronchitis](object).",
    "Doctors prescribe [Selmarin](subject) for [hepatitis](object).",
]
DEFINITION = {"name": "treats", "description": "The subject drug is used against the object illness."}


def is_true(example):
    """What a user would answer."""
    return any(f"[{drug}](subject)" in example and f"[{illness}](object)" in example for drug, illness in TRUE)
