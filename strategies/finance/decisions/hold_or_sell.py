"""Keep every rental, or sell one and put the proceeds against the home loan. It ranks which to sell."""

from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal

from properties.formats import listed, long_date, money, percent, rounded
from properties.lib.text import literal
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.cgt import note_unsettled_law
from strategies.finance.capital_gains.gains import REFORM_DAY
from strategies.finance.capital_gains.main_residence import DAY
from strategies.finance.decisions.equal_cash import Savings, by_day, common_cash, total
from strategies.finance.decisions.former_homes import absence_ends
from strategies.finance.decisions.hold_or_sell_shapes import (
    AsHeld,
    HoldOrSell,
    HoldOrSellInput,
    OwnersTax,
    Ranked,
    SaleOnADay,
)
from strategies.finance.decisions.holding_on import Future, Selling
from strategies.finance.decisions.inputs import note_horizon
from strategies.finance.decisions.owned_rental import OwnedRental
from strategies.finance.decisions.reading_holdings import Estate, read_estate
from strategies.finance.decisions.verdict import CLOSE, LEVEL, Choice, Verdict, find_flip, judge
from strategies.finance.rentals.projection import periods, rises
from strategies.finance.rentals.selling import Flow, rate_of_return
from strategies.finance.rulebook import ZERO, cents

MOST_SAID = 6


@dataclass
class _Weighing:
    estate: Estate
    growth: Decimal
    _futures: dict[Decimal, Future] = field(default_factory=dict, init=False)

    def at(self, growth: Decimal) -> Future:
        if growth not in self._futures:
            when = periods(self.estate.savings.start, self.estate.savings.years)
            self._futures[growth] = Future(self.estate.rentals, self.estate.people, when, growth, rises(when, growth))
        return self._futures[growth]

    @property
    def future(self) -> Future:
        return self.at(self.growth)

    def cash(self, growth: Decimal) -> list[Flow]:
        """Every choice is given what keeping them all would need."""
        return common_cash([self.at(growth).path().yearly])

    def end_value(self, selling: Selling | None, growth: Decimal) -> Decimal:
        return self.estate.savings.end_value(self.at(growth).path(selling).flows, self.cash(growth))

    def ahead(self, selling: Selling) -> Decimal:
        return self.end_value(selling, self.growth) - self.end_value(None, self.growth)

    def name(self, selling: Selling) -> str:
        return self.estate.rentals[selling.place].holding.name


def _days(estate: Estate, place: int) -> list[date]:
    """The day asked about, either side of the reform, and the last day of an absence."""
    absence = absence_ends(estate.rentals[place].holding) if estate.absence_rule else None
    others = (day for day in (REFORM_DAY - DAY, REFORM_DAY, absence) if day)
    return sorted({estate.sale_date, *(day for day in others if estate.savings.start <= day < estate.savings.end)})


def _keep_above(weighing: _Weighing, selling: Selling) -> Decimal | None:
    def end_values(growth: Decimal) -> dict[str, Decimal]:
        return {"keep": weighing.end_value(None, growth), "sell": weighing.end_value(selling, growth)}

    flip = find_flip(end_values, weighing.growth, "sell" if weighing.ahead(selling) > 0 else "keep")
    return flip and flip.growth


def _grandfathering(weighing: _Weighing, place: int) -> Decimal:
    rentals = list(weighing.estate.rentals)
    if rentals[place].pool != "excepted":
        return ZERO
    rentals[place] = replace(rentals[place], pool="affected")
    flows, cash = replace(weighing.future, rentals=rentals).path().flows, weighing.cash(weighing.growth)
    return max(ZERO, weighing.end_value(None, weighing.growth) - weighing.estate.savings.end_value(flows, cash))


def _ranked(weighing: _Weighing, selling: Selling) -> Ranked:
    future = weighing.future
    kept, sold, gone = future.path(), future.path(selling), future.path(selling._replace(day=future.periods[0].first))
    equity = sold.sales[selling.place].cash
    keeping = sorted(by_day([*kept.flows, *((day, -amount) for day, amount in sold.flows)]).items())
    year = min(1, len(future.periods) - 1)
    return Ranked(
        name=weighing.name(selling),
        ahead_if_sold=weighing.ahead(selling),
        equity_tied_up=equity,
        return_on_equity=rate_of_return([each for each in keeping if each[1]] or keeping)[0] if equity > 0 else None,
        cash_flow=cents((kept.yearly[year][1] - gone.yearly[year][1]) / future.periods[year].length),
        keep_above_percent=_keep_above(weighing, selling),
        grandfathering_worth=_grandfathering(weighing, selling.place),
    )


def _on_a_day(weighing: _Weighing, selling: Selling) -> SaleOnADay:
    sold = weighing.future.path(selling).sales[selling.place]
    return SaleOnADay(
        name=weighing.name(selling),
        sale_date=selling.day,
        sale_price=sold.price,
        selling_costs=sold.price - sold.sale.proceeds,
        loans_repaid=sold.repaid,
        tax_on_sale=sold.tax,
        cash_freed=sold.cash,
        ahead_if_sold=weighing.ahead(selling),
    )


def _owners_tax(weighing: _Weighing, selling: Selling) -> list[OwnersTax]:
    sold = weighing.future.path(selling).sales[selling.place]
    return [
        OwnersTax(
            name=weighing.name(selling),
            owner=owner.name,
            share_percent=cents(owner.share * 100),
            cost_base=cents((sold.sale.proceeds - sold.sale.gain) * owner.share),
            net_capital_gain=taxed.gain.net,
            capital_losses_left=taxed.gain.capital_losses_left,
            other_income=income,
            tax_on_sale=taxed.tax,
        )
        for owner, income, taxed in sold.sellers
    ]


def _as_held(rental: OwnedRental) -> AsHeld:
    return AsHeld(
        **rental.holding.model_dump(include={"name", "contract_date", "purchase_price", "value", "weekly_rent"}),
        owned_by=listed([each.name for each in rental.title]),
        owing=rental.deal.debt,
        rental_losses="Quarantined" if rental.pool == "affected" else "Deductible",
    )


def _choices(weighing: _Weighing, order: list[Selling]) -> dict[str, Selling | None]:
    """A sale on another day takes the place of that property's sale where it clearly beats all the rest."""
    choices: dict[str, Selling | None] = {"Keep them all" if order[1:] else f"Keep {weighing.name(order[0])}": None}
    choices |= {f"Sell {weighing.name(each)}": each for each in order}
    dated = (each._replace(day=day) for each in order for day in _days(weighing.estate, each.place))
    best = max(dated, key=weighing.ahead)
    if not weighing.estate.day_chosen and weighing.ahead(best) >= max(ZERO, weighing.ahead(order[0])) + CLOSE:
        del choices[f"Sell {weighing.name(best)}"]
        choices[f"Sell {weighing.name(best)} on {long_date(best.day)}"] = best
    return choices


def _earns(savings: Savings) -> Decimal:
    """As a yearly rate, to set beside a return on equity."""
    return rounded(((1 + savings.loan_percent / 1200) ** 12 - 1) * 100, 2) if savings.loans else savings.fund_percent


def _lead(verdict: Verdict, choices: dict[str, Selling | None], end: date) -> str:
    """The gap that matters is against keeping, so it is given first even where another sale comes second."""
    lead = verdict.lead(end, against=next(iter(choices)))
    return f"{lead} {verdict.turn('each property' if len(choices) > 2 else 'it')}"


def _about(first: Ranked, sale: SaleOnADay, savings: Savings, flip: Decimal | None) -> str:
    name, use = (
        literal(first.name),
        "against your home loan or other private debt" if savings.loans else "in an index fund",
    )
    if first.equity_tied_up <= 0:
        said = f"Selling {name} on {long_date(sale.sale_date)} leaves {money(-sale.cash_freed)} to find"
    else:
        said = f"Selling {name} on {long_date(sale.sale_date)} frees {money(sale.cash_freed)}"
    said += f", after {money(sale.tax_on_sale)} of tax."
    if first.return_on_equity is not None:
        said += (
            f" Left in the property, that earns {percent(first.return_on_equity, 1)} a year after tax; {use}, it "
            f"earns {percent(_earns(savings), 1)}."
        )
    if first.keep_above_percent not in (None, flip):
        said += f" Keeping it is better if it grows over {percent(first.keep_above_percent, 1)} a year."
    if first.grandfathering_worth >= LEVEL:
        said += f" A sale gives up its negative gearing, worth {money(first.grandfathering_worth)}, which is counted."
    return said


def _timing(weighing: _Weighing, selling: Selling) -> str:
    def tax(day: date) -> str:
        return money(weighing.future.path(selling._replace(day=day)).sales[selling.place].tax)

    estate, said = weighing.estate, []
    days, absence = _days(estate, selling.place), absence_ends(estate.rentals[selling.place].holding)
    if absence and estate.absence_rule and absence in days:
        said.append(
            f"As your former home, its tax is {tax(absence)} on {long_date(absence)}, when the six-year absence ends, "
            f"and {money(weighing.future.path().sales[selling.place].tax)} if it is kept to the end."
        )
    elif {REFORM_DAY - DAY, REFORM_DAY} <= set(days):
        said.append(
            f"Its tax is {tax(REFORM_DAY - DAY)} on 30 June 2027 and {tax(REFORM_DAY)} on 1 July: growth until then "
            "keeps its discount whenever you sell."
        )
    return " ".join(said)


def _order(ranking: list[Ranked]) -> str:
    if not ranking[1:]:
        return ""
    each = [
        f"{literal(row.name)} ({money(abs(row.ahead_if_sold))} {'ahead' if row.ahead_if_sold > 0 else 'behind'})"
        for row in ranking[:MOST_SAID]
    ]
    said = f"In order of selling, against keeping: {'; '.join(each)}."
    rated = [(row.return_on_equity, row.name) for row in ranking if row.return_on_equity is not None]
    if rated and (least := min(rated))[1] != ranking[0].name:
        said += f" For each dollar freed, {literal(least[1])} earns the least, at {percent(least[0], 1)}."
    return said


def compare_hold_or_sell(given: HoldOrSellInput, today: date) -> HoldOrSell:
    notes = Notes()
    note_horizon(given, notes)
    estate = read_estate(given, today, notes)
    weighing = _Weighing(estate, given.growth_percent)
    order = sorted((Selling(place, estate.sale_date) for place in estate.for_sale), key=weighing.ahead, reverse=True)
    choices = _choices(weighing, order)
    verdict = judge(lambda at: {name: weighing.end_value(each, at) for name, each in choices.items()}, weighing.growth)
    ranking, first = [_ranked(weighing, each) for each in order], choices[verdict.order[0]] or order[0]
    for sold in weighing.future.path().sales.values():
        if any(taxed.gain.method in ("split", "indexed") for *_, taxed in sold.sellers):
            note_unsettled_law(sold.sale, sum((taxed.top_up for *_, taxed in sold.sellers), ZERO), notes)
    row = ranking[order.index(first)] if first in order else _ranked(weighing, first)
    about = _about(row, _on_a_day(weighing, first), estate.savings, verdict.flip and verdict.flip.growth)
    parts = (
        _lead(verdict, choices, estate.savings.end),
        f"{about} {_timing(weighing, first)}".strip(),
        _order(ranking),
        literal(estate.unranked),
    )
    summary = "\n\n".join(filter(None, parts))
    return HoldOrSell(
        summary=summary,
        findings=summary,
        sale_date=estate.sale_date,
        proceeds_earn_percent=_earns(estate.savings),
        ranking=ranking,
        sale_dates=[_on_a_day(weighing, each._replace(day=day)) for each in order for day in _days(estate, each.place)],
        owners=[row for each in order for row in _owners_tax(weighing, each)],
        choices=[Choice(**verdict.row(name)) for name in verdict.order],
        rentals=[_as_held(each) for each in estate.rentals],
        end_date=estate.savings.end,
        cash_put_in=total(weighing.cash(weighing.growth)),
        **verdict.fields(),
        **notes.fields(),
    )
