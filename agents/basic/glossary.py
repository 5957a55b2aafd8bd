"""Short explanations of the words that newcomers ask about. They hold no rates: those come from the calculators."""

import re

# A term's spellings, what it means, and a question that puts figures to it.
TERMS = {
    "negative gearing": (
        r"negative(?:ly)? gear(?:ing|ed)",
        "A property is negatively geared when its interest and running costs exceed its rent. That loss has reduced "
        "tax on other income. From 1 July 2027, the loss on an established home bought after 12 May 2026 is carried "
        "forward against later rent or gains instead. New dwellings keep the old treatment.",
        "Give me a price, a rent, the state and your income to see what it does for you.",
    ),
    "yield": (
        r"(?:gross |net |rental )?yields?",
        "Gross yield is a year's rent divided by the price. Net yield first takes off vacancy and running costs. "
        "Neither counts the loan or tax.",
        "Give me a price and a weekly rent to get both.",
    ),
    "lvr": (
        r"lvr|loan[ -]to[ -]value(?: ratio)?",
        "The loan-to-value ratio (LVR) is the loan as a share of the property's value. A high one usually means "
        "mortgage insurance and a dearer loan.",
        "Tell me what your properties are worth and what you owe to get yours.",
    ),
    "lmi": (
        r"lmi|(?:lenders?'? )?mortgage insurance",
        "Lenders mortgage insurance (LMI) is a one-off premium charged when the deposit is small. It protects the "
        "lender, not you.",
        "Give me a price, a state and a deposit for an estimate.",
    ),
    "stamp duty": (
        r"(?:stamp|transfer) duty",
        "Stamp duty is a state tax that the buyer pays once, on the price. Investors get no home concessions.",
        "Give me a price and a state to work it out.",
    ),
    "land tax": (
        r"land tax",
        "Land tax is a yearly state tax on the value of the land that you hold in that state, apart from your home.",
        "Give me the land value and the state to work it out.",
    ),
    "cgt": (
        r"cgt|capital gains tax",
        "Capital gains tax is income tax on the profit when you sell. Gains up to 1 July 2027 keep the discount for "
        "holding over a year. Later gains are mostly indexed for inflation instead.",
        "Give me the dates, the cost base and the sale price to work it out.",
    ),
    "interest only": (
        r"interest[ -]only(?: loan)?|p ?& ?i|principal and interest",
        "With principal and interest (P&I), each repayment also reduces the loan. With interest only, repayments are "
        "lower for a few years, the debt stays as it is, and repayments then step up.",
        "Give me a loan and a rate to see the repayments.",
    ),
    "offset": (
        r"offset(?: account)?",
        "An offset account is savings linked to a loan. Interest is charged only on the loan less that balance.",
        "Give me a loan, a rate and an offset balance to see the saving.",
    ),
    "depreciation": (
        r"depreciation",
        "Depreciation is a tax deduction for wear on the building and its new fittings. It costs no cash, but what "
        "you claim on the building raises the gain when you sell.",
        "The [cash flow form](/calculators/calculate_cash_flow) takes the building's cost and age.",
    ),
    "equity": (
        r"(?:usable )?equity",
        "Equity is a property's value less what you owe on it. Usable equity is the part that a lender would let you "
        "borrow against without mortgage insurance.",
        "Tell me what your properties are worth and what you owe to get yours.",
    ),
    "structure": (
        r"ownership structures?",
        "Who owns a property changes its income tax, land tax and capital gains tax. A company or trust cannot set a "
        "loss against your wages, and often pays more land tax. The choice is one for an accountant.",
        "Give me a property's figures, then ask “What about in a trust?” to see the difference.",
    ),
    "irr": (
        r"irr|internal rate of return",
        "The internal rate of return (IRR) is the yearly return on your own cash, counting when each dollar goes in "
        "and comes out, the sale included.",
        "Give me a price, a rent and how long you would hold it.",
    ),
}
_ASKING = r"what(?:'s|s| is| are| does)|explain|define|meaning of|how does|tell me about|difference between \w+ and"


def term_asked(text: str) -> str | None:
    """ "What is land tax?" asks for a meaning. "What is the land tax?" asks for a figure."""
    if re.search(r"\b(?:tax|gearing|cgt|budget) (?:changes|reforms?)|new tax (?:rules|laws)", text):
        return "cgt" if "cgt" in text else "negative gearing"
    if re.search(r"negative(?:ly)? gear\w+ (?:means|is|still|work)", text):
        return "negative gearing"
    if re.search(r"\b(?:trust|company) (?:or|vs|versus)\b|\b(?:or|vs|versus) (?:\w+ ){0,2}(?:trust|company)\b", text):
        return "structure"
    for term, (words, _, _) in TERMS.items():
        if re.search(
            rf"\b(?:{_ASKING}) (?:an? )?(?:good )?(?:{words})(?: (?:mean|work|exactly|to me|please|again))*\W*$", text
        ):
            return term
    return None
