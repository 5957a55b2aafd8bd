"""Giving each number the label that the words around it best support.

A cue scores by its strength, less its distance from the number. One word cannot label two neighbours, so in
"20% deposit 6.5% rate" the best labels are chosen for the sentence as a whole.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from agents.basic.reading.labels import PLAIN, Label, label_named, labels
from agents.basic.reading.shorthand import in_full
from properties.numbers.quantities import Quantity

_FILLING = """
    a about an approx approximately are around be been by currently i is it it's its just like maybe me my now of only
    our roughly say should that the to was we were will would : = ~ ( ) - – ' s at for in on as from each over
"""
_FILLERS = set(_FILLING.split())
_BREAKS = {",": 3.0, ";": 4.0, "and": 2.0, "with": 2.0, "but": 3.0, "or": 2.0, "if": 2.0, "then": 2.0}
_SENTENCE_END = re.compile(r"[.?!](?:\s|$)|\n")
_TOKEN = re.compile(r"[a-z']+|[^\sa-z\d]")
_JOINED = re.compile(r"\s*(?:,|and|&|or|, and|plus|\+|vs\.?|versus)\s*")
_LISTED = {"income", "land_value", "price", "value", "share", "rent", "card_limits"}
_PRICE_CHANGES = {"price_rise", "price_fall"}
_CHANGES = {"rate_rise", "rate_fall", "rent_rise", "rent_fall", *_PRICE_CHANGES}
_CHANGES |= {"rent_rise_percent", "rent_fall_percent", "price_fall_percent"}
_SUBJECT = re.compile(
    r"\b(?:(?P<rent>rents?)|(?P<price>prices?|values?|market|pay|offer)|(?P<rate>rates?|interest|rba|bank)"
    r"|deposit|strata|insurance|costs|expenses|income|salary|earn|vacancy|growth|inflation|fees?|management)\b"
)
_RATES = {"deposit_percent", "lvr", "management_percent", "interest_rate"}
_CHANGE_BEFORE = re.compile(r"\b(?:(?<!put )by|(?:go|goes|gone|went|rates?) (?:up|down)|an extra|knock\w*) $")
_CHANGE_AFTER = re.compile(
    r" (?:more|less|higher|lower|dearer|off the loan|(?:pay )?(?:rise|raise|cut))\b(?! or| than| \$?\d)"
)
_DOWN = re.compile(r"\b(?:down|drop\w*|f[ae]ll\w*|less|lower\w*|cuts?|reduc\w+|knock\w*|decreas\w+)\b")
_NET_BEFORE = re.compile(r"\b(?:(?:takes?|bring)[ -]home(?: pay)?|after[ -]tax (?:pay|income))(?: is| of| about)* $")
_NET_AFTER = re.compile(
    r" (?:after[ -]tax|take[ -]home|in (?:the|my) hand|(?:but |which )?(?:that(?:'s)? )?inc\w*\.? super|package)\b"
)
_JOINT_BEFORE = re.compile(r"\b(?:combined|household|joint|together|between us|family income|hhi)\b[^\d.,;]{0,30}$")
_JOINT_AFTER = re.compile(r"(?: [a-z]+){0,2} \(?(?:combined|household|joint|together|between|hhi)\b")
_COUNTED = re.compile(r" ?x\b|\+\d| (?!(?:plus|is|as|vs|rents|rates|whats|expenses)\b)(?:[a-z]+[^s\W]s|kid|child\w*)\b")
_CLAUSE = re.compile(r"[\d,.;?!\n]|\b(?:and|but|with|if)\b")
_BEAM = 24  # how many readings of the sentence so far are kept
_SURE = 3.2
_REACH = 90
_UNUSUAL = 4.4
_SHORTHAND = 2.2  # so that only a strong cue close by makes 799 into $799,000


@dataclass(eq=False)
class Labelled:
    name: str  # empty where nothing says what the number is
    quantity: Quantity
    sure: bool = True  # a word close by labelled it

    @property
    def value(self) -> Decimal:
        """In the period that the label wants."""
        label = label_named(self.name) or label_named(self.name[:-5])  # or what it is a rise or fall in
        return self.quantity.each(label.per if label else None)


@dataclass(frozen=True)
class _Cue:
    label: Label
    start: int
    end: int
    side: str


@dataclass(frozen=True)
class _Option:
    score: float
    cue: _Cue | None = None
    meant: Quantity | None = None


def labelled(text: str, found: list[Quantity], job: str) -> list[Labelled]:
    cues = _cues(text, found, job)
    paths: list[tuple[float, list[_Option]]] = [(0, [])]
    for quantity in found:
        options = sorted(_options(text, quantity, found, cues), key=lambda option: -option.score)[:4]
        extended = [
            (score + option.score, [*path, option])
            for score, path in paths
            for option in [*options, _Option(_unlabelled(quantity))]
            if not _clash(path, option)
        ]
        paths = sorted(extended, key=lambda scored: -scored[0])[:_BEAM]
    results: list[Labelled] = []
    for quantity, option in zip(found, paths[0][1], strict=True):
        if option.cue and option.meant:
            sure = option.score + _SHORTHAND * bool(option.meant.short) >= _SURE
            results.append(Labelled(option.cue.label.name, option.meant, sure))
        else:
            results.append(_without_cue(text, quantity, results[-1] if results else None))
    theirs = [each for each in results if each.name in ("income", "partner_income")]
    if theirs and all(each.name != "income" for each in theirs) and not re.search("wife|husband|partner|friend", text):
        theirs[0].name = "income"  # "he's on, she's on", or an agent speaking of a client
    for number in results:
        number.name = _on_a_second_look(text, number)
    return [each for each in results if each.quantity.kind not in ("rooms", "area", "metres")]


def _on_a_second_look(text: str, number: Labelled) -> str:
    """Pay after tax must not pass for pay before it, nor a couple's for one person's, nor a change for the amount."""
    name, quantity = number.name, number.quantity
    before, after = text[: quantity.start], text[quantity.end :]
    if quantity.kind == "money" and (name in ("income", "partner_income") or (not name and quantity.per)):
        if _NET_BEFORE.search(before) or _NET_AFTER.match(after):
            return "pay_after_tax"
        if name and (_JOINT_BEFORE.search(before) or _JOINT_AFTER.match(after)):
            return "household_income"
    if name in _CHANGES or not (_CHANGE_BEFORE.search(before) or _CHANGE_AFTER.match(after)):
        return name
    if quantity.kind != "money":
        return "change" if name in _RATES else name
    way = "fall" if _DOWN.search(f"{_CLAUSE.split(before)[-1]} {after[:8]}") else "rise"
    return name if name == "extra_repayment" else f"{name}_{way}" if name else "change"


def _unlabelled(quantity: Quantity) -> float:
    """An interest rate often goes without a word, so in "20% deposit 6.3%" the word belongs to the other number."""
    return 0.9 if quantity.kind == "percent" and 4 < quantity.value < 9 and quantity.value != 5 else 0


@lru_cache(maxsize=8)  # several jobs read each message
def _all_cues(text: str) -> list[_Cue]:
    return [
        _Cue(label, *match.span(), side)
        for label in labels()
        for side, words in label.cues.items()
        for match in words.finditer(text)
    ]


def _cues(text: str, found: list[Quantity], job: str) -> list[_Cue]:
    cues = [cue for cue in _all_cues(text) if cue.label.counts_in(job) and not _is_denied(text, cue)]
    return [cue for cue in cues if not any(each.start <= cue.start < each.end for each in found)]


def _is_denied(text: str, cue: _Cue) -> bool:
    """ "No mortgage" and "debt free" label nothing."""
    return text.endswith((" no ", " nothing "), 0, cue.start) or text.startswith((" free", "-free"), cue.end)


def _options(text: str, quantity: Quantity, found: list[Quantity], cues: list[_Cue]) -> list[_Option]:
    near = [
        (cue, meant)
        for cue in cues
        if quantity.start - _REACH < cue.end and cue.start < quantity.end + _REACH
        if _takes(cue.label, meant := _meant(cue.label, quantity, text))
        if cue.label.kind == "number" or not is_count(text, quantity)
    ]
    options = []
    for cue, meant in near:
        before = cue.end <= quantity.start
        if cue.side == ("after" if before else "before"):
            continue
        start, end = (cue.end, quantity.start) if before else (quantity.end, cue.start)
        if cue.label.name in _CHANGES and re.search(r"\b(?:to|from)\b", text[start:end]):
            continue  # "rates rise to 7%" names the new rate
        if cue.label.name == "interest_rate" and _is_a_step(text, quantity):
            continue
        if cue.label.name in _CHANGES and not _may_change(cue.label, text, quantity):
            continue
        score = cue.label.strength - _distance(text, start, end, found, before) + 0.05 * before
        score -= _SHORTHAND if meant.short else 0 if cue.label.is_usual(meant) else _UNUSUAL
        # "Land value" is a better cue than the "value" inside it.
        score -= 2 * any(_inside(cue, other) and other.label.is_usual(amount) for other, amount in near)
        if score > 0:
            options.append(_Option(score, cue, meant))
    return options


def is_count(text: str, quantity: Quantity) -> bool:
    """The 2 of "2 houses" or "2x" is no rate or term."""
    counts = _COUNTED.match(text, quantity.end) or (text[quantity.end - 1] == "s" and not quantity.spelt)
    return quantity.kind == "number" and quantity.value < 50 and bool(counts)


def _is_a_step(text: str, quantity: Quantity) -> bool:
    """ "By 2%" and "2 points" are never the rate itself. Nor is a lone 1%, unless rates go to it."""
    before = text[: quantity.start]
    if text.endswith(("point", "points"), 0, quantity.end):
        return True
    return before.endswith(" by ") or (0 < quantity.value < 1.5 and not before.endswith(" to "))


def _may_change(label: Label, text: str, quantity: Quantity) -> bool:
    """What goes up or down is the last thing named in the clause. With nothing named, a percentage is of rates."""
    clause = _CLAUSE.split(text[: quantity.start])[-1]
    if named := list(_SUBJECT.finditer(clause)) or list(_SUBJECT.finditer(_rest_of_clause(text, quantity)))[:1]:
        return label.name.startswith(f"{named[-1].lastgroup}_")
    return not label.name.endswith("_percent") or text.startswith(" crash", quantity.end)


def _rest_of_clause(text: str, quantity: Quantity) -> str:
    """As in "a 10% fall in rents" and "5% less rent"."""
    rest = re.match(
        r" (?:\w+ (?:in|on|off) (?:the )?\w+|(?:less|more|lower|higher) \w+|\w+ (?:fall|drop|cut|rise|crash))",
        text[quantity.end :],
    )
    return rest[0] if rest else ""


def _meant(label: Label, quantity: Quantity, text: str) -> Quantity:
    """ "Land 400" may be square metres, and "mortgage 800" a repayment."""
    sure = label.strength >= 5 and label.name != "land_value" and (label.name != "loan" or "mortgage" not in text)
    return (in_full(quantity, label.name) if sure else None) or quantity


def _inside(cue: _Cue, other: _Cue) -> bool:
    longer = other.end - other.start > cue.end - cue.start
    return longer and other.start <= cue.start and cue.end <= other.end and other.label.name != cue.label.name


def _takes(label: Label, quantity: Quantity) -> bool:
    if quantity.kind == "number" and label.kind == "years" and (quantity.value % 1 or label.strength < 5):
        return False
    if quantity.kind == "number" and label.name in _CHANGES and label.name.endswith("_percent"):
        return False  # "the rent drops by 50" is in dollars
    if quantity.kind == "number" and label.kind in ("money", "percent", "years", "weeks"):
        return not quantity.spelt and (label.is_usual(quantity) or (quantity.value <= 0 and label.name == "price"))
    if label.name in _PRICE_CHANGES and not label.is_usual(quantity):
        return False
    if quantity.each(label.per) > 4 * label.usual[1] and label.kind == "money":
        return False
    if label.per == "month" and quantity.each(label.per) > 3 * label.usual[1]:
        return False  # a year's figure, or a balance
    if quantity.per and label.kind == "money" and not label.per:
        return False
    return label.kind == quantity.kind


def _distance(text: str, start: int, end: int, found: list[Quantity], before: bool) -> float:
    gap, cost = text[start:end], 0.0
    for other in found:
        if start <= other.start and other.end <= end:
            gap = gap[: other.start - start] + " " * (other.end - other.start) + gap[other.end - start :]
            cost += 0.3 if other.kind == "date" else 2.5
    if _SENTENCE_END.search(gap):
        return 99
    for token in _TOKEN.findall(gap):
        if token in _BREAKS:
            cost += _BREAKS[token] * (1 if before else 2)
        elif token in _FILLERS:
            cost += 0.1 if before else 0.5
        else:
            cost += 0.7 if before else 1.5
    return cost


def _clash(path: list[_Option], option: _Option) -> bool:
    """A word labels one number. It may label a time as well, as in "sold in March 2030 for 900k"."""
    cue = option.cue
    return cue is not None and any(
        other.start < cue.end and cue.start < other.end and (other.label.kind == "date") == (cue.label.kind == "date")
        for other in (earlier.cue for earlier in path[-3:])
        if other and {other.label.kind, cue.label.kind} != {"money", "years"}
    )


def _without_cue(text: str, quantity: Quantity, previous: Labelled | None) -> Labelled:
    if previous and previous.name in _LISTED and quantity.kind in (previous.quantity.kind, "number"):
        joined = _JOINED.fullmatch(text[previous.quantity.end : quantity.start])
        alike = previous.value / 8 < quantity.value < previous.value * 8
        if joined and alike and previous.quantity.per in (None, quantity.per):
            return Labelled(previous.name, quantity)
    if text.endswith("kids", 0, quantity.end):  # the word is part of the number, so it is no cue
        return Labelled("dependants", quantity)
    return Labelled(PLAIN.get(quantity.kind, ""), quantity)
