"""Rule out what the user cannot fund or should not attempt, then rank the rest."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.formats import listed, money, rounded
from properties.shapes import Amount, Money, Part
from strategies.finance.calculation import Calculation, Notes
from strategies.finance.purchase.duty import state_in_a_sentence
from strategies.finance.rulebook import DEFAULTS
from strategies.profiles.changes import merged
from strategies.profiles.discovery import with_state
from strategies.profiles.facts import Facts, label
from strategies.profiles.models import Profile
from strategies.profiles.questions import missing, next_question
from strategies.recommendation import fit, wording
from strategies.recommendation.first_purchase import ENTRIES
from strategies.recommendation.funding import FundedPurchase, Means
from strategies.strategy.models import Type

SMSF_FACTS = (
    "Never ranked: only a licensed financial adviser can recommend it. You need a self-managed fund whose deed and "
    "investment strategy allow property. From 10 August 2026 a fund can take a new loan only for business real "
    "property, and no member or relative may live in or rent its dwelling."
)
# Each is tried alone, to see whether it would put another strategy first.
OTHER_ANSWERS: list[tuple[str, Any, str]] = [
    ("goal", "income", "your goal were income"),
    ("goal", "growth", "your goal were growth"),
    ("goal", "quick_profit", "your goal were a quick profit"),
    ("horizon_years", 10, "you could hold for 10 years"),
    ("risk_tolerance", "medium", "your appetite for risk were medium"),
    ("risk_tolerance", "low", "your appetite for risk were low"),
    ("hours_per_week", 15, "you had 15 hours a week"),
    ("experience", "some", "you had some experience"),
    ("experience", "experienced", "you were an experienced investor"),
]


class RecommendInput(Facts):
    weekly_rent: Amount | None = Field(None, description="Expected from the new property.")


class RankedStrategy(Part):
    type: str
    name: str
    reasons: list[str]
    budget: Money | None = Field(description="The highest price that the user could fund, where that is known.")
    cash_needed: Money = Field(description="At the budget, or else at the entry price.")
    weekly_cash_flow: Money | None


class RuledOut(Part):
    type: str
    name: str
    reason: str
    save_more: Money | None = Field(description="Where money alone stands in the way.")


class Recommendation(Calculation):
    ranking: list[RankedStrategy]
    ruled_out: list[RuledOut]
    save_more: Money | None = Field(description="Where nothing is ranked for want of money.")
    max_price_by_savings: Money | None
    max_price_by_income: Money | None
    would_change: list[str]
    provisional: bool
    missing: list[str]
    next_question: str | None


class _Options:
    """The five strategies as they stand for one set of answers."""

    def __init__(self, means: Means) -> None:
        self.means = means
        self.first = {kind: means.first_purchase(entry) for kind, entry in ENTRIES.items()}
        self.objections = {kind: list(fit.objections(kind, means.facts)) for kind in ENTRIES}
        self.doubts = {kind: fit.doubt(kind, means) for kind in ENTRIES}
        self.points = {
            kind: fit.points(kind, means, first)
            for kind, first in self.first.items()
            if first.fundable and not self.objections[kind] and not self.doubts[kind]
        }
        self.order = sorted(self.points, key=lambda kind: -sum(point.worth for point in self.points[kind]))

    def ranked(self, kind: Type) -> RankedStrategy:
        entry, first, means = ENTRIES[kind], self.first[kind], self.means
        held = bool(entry.yield_percent)
        largest = means.largest_purchase(entry, first) if held and means.knows_funds else None
        reasons = [point.reason for point in self.points[kind]] + [wording.can_fund(entry, first, largest)]
        weekly = None
        if held and entry.use == "residential":
            weekly = wording.weekly_cash_flow(means, largest or first)
            reasons.append(wording.holding(largest or first, weekly))
        return RankedStrategy(
            type=kind,
            name=str(kind.label),
            reasons=reasons,
            budget=largest.price if largest else None,
            cash_needed=rounded((largest or first).cash_needed),
            weekly_cash_flow=weekly,
        )

    def ruled_out(self, kind: Type) -> RuledOut:
        first, reasons = self.first[kind], list(self.objections[kind])
        money_alone = not reasons and not self.doubts[kind]
        if not first.fundable:
            reasons.append(wording.cannot_fund(ENTRIES[kind], first, self.means.funds))
        save_more = wording.to_save(first.shortfall) if money_alone and first.shortfall else None
        return RuledOut(
            type=kind, name=str(kind.label), reason=" ".join(reasons) or str(self.doubts[kind]), save_more=save_more
        )


def _in_brief(options: _Options, ruled_out: RuledOut) -> str:
    """Where more money would not change the answer, the sums are left to the card."""
    kind = Type(ruled_out.type)
    objections = options.objections[kind]
    if not objections:
        first, cheapest = options.first[kind], options.first[Type.CASH_FLOW]
        if kind != Type.CASH_FLOW and first.shortfall and cheapest.shortfall:
            return f"You are about {money(wording.to_save(first.shortfall))} short."
        return ruled_out.reason
    return objections[0] + ("" if options.first[kind].fundable else " You could not fund it yet, either.")


def _has_already(facts: Facts, name: str, value: Any) -> bool:
    """Time and experience are only ever tried higher."""
    held = getattr(facts, name)
    return bool(held == "experienced" or (isinstance(value, int) and held is not None and held >= value))


def _would_change(options: _Options, ruled_out: list[RuledOut]) -> Iterator[str]:
    means, told = options.means, set(options.order[:1])
    for name, value, condition in OTHER_ANSWERS:
        if _has_already(means.facts, name, value):
            continue
        other = _Options(Means(means.facts.model_copy(update={name: value}), means.today, means.weekly_rent)).order
        if other and other[0] not in told:
            told.add(other[0])
            yield f"If {condition}, {other[0].label.lower()} would come first."
    if nearest := min(
        (each for each in ruled_out if each.save_more), key=lambda each: each.save_more or 0, default=None
    ):
        yield f"Saving about {money(nearest.save_more)} more would put {nearest.name.lower()} within reach."
    if options.first[Type.CAPITAL_GROWTH].income_limits:
        yield "A higher income, a partner's income or lower monthly costs would let you borrow more."


def _price_limits(means: Means, notes: Notes) -> tuple[Decimal | None, Decimal | None]:
    """By savings and by income, with the usual deposit. The rent that a lender counts rises with the price."""
    if not (means.knows_funds or means.knows_income):
        return None, None
    entry, rent = ENTRIES[Type.CASH_FLOW], Decimal(0)
    for _ in range(30):
        power = means.power(rent)
        rent, last = means.rent_at(entry, power.max_price), rent
        if rent == last:
            break
    for each in power.assumptions:
        if each.field != "cash_buffer":
            notes.assumptions[each.label] = each.model_copy(update={"field": None})
    notes.assume(None, "Largest loan, in years of income", means.income_multiple)
    notes.warn("Each lender has its own test. Prices and rents here are assumptions, not market figures.")
    notes.rule("lending.serviceability", means.today)
    # With housing costs unknown the figure is far too high, so it is given only where even that is the limit.
    sound = "monthly_housing_cost" not in power.missing or (power.limited_by == "income" and means.knows_funds)
    return power.max_price_by_savings, power.max_price_by_income if sound else None


def _note_entries(notes: Notes) -> None:
    for kind, entry in ENTRIES.items():
        notes.assume(None, f"{kind.label}: least price", Decimal(entry.price), "money")
        if entry.yield_percent:
            notes.assume(None, f"{kind.label}: yield", entry.yield_percent, "percent")


def _verdict(means: Means, ranking: list[RankedStrategy], save_more: Decimal | None, first: FundedPurchase) -> str:
    if ranking and not (means.knows_funds or means.facts.goal):
        return "**It is too early to say** which strategy suits you."
    if ranking:
        reasons = "\n".join(f"- {reason}" for reason in ranking[0].reasons)
        runner_up = f" {ranking[1].name} comes next." if len(ranking) > 1 else ""
        return f"**{ranking[0].name} suits you best.**{runner_up}\n\n{reasons}"
    if save_more and not first.loan:
        return (
            f"**Not yet: your income would not carry a loan.** To buy without one, save about {money(save_more)} more."
        )
    if save_more:
        more = ", or raise what you can borrow" if first.income_limits else ""
        return f"**Not yet: save about {money(save_more)} more{more}.**"
    return "**None of the five strategies suits you on these answers.**"


def _limits_text(means: Means, by_savings: Decimal | None, by_income: Decimal | None) -> str:
    facts, text = means.facts, ""
    if by_savings:
        place = state_in_a_sentence(facts.state) if facts.state else "any state"
        text = (
            f"Savings{' and equity' if facts.usable_equity else ''} alone allow **{money(by_savings)}** in {place}, "
            f"with a {DEFAULTS['deposit_percent']}% deposit, duty, fees and no "
            "buffer. "
        )
    if by_savings and by_income is not None and by_income < by_savings:
        far_less = by_income < ENTRIES[Type.CASH_FLOW].price
        text += (
            "Your income would not carry a loan of that size. "
            if far_less
            else f"With that deposit, income limits you to about **{money(by_income)}**. "
        )
    if not means.knows_funds:
        return f"{text}What you can fund is unknown without your savings, so this is **provisional**."
    if not means.knows_income:
        return f"{text}Borrowing power is unknown without your income, so this is **provisional**."
    if facts.monthly_living_cost is None or (facts.monthly_housing_cost is None and not facts.debts):
        return f"{text}Borrowing power is **provisional** without your housing and living costs."
    return text.strip()


def recommend(given: RecommendInput, profile: Profile, today: date) -> Recommendation:
    """What is given here stands before the saved profile, and is not saved."""
    known = merged(profile.facts, with_state(given.known()))
    facts, notes = Facts.model_validate(known), Notes()
    means = Means(facts, today, given.weekly_rent)
    options = _Options(means)
    ranking = [options.ranked(kind) for kind in options.order]
    ruled_out = [options.ruled_out(kind) for kind in ENTRIES if kind not in options.order]
    save_more = None if ranking else min((each.save_more for each in ruled_out if each.save_more), default=None)
    by_savings, by_income = _price_limits(means, notes)
    _note_entries(notes)
    would_change = list(_would_change(options, ruled_out))
    question, unknown = next_question(profile, known), missing(known)
    limits = _limits_text(means, by_savings, by_income)
    if unknown and "provisional" not in limits:
        limits += (
            f" This is **provisional**, as these are unknown: {listed([label(name).lower() for name in unknown])}."
        )

    paragraphs = [
        _verdict(means, ranking, save_more, options.first[Type.CASH_FLOW]),
        limits.strip(),
        means.earnings.note,
    ]
    if ruled_out and (means.knows_funds or not ranking):
        lines = (f"- **{each.name}.** {_in_brief(options, each)}" for each in ruled_out)
        paragraphs.append("Ruled out:\n\n" + "\n".join(lines))
    if means.knows_funds:
        paragraphs.append(" ".join(would_change[:2]))
    if facts.goal == "retirement":
        paragraphs.append(f"**{Type.SMSF.label}.** {SMSF_FACTS}")
    paragraphs.append(question.text if question else "")
    return Recommendation(
        summary="\n\n".join(filter(None, paragraphs)),
        findings="",  # it goes in no report
        ranking=ranking,
        ruled_out=[*ruled_out, RuledOut(type=Type.SMSF, name=str(Type.SMSF.label), reason=SMSF_FACTS, save_more=None)],
        save_more=save_more,
        max_price_by_savings=by_savings,
        max_price_by_income=by_income,
        would_change=would_change,
        provisional=bool(unknown),
        missing=unknown,
        next_question=question.text if question else None,
        **notes.fields(),
    )
