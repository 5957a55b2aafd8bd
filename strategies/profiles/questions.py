"""What to ask next: one question at a time, and never the same one twice."""

from collections.abc import Collection
from typing import NamedTuple

from strategies.profiles.models import Profile


class Question(NamedTuple):
    facts: tuple[str, ...]
    text: str


# In order of how much the answer can change a recommendation.
QUESTIONS = (
    Question(("annual_income",), "What do you earn in a year, before tax?"),
    Question(("savings",), "How much have you saved that you could put towards a property?"),
    Question(
        ("monthly_housing_cost", "monthly_living_cost"),
        "About how much goes each month on your rent or home loan, and on living costs?",
    ),
    Question(("monthly_housing_cost",), "What do you pay each month in rent or on your home loan?"),
    Question(("monthly_living_cost",), "About how much do you spend each month on living costs, apart from housing?"),
    Question(("goal",), "What do you most want from property: income, growth, a quick profit or a retirement fund?"),
    Question(("state",), "Which state do you live in?"),
    Question(("monthly_debt_repayments",), "What do you repay each month on other debts, such as a car or study loan?"),
    Question(("risk_tolerance",), "Would you call your appetite for risk low, medium or high?"),
    Question(("horizon_years",), "For how many years could you leave the money invested?"),
    Question(("experience",), "How much experience do you have of property investing: none, some or a lot?"),
    Question(("hours_per_week",), "How many hours a week could you give to it?"),
    Question(("adults", "children"), "How many adults and children does your income support?"),
)


def answered(known: Collection[str]) -> set[str]:
    """A couple's combined income answers the question about income."""
    return {*known, "annual_income"} if "household_income" in known else set(known)


def missing(known: Collection[str]) -> list[str]:
    wanted = dict.fromkeys(fact for question in QUESTIONS for fact in question.facts)
    return [fact for fact in wanted if fact not in answered(known)]


def _has_saved_home(profile: Profile) -> bool:
    return profile.client_id is not None and profile.client.holdings.filter(use="home").exists()


def next_question(profile: Profile, also_known: Collection[str] = ()) -> Question | None:
    settled = {*answered({*profile.facts, *also_known}), *profile.declined, *profile.asked}
    if profile.facts.get("debts") == 0:
        settled.add("monthly_debt_repayments")
    for question in QUESTIONS:
        # A saved home's own loans say what housing costs.
        if settled.isdisjoint(question.facts) and not (
            "monthly_housing_cost" in question.facts and _has_saved_home(profile)
        ):
            return question
    return None
