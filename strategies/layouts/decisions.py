"""Layouts for the comparisons, each of which leads with its verdict."""

from properties.formats import money, percent
from strategies.layouts.arranging import Arrangement
from strategies.layouts.parts import Cell, Chart, Table

MOST_COLUMNS = 6  # of choices, so that the table fits a page
LABELS = {
    "best": "Comes out ahead",
    "gap": "Ahead by",
    "flip_growth_percent": "Growth that changes it",
    "growth_percent": "Growth assumed",
    "end_date": "Compared on",
    "cash_put_in": "Cash put into each",
    "choices.name": "Choice",
    "end_value": "Ends with",
}


def _verdict(result: Arrangement, labels: dict[str, str], *assumed: str) -> None:
    result.labels = LABELS | labels
    result.headline("best", f"by {result.text('end_date')}")
    result.rests_on("taxable_income", *assumed)
    result.headline("gap", f"against “{result['choices'][1]['name']}”, after tax, on the same cash")
    flipped = result["best_after_flip"]
    note = f"then “{flipped}” wins" if flipped else ""
    result.headline("flip_growth_percent", note, when=result["by_growth"], otherwise="None")
    result.leave_out("best_after_flip", *([] if result["by_growth"] else ["growth_percent"]))


def _by_growth(result: Arrangement, names: list[str]) -> None:
    result.leave_out("by_growth")
    if not (rows := result["by_growth"]):
        return
    cells = [
        [
            Cell(value=row["growth_percent"], unit="percent", places=1),
            Cell(value=row["best"]),
            *(Cell(value=amount, unit="money") for amount in row["end_values"][:MOST_COLUMNS]),
        ]
        for row in rows
    ]
    headings = ["Growth a year", "Comes out ahead", *names[:MOST_COLUMNS]]
    result.layout.tables.append(Table(title="At other rates of growth", headings=headings, rows=cells))
    lead = [round(row["end_values"][0] - max(row["end_values"][1:]), 2) for row in rows]
    labels = [percent(row["growth_percent"], 1) for row in rows]
    title = f"How far “{names[0]}” is ahead, at each rate of growth"
    result.layout.charts.append(Chart(title=title, kind="columns", labels=labels, series={"Ahead by": lead}))


def _choices(result: Arrangement, labels: dict[str, str], *assumed: str) -> None:
    _verdict(result, labels, *assumed)
    result.table("choices", "The choices", folded=False)
    _by_growth(result, [each["name"] for each in result["choices"]])


def ownership(result: Arrangement) -> None:
    _choices(result, {"tax_saved": "Tax saved while held", "profit": "Profit after tax"})


def home_or_rentvest(result: Arrangement) -> None:
    labels = {
        "weekly_cost": "A week at first",
        "cash_needed": "Cash to buy",
        "first_home_help": "Concessions on the home",
        "renting_with_a_fund": "Renting, with only an index fund, ends with",
    }
    _choices(result, labels)
    best = max(each["end_value"] for each in result["choices"])
    note = f"ahead of the better choice's {money(best)}"
    result.headline("renting_with_a_fund", note, when=result["renting_with_a_fund"] > best)


def uses_of_cash(result: Arrangement) -> None:
    labels = {"return_percent": "Return a year after tax", "fund_needs_percent": "A fund matches the offset at"}
    _choices(result, labels, "home_loan", "home_interest_rate")
    result.headline("fund_needs_percent", "a year after tax", when=result["fund_needs_percent"] is not None)


def hold_or_sell(result: Arrangement) -> None:
    labels = {
        "name": "Property",
        "ahead_if_sold": "Ahead if sold",
        "return_on_equity": "Return on that equity",
        "ranking.cash_flow": "Cash flow a year after tax",
        "keep_above_percent": "Keep if growth is above",
        "grandfathering_worth": "Negative gearing is worth",
        "sale_date": "Sale contract",
        "proceeds_earn_percent": "Proceeds earn after tax",
        "contract_date": "Bought",
        "rental_losses": "Losses from July 2027",
        "owners.share_percent": "Share",
    }
    _verdict(result, labels)
    note = f"Each sold alone on {result.text('sale_date')}, against keeping it until {result.text('end_date')}."
    result.table("ranking", "Which to sell first", folded=False, note=note)
    result.table("rentals", "The rentals today")
    result.table("sale_dates", "Selling on other days")
    result.table("owners", "Each owner's tax on a sale", note=f"For a contract on {result.text('sale_date')}.")
    result.table("choices", "The choices")
    _by_growth(result, [each["name"] for each in result["choices"]])


def key_dates(result: Arrangement) -> None:
    result.table("dates", "Dates ahead", folded=False, without=("kind",))
