"""Generated answers with right figures from real calculators and planted wrong ones, to measure the check."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from agents.figures.sources import figures_of
from agents.figures.tracing import Origin, match
from agents.tools.registry import all_tools
from properties.numbers.in_answers import figures_in
from properties.states import STATE_NAMES

MONEY = ("duty", "annual_interest", "net_cash_flow", "monthly_repayment", "weekly_cash_flow", "break_even_rent")
RATES = ("gross_yield", "net_yield")


@dataclass
class Rate:
    hits: int = 0
    count: int = 0

    @property
    def share(self):
        return self.hits / self.count


def written(value, style, chance):
    value = abs(Decimal(str(value))) + Decimal("0.000001")  # halves round up, as people round them
    if style == "rate":
        return f"{value:.2f}{chance.choice(['%', ' per cent'])}"
    if style == "round":
        return f"${value / 1000:.0f}k" if value >= 10_000 else f"${value / 1000:.1f}k"
    if style == "short":
        return f"${value / 1000:.1f}k" if value >= 10_000 else f"${value:,.0f}"
    return chance.choice([f"${value:,.0f}", f"**${value:,.0f}**", f"−${value:,.2f}", f"${value:.0f}"])


def measure(caller, chance, answers):
    """Each answer draws on a cash flow, a ten-year return and a risk check of one random deal."""
    rates = defaultdict(Rate)
    for _ in range(answers):
        price = chance.randrange(350, 1500) * 1000
        given = {
            "purchase_price": price,
            "weekly_rent": round(price * chance.uniform(0.03, 0.06) / 52),
            "state": chance.choice(list(STATE_NAMES)),
        }
        sources, compacts = [], {}
        for name in ("calculate_cash_flow", "calculate_roi", "assess_risk"):
            tool = all_tools()[name]
            compacts[name] = tool.run(given, caller).compact()
            sources += [
                Origin(kind, Decimal(str(value)), name) for kind, value, _ in figures_of(tool, given, compacts[name])
            ]
        flow = compacts["calculate_cash_flow"]
        large = [abs(flow[name]) for name in MONEY if abs(flow[name]) >= 1500]

        def off(value):
            return value * (1 + chance.choice([-1, 1]) * chance.uniform(0.06, 0.3))

        parts = [
            ("right but marked", written(flow[name], chance.choice(["full", "short"]), chance))
            for name in chance.sample(MONEY, 3)
        ]
        parts += [("right but marked", written(flow[chance.choice(RATES)], "rate", chance))]
        parts += [("precise caught", written(off(chance.choice(large)), "full", chance)) for _ in range(2)]
        parts += [("three digits caught", written(off(flow["annual_interest"] % 89_000 + 10_000), "short", chance))]
        parts += [("three digits caught", written(off(flow[chance.choice(RATES)]), "rate", chance))]
        parts += [("two digits caught", written(off(chance.choice(large)), "round", chance))]
        chance.shuffle(parts)
        text = "\n".join(
            f"{n}. In 2026-27, from 1 July 2027 in postcode 4305, it is {part}." for n, (_, part) in enumerate(parts, 1)
        )
        for (label, _), traced in zip(parts, match(text, figures_in(text), sources), strict=True):
            rates[label].count += 1
            rates[label].hits += traced["status"] == "unverified"
    return rates
