"""Layouts for loans, the cash to buy, and a portfolio's room for more."""

from strategies.layouts.arranging import Arrangement, term
from strategies.layouts.parts import Cell, Table


def borrowing_power(result: Arrangement) -> None:
    result.labels = {
        "max_price_by_savings": "Savings allow",
        "max_price_by_income": "Income allows",
        "max_price_with_larger_deposit": "With a larger deposit",
        "max_price_with_deposit_scheme": "With the 5% Deposit Scheme",
        "max_loan": "Largest loan that income supports",
        "assessment_rate": "Rate that a lender tests",
        "monthly_surplus": "Free each month for the new loan",
    }
    result.headline("max_price_with_deposit_scheme", "if you qualify", when=result["max_price_with_deposit_scheme"])
    result.headline("max_price", f"limited by {result['limited_by']}{'; provisional' * result['provisional']}")
    result.headline("max_price_by_savings")
    result.headline("max_price_by_income", f"a loan of {result.text('max_loan')}" if result["max_loan"] else "")
    result.headline("max_price_with_larger_deposit", "using all savings", when=result["max_price_with_larger_deposit"])
    result.leave_out("limited_by", "provisional")
    other = round(result["cash_needed"] - result["deposit"] - result["duty"] - result["lmi"], 2)
    rows = [*result.terms("deposit", "duty", "lmi"), *([term("Other costs", other)] if other else [])]
    result.add_up("Cash needed at that price", rows, "cash_needed")
    budget = [term(each["name"], each["amount"]) for each in result["budget"] or ()]
    result.add_up("A month, as a lender tests it", budget, "monthly_surplus")
    result.leave_out("budget")


def buying_costs(result: Arrangement) -> None:
    result.labels = {
        "total_costs": "Costs above the price",
        "lmi_paid_in_cash": "Mortgage insurance, paid in cash",
        "grant": "First Home Owner Grant",
        "lmi_saved": "Mortgage insurance saved by the 5% Deposit Scheme",
        "registration_fees": "Registration, within other costs",
    }
    result.headline("cash_needed", "by settlement")
    result.headline("loan", f"LVR {result.text('lvr')}")
    result.headline("total_costs")
    result.headline("grant", "not taken off the cash", when=result["grant"])
    result.headline("savings_left", when=result["savings_left"] is not None)
    rows = result.terms("deposit", "duty", "surcharge", "lmi_paid_in_cash", "other_costs")
    result.add_up("Cash to buy", list(rows), "cash_needed")


def loan(result: Arrangement) -> None:
    result.labels = {"amount": "Loan", "balance": "Owing", "first_year_interest": "Interest in the first year"}
    often = result["frequency"] not in (None, "monthly")
    share = (
        "A quarter of the monthly amount each week"
        if result["frequency"] == "weekly"
        else "Half the monthly amount each fortnight"
    )
    result.labels |= {
        "paying_faster.repayment": share,
        "paying_faster.interest_saved": "Interest saved by paying that",
        "paying_faster.months_saved": "Months saved by paying that",
    }
    result.labels |= {
        "balance_after_years": "Owing by then",
        "deductible_interest": "Deductible interest in the first year",
        "offset_saving_a_year": "The offset saves a year, at first",
    }
    result.headline("balance_after_years", when=result["balance_after_years"] is not None)
    if often:
        result.headline(f"{result['frequency']}_repayment")
    result.headline("monthly_repayment")
    result.leave_out("frequency", "repayment")
    result.headline("repayment_after_interest_only", "a month", when=result["repayment_after_interest_only"])
    result.headline("repayment_after_fixed_rate", "a month", when=result["repayment_after_fixed_rate"])
    result.headline("deductible_interest", when=result["deductible_interest"] is not None)
    result.headline("total_interest", f"over {result['months_to_repay']} months")
    result.headline("interest_saved", f"{result['months_saved']} months sooner", when=result["interest_saved"])
    result.chart("years", "Owing at the end of each year", "lines", "year", "balance")
    result.table("years", "Year by year")
    result.table("schedule", "Month by month")


def refinance(result: Arrangement) -> None:
    result.labels = {
        "break_even_months": "Months to break even",
        "current_repayment": "Monthly repayment now",
        "new_repayment": "Monthly repayment after",
        "first_year_interest_saved": "Interest saved in the first year",
        "net_cost": "Switching costs, less cashback",
    }
    result.headline("break_even_months", otherwise="Never")
    result.headline("monthly_saving", "in repayments")
    result.headline("net_saving", "over the whole loan")
    result.add_up("Over the whole loan", list(result.terms("interest_saved", "-net_cost")), "net_saving")


def portfolio(result: Arrangement) -> None:
    result.labels = {
        "net_cash_flow": "Rentals' cash flow",
        "max_price": "Highest price of one more",
        "max_price_by_equity": "Equity and savings alone allow",
        "holdings.name": "Property",
        "holdings.secured_debt": "Debt on it",
        "holdings.expenses": "Running costs",
        "next_purchase": "One more",
        "next_purchase.cash_needed": "Deposit, duty and costs",
        "next_purchase.from_equity": "Borrowed against equity",
        "total_debt": "Debt",
    }
    result.headline("usable_equity", f"of {result.text('equity')} in all")
    result.headline("lvr", f"{result.text('total_debt')} on {result.text('total_value')}")
    result.headline("net_cash_flow", "a rent is not known" if result["net_cash_flow"] is None else "a year, before tax")
    estimated = any(each["label"].endswith("estimated from its value") for each in result["assumptions"])
    yearly = "a year, on estimated land values" if estimated else "a year"
    if any("average of the states" in each["label"] for each in result["assumptions"]):
        yearly = "a year, estimated, as a state is not known"
    result.headline("land_tax", "a state or land value is not known" if result["land_tax"] is None else yearly)
    lacking = "income" if "annual_income" in result["missing"] else "a rent"
    caveat = "provisional" if set(result["missing"]) - {"holdings.land_value"} else ""
    result.headline("max_price", f"{lacking} is not known" if result["max_price"] is None else caveat)
    result.table("holdings", "Properties", folded=False)
    for row in result.layout.tables[0].rows:
        if row[1].value == "Home":
            row[:] = [Cell(value="–") if cell.value is None else cell for cell in row]
    result.table("land_tax_bills", "Land tax by state and owner")
    result.leave_out("can_buy")
    if result["next_purchase"]:
        _one_more(result)


def _one_more(result: Arrangement) -> None:
    pairs = {
        "total_debt": "debt_after",
        "lvr": "lvr_after",
        "usable_equity": "usable_equity_after",
        "net_cash_flow": "cash_flow_after",
        "land_tax": "land_tax_after",
        "debt_to_income": "debt_to_income_after",
    }
    lines = [(result.line(now), result.line(f"next_purchase.{after}")) for now, after in pairs.items()]
    verdict = {True: "fits", False: "does not fit", None: "turns on income and rents that are not known"}
    result.layout.tables.append(
        Table(
            title="One more purchase",
            headings=["", "Now", "After"],
            rows=[
                [Cell(value=now.label), now.cell, after.cell]
                for now, after in lines
                if now.cell.unit or after.cell.value
            ],
            folded=False,
            note=f"A purchase at {result.text('next_purchase.price')} {verdict[result['can_buy']]}.",
        )
    )
    funds = result.terms(*(f"next_purchase.{name}" for name in ("from_savings", "from_equity", "shortfall")))
    result.add_up("Paying for it", list(funds), "next_purchase.cash_needed")
