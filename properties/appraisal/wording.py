"""An appraisal in words."""

from decimal import Decimal

from properties.appraisal.shapes import Appraisal
from properties.formats import long_date, money, percent
from properties.lib.text import literal

NO_VALUATION = (
    "This is an estimate from recorded sales, **not a valuation**: it cannot see condition, outlook or works."
)


def _against(price: Decimal, found: Appraisal) -> str:
    assert found.estimate and found.low and found.high
    side = "below" if price < found.low else "above" if price > found.high else "inside"
    gap = 100 * (price / found.estimate - 1)
    near = f"{percent(abs(gap), 0)} {'over' if gap > 0 else 'under'}" if abs(gap) >= 1 else "about level with"
    return f"**{side}** the range, {near} the estimate"


def _beside_the_prices(found: Appraisal) -> str:
    sentences, asking, highest = [], found.asking_price, found.highest_offer
    if asking and found.estimate:
        sentences.append(f"The asking price of {money(asking)} is {_against(asking, found)}.")
    if highest and found.estimate:
        sentences.append(f"The highest offer of {money(highest)} is {_against(highest, found)}.")
    if asking and highest and highest < asking:
        sentences.append(f"The highest offer falls **{money(asking - highest)} short** of the asking price.")
    return " ".join(sentences)


def findings(found: Appraisal, why_none: str) -> str:
    where = literal(f"{found.address}, {found.suburb} {found.state}")
    if found.estimate and found.priced_at:
        lead = (
            f"The {found.dwelling} at {where} is estimated at **{money(found.estimate)}**, at {found.priced_at:%B %Y} "
            f"prices, with an 80% range of **{money(found.low)} to {money(found.high)}**. "
            f"That rests on {found.sales_used:,} sales of {found.dwelling}s in the suburb."
        )
    else:
        lead = f"There is **no estimate** for {where}. {why_none}"
    if last := next(iter(found.past_sales), None):
        lead += f" Its last sale held was for {money(last.price)}, on {long_date(last.date)}."
    return "\n\n".join(filter(None, [lead, _beside_the_prices(found), NO_VALUATION if found.estimate else ""]))


def where_to_get_sales(state: str) -> str:
    own = "import past results, or add sales to one of your [listings](/listings)"
    if state == "NSW":
        return f"For more evidence, import the Valuer General's files on the [Market data page](/data), {own}."
    return f"Only NSW publishes single sales free. For more evidence, {own}."
