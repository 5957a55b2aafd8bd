"""Learning about the investor one question at a time, and saying which strategies suit her."""

from agents.basic import wording
from agents.basic.desk import Desk, Json
from agents.basic.loose import PROFILE_FACTS
from agents.basic.understanding import Ask
from properties.formats import listed
from properties.text import literal
from strategies.profiles.facts import fact_lines

_MOVE_THE_BUDGET = {"savings", "income", "partner_income", "housing_costs", "living_costs", "debt_repayments", "rent"}


def _told(ask: Ask) -> Json:
    told = {name: ask.known[fact] for name, fact in PROFILE_FACTS.items() if fact in ask.fresh}
    if len(incomes := ask.known.get("incomes", ())) == 2 and "incomes" in ask.fresh:
        told["partner_income"] = incomes[1]
    if home := ask.known.get("home"):
        told |= {"home_city": home["name"] or None, "state": home["state"]}
    if "debt_free" in ask.fresh:
        told |= {"debts": 0, "monthly_debt_repayments": 0}
    if ask.known.get("declined"):
        told["declined"] = ["current"]
    return told


def _not_noted(ask: Ask) -> str:
    if "pay_after_tax" in ask.fresh:
        return f"I need your pay before tax, so I did not note {ask.said['pay_after_tax']}."
    amounts = [each for each in ask.unread if each.startswith("$")]
    kept = {*PROFILE_FACTS.values(), "incomes", "rent", "age"}
    amounts += [wording.phrase(ask, fact) for fact in ask.fresh if fact not in kept and "$" in ask.said.get(fact, "")]
    return f"**I did not note {listed(amounts)}.** You can add to [your profile](/profile)." if amounts else ""


def discover(ask: Ask, desk: Desk) -> str:
    wants_advice, told = "recommend" in (ask.job, *ask.also), _told(ask)
    noted = desk.run("capture_discovery_input", told)
    if "error" in noted:
        return wording.summary(noted)
    question = noted.get("next_question")
    ask.job, ask.asked = "discovery", "profile" if question else ""
    noting = wording.summary(noted).removesuffix(question or "").strip()
    missed = _not_noted(ask)
    if not {"annual_income", "savings"} <= noted["profile"].keys() and question:
        opening = noting or "Let's find out what suits you, one question at a time. Say “skip” to pass over any."
        return wording.paragraphs(missed, opening, question)
    if not (wants_advice or not question or any(ask.known[fact] for fact in _MOVE_THE_BUDGET.intersection(ask.fresh))):
        return wording.paragraphs(missed, noting, question)
    advice = desk.run("recommend_strategy", {"weekly_rent": ask.known.get("rent")})
    text = wording.summary(advice).replace(advice.get("next_question") or "", "").strip()
    if question and not wants_advice:
        text = text.partition("\n\nRuled out")[0]  # she has seen these, and the card has them again
    return wording.paragraphs(missed, text, noting if question else "", question)


def profile(ask: Ask, desk: Desk) -> str:
    lines = "\n".join(f"- {line.label}: {literal(line.value)}" for line in fact_lines(desk.profile))
    if not lines:
        return "I know nothing about you yet. Ask “Where do I start?”, or fill in [your profile](/profile)."
    return wording.paragraphs("This is what I have in [your profile](/profile):", lines)
