"""Putting a message in the form that is matched: no amounts, and the trade's short forms spelt out."""

import re

LONGEST = 1500  # characters
_SHORT_FORMS = {
    r"ppor|ppr|pprs": "main residence home",
    r"ip ?#?\d?|ips": "investment property",
    r"cgt": "capital gains tax",
    r"i/?o": "interest only",
    r"p ?[&+] ?i": "principal and interest",
    r"lmi": "lenders mortgage insurance",
    r"lvr": "loan to value ratio",
    r"smsfs?": "self-managed super fund",
    r"lrba": "super fund borrowing",
    r"fhbs?": "first home buyer",
    r"fhog": "first home owner grant",
    r"fhsss?": "first home super saver",
    r"qs": "quantity surveyor",
    r"pms?": "property manager",
    r"ba": "buyer's agent",
    r"b ?& ?p": "building and pest inspection",
    r"otp": "off the plan",
    r"renos?": "renovation",
    r"body corp|owners corp": "strata body corporate",
    r"hecs": "HECS study loan",
    r"ng|neg gear\w*": "negative gearing",
    r"sd|stamps|stampy|stampduty": "stamp duty",
    r"sro|osr|qro": "state revenue office",
    r"dti": "debt to income",
    r"refi": "refinance",
    r"pw|p/w|wk": "a week",
    r"hubby|missus|other half": "spouse",
}
_SHORT_FORM = re.compile("|".join(rf"\b({words})\b" for words in _SHORT_FORMS))
# Years, section numbers and "6 year" or "5%" rules are names as much as numbers, so short ones stay.
_AMOUNT = re.compile(
    r"\$ ?\d[\d,.]*(?: ?(?:k|m|mil|million|grand)\b)?|\b\d[\d,.]* ?(?:k|m|mil|million|grand)\b"
    r"|\b\d+\.\d+|\b(?!(?:19|20)\d\d\b|29[36]\b)\d[\d,]+\d"
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n+")


def plain(text: str) -> str:
    text = _AMOUNT.sub(" ", text.lower().replace("’", "'"))
    full = list(_SHORT_FORMS.values())
    return " ".join(_SHORT_FORM.sub(lambda found: f"{full[(found.lastindex or 1) - 1]} ", text).split())


def sentences(text: str) -> list[str]:
    return [each for each in _SENTENCE_END.split(text) if each.strip()]


def shortened(text: str) -> str:
    """A long message usually asks its question at one end."""
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]}\n{text[-LONGEST // 2 :]}"
