"""Facts that are said in words: the kind of loan, the owner, a goal, an appetite for risk."""

import re
from typing import Any

_RELATIVE = (
    r"daughters?|sons?|kids?|child(?:ren)?|mum|mom|mother|dad|father|parents?|brother|sister|wife|husband|partner"
    r"|family|relatives?|cousin|niece|nephew|grand\w+|in-laws?|myself|ourselves"
)
_NOT = re.compile(r"(?:\bnot|n't|\bno|\bnever|\bnon-?|\binstead of|\brather than|\bwithout|\bfrom)(?: \w+){0,2} ?$")

# A fact, its value, the words that give it, and its value where those words are denied. The last mention wins.
_CHOICES: list[tuple[str, Any, str, Any]] = [
    ("interest_only", True, r"interest[ -]only|i/?o", False),
    ("interest_only", False, r"p ?[&+] ?i|p and i|pni|principal (?:and|&|\+) interest|pay(?:ing)? (?:down|off) the "
     r"principal", True),
    ("foreign", True, r"foreign(?:er|ers)?|overseas (?:buyer|investor|resident)|non-?resident|temporary (?:resident|visa)"
     r"|absentee|firb", False),
    ("foreign", False, r"citizen|permanent resident|local buyer", True),
    ("owner", "individual", r"(?:my|our) own names?|personal name|personally|as an individual", None),
    ("owner", "company", r"(?:a|my|our|the|through|via) company|company (?:name|owns)|pty ltd", None),
    ("owner", "discretionary_trust", r"(?:a|my|our|the|family|discretionary|in) trust", None),
    ("owner", "smsf", r"smsf|self[ -]managed|super fund|(?:through|with|using|in|use) (?:my |our )?super", None),
    ("new_dwelling", True, r"brand[ -]new|new(?:ly)?[ -](?:buil[dt]|house|home|unit|apartment|townhouse|dwelling|property"
     r"|one)|off[ -]the[ -]plan|house and land|(?:it'?s|it is|it was|it were|buy|bought) new", False),
    ("new_dwelling", False, r"established|existing (?:house|home|dwelling|property)|second[ -]hand", True),
    ("use", "residential", r"residential", None),
    ("use", "commercial", r"commercial|warehouse|industrial|factory|shop(?:front)?|retail|office|showroom"
     r"|business premises", None),
    ("property_type", "house", r"houses?", None),
    ("property_type", "unit", r"units?|apartments?|flats?", None),
    ("property_type", "townhouse", r"town ?houses?", None),
    ("goal", "income", r"(?:passive|extra|rental|steady|second|regular) income(?! (?:of|is|\$|\d))|(?:want|after|for|need|prefer"
     r"|goal is|chasing) (?:more |some |good |positive )?(?:income|cash ?flow)(?! (?:of|is|\$|\d))|pays? for itself"
     r"|replace my (?:income|salary|wage)", None),
    ("goal", "growth", r"(?:capital|long[ -]term) growth|(?:want|after|for|prefer|goal is|chasing) (?:growth|capital gains?)"
     r"|(?:build|grow)(?:ing)? (?:my |our |long[ -]term )?(?:wealth|equity)", None),
    ("goal", "quick_profit", r"(?:quick|fast|short[ -]term) (?:profits?|buck|money|gains?|returns?)|money (?:fast|quickly)",
     None),
    ("goal", "retirement", r"retire|retiring|retirement", None),
    ("risk_tolerance", "low", r"nervous|anxious|worried|scared|scares?|afraid|terrif\w+|cautious|conservative|wary|uneasy"
     r"|risk[ -]averse|low[ -]risk|play(?:ing)? it safe|hate (?:debt|risk)|(?:don'?t|do not) (?:like|want) (?:much |any )?"
     r"(?:debt|risk)|(?:not comfortable|uncomfortable) with (?:debt|risk)|risk (?:\w+ )?is low|sleep at night", None),
    ("risk_tolerance", "medium", r"(?:medium|moderate|some|a bit of|average)[ -]risk|balanced|middle of the road"
     r"|risk (?:\w+ )?is (?:medium|moderate)", None),
    ("risk_tolerance", "high", r"high(?:er)?[ -]risk|aggressive|risk[ -]taker|(?:happy|willing) to take (?:on )?(?:big |a )?"
     r"risks?|(?:comfortable|fine|ok|okay) with (?:debt|risk)|love risk|risk (?:\w+ )?is high", "low"),
    ("experience", "none", r"first[ -]time|first (?:investment|property|rental|ip)|beginner|newbie|novice|new to (?:this|"
     r"property|investing)|never (?:\w+ )?(?:invested|bought|owned|done)|no experience", None),
    ("experience", "some", r"(?:some|a little|a bit of) experience|(?:own|have|bought) (?:one|an|a) (?:investment|rental)"
     r"|done (?:it|this) (?:once|before)", None),
    ("experience", "experienced", r"experienced|seasoned|lots of experience|i'?m a (?:builder|developer)|(?:done|own|"
     r"renovated|flipped) (?:several|many|a few)", "none"),
    ("debt_free", True, r"no (?:other )?(?:debts?|loans)|debt[ -]free|(?:don'?t|do not) (?:have any debts?|owe anything)", None),
    ("dependants", 0, r"no (?:kids|children|depend[ae]nts)", None),
    ("housing_costs", 0, r"rent[ -]free|own (?:my|our) (?:home|house) outright", None),
    ("management_percent", 0, r"self[ -]manage|manage it (?:myself|ourselves)|no (?:property )?manage(?:r|ment)", None),
    ("vacancy_weeks", 0, r"no vacanc(?:y|ies)|never (?:vacant|empty)|fully (?:let|tenanted)", None),
    ("deposit_percent", 100, r"(?:pay(?:ing)?|buy(?:ing)?(?: it)?(?: with| for| in)?|all) cash|no (?:loan|mortgage)", None),
    ("depreciation", 0, r"(?:leave out|leaving out|ignore|ignoring|without|no|exclude|excluding|skip) (?:the )?depreciation",
     None),
    ("equal_shares", True, r"half each|50[/:-]50|equal(?:ly| shares)|jointly|joint names|half and half", None),
    ("borrowing", True, r"borrow(?:s|ing)?|loan|lrba|mortgage|gear(?:ed|ing)?|finance", False),
    ("related_party", True, rf"(?:to|for) (?:my|our|a|his|her) (?:own )?(?:\w+ )?(?:{_RELATIVE}|business|company)"
     rf"|(?:{_RELATIVE}) (?:\w+ ){{0,2}}(?:lives?|living|rents?|stays?|moves?)|(?:live|stay|holiday) (?:in it|there)"
     r"|(?:to|for) (?:me|us|myself)|holiday (?:house|home)|related party", False),
    ("sort", "yield", r"yield(?:s|ing)?|cash ?flow|rental returns?", None),
    ("sort", "growth", r"growth|grown|growing|grew", None),
    ("sort", "price", r"cheapest|most affordable|lowest[ -]price[ds]?", None),
]  # fmt: skip
_PATTERNS = [(name, value, re.compile(rf"(?<![a-z])(?:{words})(?![a-z])"), no) for name, value, words, no in _CHOICES]


def choices(text: str) -> dict[str, Any]:
    """`text` is in lower case."""
    mentions = []
    for name, value, pattern, when_denied in _PATTERNS:
        for match in pattern.finditer(text):
            denied = _NOT.search(text[max(0, match.start() - 30) : match.start()])
            if (said := when_denied if denied else value) is not None:
                mentions.append((match.end(), len(match[0]), name, said))
    # Of two mentions that end together, as in "not comfortable with debt", the longer is the truer.
    return {name: said for _, _, name, said in sorted(mentions, key=lambda mention: mention[:2])}
