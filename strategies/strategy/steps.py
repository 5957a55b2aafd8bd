"""The first things to do for each type of strategy. The user can tick, remove and add to them."""

from strategies.strategy.models import Type

FINANCE = "Ask a lender or broker what they would lend"
FIRST_STEPS: dict[str, tuple[str, ...]] = {
    Type.CASH_FLOW: (
        FINANCE,
        "Set a lowest yield and a highest weekly cost",
        "Shortlist suburbs by yield within the budget",
        "Stress-test the best property for higher rates and a long vacancy",
        "Work through the checklist before making an offer",
    ),
    Type.CAPITAL_GROWTH: (
        FINANCE,
        "Decide the highest weekly cost that you could carry for years",
        "Shortlist suburbs, and compare them on low and high growth",
        "Compare a new dwelling with an established one after tax",
        "Work through the checklist before making an offer",
    ),
    Type.RENOVATION_FLIP: (
        FINANCE,
        "Find recent sales of renovated and unrenovated homes in one suburb",
        "Get written quotes for the work",
        "Work out the break-even sale price, with a delay and a cost overrun",
        "Ask an accountant how the profit would be taxed",
    ),
    Type.DEVELOPMENT: (
        "Ask a lender what equity and presales they would need",
        "Ask a town planner what each site allows",
        "Get a builder's or quantity surveyor's estimate",
        "Run the feasibility, and offer no more than the land is worth",
        "Ask an accountant about GST and the margin scheme before signing",
    ),
    Type.COMMERCIAL: (
        "Ask a commercial lender what they would lend, and for how long",
        "Choose a sector and a lowest net yield",
        "Have a solicitor read the lease: expiry, options, reviews and outgoings",
        "Test the cash flow against a year with no tenant",
        "Ask an accountant whether GST applies to the sale",
    ),
    Type.SMSF: (
        "See a licensed financial adviser before doing anything else",
        "Check that the fund's deed and investment strategy allow property",
        "Check the rules on borrowing and on related tenants",
    ),
}
