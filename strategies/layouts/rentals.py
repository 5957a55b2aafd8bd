"""Layouts for buying a dwelling to let."""

from properties.formats import listed, money
from strategies.layouts.arranging import Arrangement, term
from strategies.layouts.cells import cell_of, label_of
from strategies.layouts.parts import Cell, Table


def cash_flow(result: Arrangement) -> None:
    result.labels = {
        "annual_rent": "Rent collected",
        "annual_interest": "Interest",
        "annual_principal": "Principal repaid",
        "total_expenses": "Running costs a year",
        "cash_flow": "Cash flow before tax",
    }
    result.headline("weekly_cash_flow", f"{result.text('net_cash_flow')} a year, before tax")
    result.rests_on("loan_balance")
    result.headline("gross_yield", f"{result.text('net_yield')} net")
    result.headline("break_even_rent", "a week")
    if result["already_owned"]:
        result.headline("equity", f"LVR {result.text('lvr')}")
    elif result["duty"] is None:
        result.headline("cash_needed", "with duty estimated" if result["estimated_duty"] else "before stamp duty")
    else:
        result.headline("cash_needed", f"with {result.text('duty')} duty")
    costs = [term(each["name"], -each["amount"]) for each in result["expenses"]]
    rows = [*result.terms("annual_rent"), *costs, *result.terms("-annual_interest", "-annual_principal")]
    loan, rate, monthly = map(result.text, ("loan", "interest_rate", "monthly_repayment"))
    repaying = f"Repayments on {loan} at {rate} are {monthly} a month." if result["loan"] else ""
    result.add_up(f"The {'next' if result['already_owned'] else 'first'} year", rows, "net_cash_flow", note=repaying)
    result.leave_out("expenses", "already_owned")
    result.table("after_tax", "The first years, after tax", folded=False, note=_if_it_were_new(result))
    result.chart("expenses", "Running costs in the first year", "bars", "name", "amount")


def _if_it_were_new(result: Arrangement) -> str:
    result.leave_out("tax_saving_if_new_dwelling")
    if not (savings := [money(each, cents=True) for each in result["tax_saving_if_new_dwelling"] or ()]):
        return ""
    year = result["after_tax"][-1]["financial_year"]
    return (
        f"A new dwelling would save {listed(savings)} of tax on the loss in {year}. "
        "Only a new dwelling keeps an individual's full 50% CGT discount."
    )


def returns(result: Arrangement) -> None:
    result.labels = {
        "profit": "Profit after tax",
        "index_fund": "Index fund",
        "index_fund.return_percent": "Index fund's return a year",
        "index_fund.fund_value": "The same cash in an index fund ends at",
        "index_fund.property_value": "The property ends at",
        "index_fund.property_ahead_by": "Against an index fund",
        "first_positive_year": "Cash flow positive",
        "total_after_tax_cash_flow": "Cash flow after tax, over all the years",
        "total_tax_saving": "Tax saved, over all the years",
        "cases.name": "Case",
        "years.expenses": "Running costs",
        "years.land_tax": "Of which land tax",
        "years.cash_flow": "Cash flow before tax",
        "sale.price": "Sale price",
        "sale.loan_repaid": "Loans repaid",
        "sale.tax": "Capital gains tax",
        "sale.cash_after_tax": "Cash from the sale",
        "sale.capital_gain": "Sale: whole gain",
        "sale.owners": "Tax on the sale, by owner",
    }
    result.headline("irr", result["irr_reason"] or "after tax and all costs", otherwise="No rate")
    result.rests_on("taxable_income", "loan_balance")
    if result["already_owned"]:
        result.labels["cash_needed"] = "Cash that a sale today would leave"
    result.headline("profit", f"on {result.text('cash_needed')} {'kept in' if result['already_owned'] else 'to buy'}")
    result.headline("index_fund.property_ahead_by", f"earning {result.text('index_fund.return_percent')}")
    needs = f"needs {result.text('break_even_rent')} a week today" if result["break_even_rent"] else ""
    result.headline("first_positive_year", needs, otherwise="Not yet")
    result.leave_out("irr_reason", "already_owned")
    result.table("cases", "Low and high growth", folded=False)
    result.chart(
        "years", "Value and debt, at the assumed growth", "lines", "financial_year", "value", "loan_balance", "equity"
    )
    result.chart("years", "Cash flow after tax", "columns", "financial_year", "after_tax_cash_flow")
    result.table("years", "Year by year")
    sale = result.terms("sale.price", "-sale.selling_costs", "-sale.loan_repaid", "-sale.tax")
    result.add_up("The sale", list(sale), "sale.cash_after_tax", folded=True)


def risk(result: Arrangement) -> None:
    result.labels = {
        "rating": "Financial risk",
        "score": "Risk, out of 100",
        "stressed_interest_rate": "Interest rate after the rise",
        "stressed_cash_flow": "A year, after the rate rise",
        "buffer_months": "Months that the buffer lasts",
        "buffer_needed": "Buffer for a bad year",
        "equity_after_fall": "Equity after the fall in price",
        "lvr_after_fall": "LVR after the fall in price",
        "factors.name": "Test",
        "factors.rating": "Risk",
        "factors.detail": "Why",
        "stresses.name": "Stress",
        "stresses.cash_flow": "Cash flow a year",
    }
    result.headline("rating", f"{result['score']} out of 100")
    result.rests_on("loan_balance")
    result.headline("stressed_weekly_cash_flow", f"from {result.text('weekly_cash_flow')}")
    result.headline("buffer_months", "after the rate rise", when=result["buffer_months"] is not None)
    result.headline("buffer_needed", "every stress at once")
    result.table("factors", "Each test", folded=False, without=("score",))
    result.chart(
        "stresses", "Weekly cash flow before tax, under each stress", "columns", "short_name", "weekly_cash_flow"
    )
    result.table("stresses", "Cash flow under each stress", without=("short_name",))


def comparison(result: Arrangement) -> None:
    result.labels = {
        "purchase_price": "Price",
        "weekly_rent": "Rent a week",
        "growth_percent": "Growth assumed",
        "irr_low": "Return with low growth",
        "irr_high": "Return with high growth",
        "profit": "Profit after tax",
        "risk": "Financial risk",
    }
    compared, fields = result["properties"], result.about("properties")["items"]["properties"]
    ranked = sorted(compared, key=lambda each: each["rank"])
    for each in ranked:
        line = result.line("properties", "a year after tax")
        line.label, line.cell = f"{each['rank']}. {each['name']}", cell_of("properties.irr", each["irr"], fields["irr"])
        result.layout.headlines.append(line)
    result.rests_on("taxable_income")

    def across(name: str) -> list[Cell]:
        cells = (cell_of(f"properties.{name}", each.get(name), fields[name]) for each in compared)
        return [Cell(value=label_of(name, fields[name], result.labels)), *cells]

    names = ["", *(each["name"] for each in compared)]
    rows = [across(name) for name in fields if name != "name" and any(each.get(name) is not None for each in compared)]
    parts = [
        [Cell(value=each["name"]), *(Cell(value=amount, unit="money") for amount in each["amounts"])]
        for each in result["drivers"]
    ]
    result.layout.tables += [
        Table(title="The properties", headings=names, rows=rows, folded=False),
        Table(title="Where the profit comes from", headings=names, rows=[*parts, across("profit")], adds_up=True),
        Table(
            title="What drives the difference",
            headings=[],
            rows=[term(each["name"], each["advantage"]) for each in result["drivers"]],
            note=f"How far {ranked[0]['name']} is ahead of {ranked[1]['name']}, for each $100,000 of price.",
        ),
    ]
    result.leave_out("best", "drivers")
    result.chart("properties", "Return a year after tax", "columns", "name", "irr_low", "irr", "irr_high")
