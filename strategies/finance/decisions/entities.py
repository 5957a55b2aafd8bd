"""Getting a trust's gain, or a company's profit, into the hands of the people behind it."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from strategies.finance.capital_gains.gains import tax_on_gain
from strategies.finance.decisions.rental import tax_on_sale, tax_saved
from strategies.finance.rentals.selling import HeldAndSold
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.income_tax import total_tax
from strategies.finance.tax.owners import Owner

TENTHS = [Decimal(each) / 10 for each in range(11)]


def _least(people: Sequence[Owner], tax: Callable[[Owner, Decimal], Decimal]) -> Decimal:
    """The tax on the cheapest way of sharing something between one or two people."""
    ways: Iterator[tuple[Decimal, ...]] = ((part, 1 - part) for part in TENTHS) if people[1:] else iter([(ONE,)])
    return min(sum(map(tax, people, parts), ZERO) for parts in ways)


def trust_sale_tax(outcome: HeldAndSold, people: Sequence[Owner]) -> Decimal:
    """The first person has had the trust's rent. The gain can be shared."""
    gain, last = outcome.gains[0].gain, outcome.years[-1].taxes[0]

    def tax(person: Owner, part: Decimal) -> Decimal:
        theirs = gain._replace(net=gain.net * part, minimum_tax_gain=gain.minimum_tax_gain * part)
        income = last.taxable_income if person is people[0] else person.income
        return sum(tax_on_gain(theirs, income, outcome.sale.sold, "individual", last.carried.tax_loss * part), ZERO)

    return _least(people, tax)


def dividend_tax(outcome: HeldAndSold, people: Sequence[Owner], years: int) -> Decimal:
    """What the shareholders pay beyond their franking credits. Their own cash was a loan, and comes back untaxed."""
    if outcome.profit <= 0:
        return ZERO
    year = outcome.years[-1].period.year
    rate = total_tax(Decimal(100), year, "company") / 100
    credits = min(tax_on_sale(outcome) - tax_saved(outcome), outcome.profit * rate / (1 - rate))
    yearly = (outcome.profit + credits) / years

    def tax(person: Owner, part: Decimal) -> Decimal:
        return (total_tax(person.income + cents(yearly * part), year) - total_tax(person.income, year)) * years

    return cents(_least(people, tax) - credits)
