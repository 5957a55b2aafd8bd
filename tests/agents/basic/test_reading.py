import json
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from agents.basic.answer import respond
from agents.basic.ask import Ask
from agents.basic.calculating import filled
from agents.basic.choosing import understand
from agents.basic.job import all_examples
from agents.basic.jobs import JOBS
from agents.basic.reading.choices import circumstance
from agents.basic.reading.labelling import labelled
from agents.engine.offers import offers
from agents.llm.exchange import Request
from agents.roster import roster
from properties.numbers.in_answers import figures_in
from properties.numbers.quantities import quantities
from strategies.calculators import CALCULATORS
from strategies.guide.entry import entries_by_id


def read_numbers(text, job="unknown"):
    return {each.name: each.quantity.text or float(each.value) for each in labelled(text, quantities(text), job)}


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("$650k", "money", 650_000),
        ("1.35m", "money", 1_350_000),
        ("650 grand", "money", 650_000),
        ("half a million", "money", 500_000),
        ("six hundred and fifty thousand", "money", 650_000),
        ("one point two million", "money", 1_200_000),
        ("six and a half per cent", "percent", 6.5),
        ("50 basis points", "percent", 0.5),
        ("from 6.2% to 7%", "percent", 7),
        ("30 yrs", "years", 30),
        ("a price of -500k", "money", -500_000),
        ("call 0412 345 678 about the 20k car loan at 12 wattle street", "money", 20_000),
    ],
)
def test_a_number_is_read_however_it_is_written(text, kind, value):
    assert [(each.kind, float(each.value)) for each in quantities(text)] == [(kind, value)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("650k price 600 rent 20% deposit 6.5% rate", {"price": 650_000, "rent": 600, "deposit_percent": 20}),
        ("price 650k rent 600 deposit 20 rate 6.5", {"price": 650_000, "deposit_percent": 20, "interest_rate": 6.5}),
        ("rents for $2,600 a month", {"rent": 600}),
        ("body corp is 1,400 a quarter, rates $2,100", {"strata": 5600, "council_rates": 2100}),
        ("80% loan at 7% interest only", {"lvr": 80, "interest_rate": 7}),
        ("rates rise by 1%", {"rate_rise": 1}),
        ("rates rise to 7.5%", {"interest_rate": 7.5}),
        ("620k owing 400k (land 330k)", {"owing": 400_000, "land_value": 330_000}),
        ("sell in june 2029 for 1.1m", {"sale_date": "2029-06-01", "sale_price": 1_100_000}),
        ("my wife earns 70k and i'm on 115k", {"partner_income": 70_000, "income": 115_000}),
    ],
)
def test_a_number_is_labelled_by_the_words_around_it(text, expected):
    assert read_numbers(text).items() >= expected.items()


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("next march", "2027-03-01"),
        ("next june", "2027-06-01"),
        ("this august", "2026-08-01"),
        ("last may", "2026-05-01"),
    ],
)
def test_a_month_is_placed_from_today(words, day, monkeypatch):
    monkeypatch.setattr("django.utils.timezone.localdate", lambda: date(2026, 6, 15))
    assert read_numbers(f"sell {words}") == {"sale_date": day}


CLAUSES = {
    "price": (st.integers(200, 3000).map(lambda n: n * 1000), ["price {}", "buying for ${:,}", "a ${:,} house"]),
    "rent": (st.integers(200, 1500), ["rent ${}", "rents for ${} a week", "leased at {}pw", "${} rent"]),
    "deposit_percent": (st.integers(5, 50), ["{}% down", "deposit {}%", "a {} per cent deposit"]),
    "interest_rate": (st.integers(30, 99).map(lambda n: n / 10), ["{}% interest", "rate of {}%", "at {}%"]),
    "vacancy_weeks": (st.integers(1, 12), ["{} weeks vacant", "empty for {} weeks"]),
    "management_percent": (st.integers(4, 12), ["{}% management", "the property manager charges {}%"]),
    "expenses": (st.integers(2000, 15_000), ["${:,} other costs", "outgoings of ${:,} a year"]),
    "income": (st.integers(40, 400).map(lambda n: n * 1000), ["i earn ${:,}", "a ${:,} salary"]),
}


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.data())
def test_a_deal_is_read_in_any_order_and_wording(data):
    names = data.draw(st.lists(st.sampled_from(list(CLAUSES)), min_size=2, unique=True))
    values = {name: data.draw(CLAUSES[name][0]) for name in names}
    clauses = [data.draw(st.sampled_from(CLAUSES[name][1])).format(values[name]) for name in names]
    assert read_numbers(data.draw(st.sampled_from([", ", ". ", "; ", "\n", " and "])).join(clauses)) == values


DEAL = "600k house in QLD, rent $550, 6.5% interest only"
# Each conversation is its messages, then the job and some of the facts that the last one should leave.
REWORDINGS = [
    (["SD on 700k vic?"], "duty", {"price": 700_000, "state": "VIC"}),
    (["stamp dutty for a commercial building 2.3m in Canberra"], "duty", {"price": 2_300_000, "state": "ACT"}),
    (["duty on 600k in perth", "and for a foreigner"], "duty", {"state": "WA", "foreign": True}),
    (["500k at 6% over 30 years"], "loan", {"loan": 500_000, "interest_rate": 6, "loan_years": 30}),
    (["interest only repayments on 600k at 6.8% for 5 years"], "loan", {"interest_only_years": 5}),
    (["$750k / $680pw / 80% LVR / 6.3% / QLD"], "cash_flow", {"price": 750_000, "lvr": 80, "interest_rate": 6.3}),
    (["A unit in Logan at $575,000, rent $560/week"], "cash_flow", {"state": "QLD"}),
    (["600k house, rent $550, 20% down", "borrow 90% instead"], "cash_flow", {"lvr": 90, "deposit_percent": 10}),
    (["600k house, rent $550", "rent up by $30"], "cash_flow", {"rent": 580}),
    (["600k house, rent $550", "rates up 1%", "what about 2%?"], "cash_flow", {"rate_rise": 2}),
    (["600k house, rent $550", "rates up 1%", "rate of 8%"], "cash_flow", {"interest_rate": 8, "rate_rise": None}),
    (["600k house, rent $550, 10% down", "Unit in Cairns, 400k, $500pw"], "cash_flow", {"deposit_percent": None}),
    (["600k house in Cairns, rent $550", "is it risky?"], "risk", {"price": 600_000, "state": "QLD"}),
    (["600k house, rent $550", "what's my return over 20 years"], "returns", {"hold_years": 20, "rent": 550}),
    (["How much can I borrow on 120k?"], "borrowing", {"income": 120_000, "debts": None}),
    (["land tax on a 900k house in Melbourne"], "land_tax", {"land_value": None}),
    (["Bought in March 2020 for 450k, selling for 900k. CGT?"], "cgt", {"purchase_date": "2020-03-01"}),
    (["Buy for 600k, put 100k into it, sell for 820k nine months later"], "flip", {"renovation": 100_000, "months": 9}),
    (["Office in Hobart for 850k leased at 60k a year net"], "commercial", {"net_rent": 60_000}),
    (["Factory, Victoria, price 2m, net income 130k, borrowing 1.2m at 7%"], "commercial", {"net_rent": 130_000}),
    (["Can I live in a property owned by my SMSF?"], "explain", {}),
    (["Is Richmond, Melbourne any good?"], "suburb", {"state": "VIC"}),
    (["Should I buy in Geelong or Ballarat?"], "suburb", {}),
    (["where can I get 5% yield under 600k"], "rank", {"yield": 5, "budget": 600_000}),
    (["any units for sale between 400k and 500k"], "search", {"min_price": 400_000, "budget": 500_000}),
    (["Top four Melbourne suburbs under 700k, tested 2 points higher, save the best"], "find_and_stress", {"count": 4}),
    (["new to this. 100k income 80k deposit. where to start"], "recommend", {"savings": 80_000, "experience": "none"}),
    (["I'm not comfortable with debt and earn 80k"], "discovery", {"risk_tolerance": "low"}),
    (["Cash flow or capital growth, which is better for me?"], "explain", {"goal": None}),
    (["increase the rate on all my scenarios by 1%"], "change_scenarios", {"rate_rise": 1}),
    (["what did we say about Ipswich last week"], "recall", {}),
    (["3br in Bendigo for 585, rents at 520, out of pocket?"], "cash_flow", {"price": 585_000, "rent": 520}),
    (["stampy on 1.25 in nsw"], "duty", {"price": 1_250_000}),
    (["mortgage of 550 at 6.2 over 25, whats that a month"], "loan", {"loan": 550_000, "loan_years": 25}),
    (["I make 130 and my husband makes 85, 60 saved. where do we start"], "recommend", {"savings": 60_000}),
    (["duty on three quarters of a million in vic"], "duty", {"price": 750_000}),
    (["stamp duty on $650.000 in SA"], "duty", {"price": 650_000}),
    (["repayments 500k 6,5% 30 years"], "loan", {"interest_rate": 6.5}),
    (["repayments on a 500k home loan at 6 1/2%"], "loan", {"loan": 500_000, "interest_rate": 6.5}),
    (["repayments on an 800k house with 20% deposit at 6%"], "loan", {"price": 800_000, "loan": None}),
    (["I take home $2,900 a fortnight, what can I borrow?"], "borrowing", {"income": None}),
    (["I'm on $55 an hour, how much can I borrow"], "borrowing", {"income": None}),
    (["1.1m duplex in Dubbo, two rents of $550 a week each"], "cash_flow", {"weekly_rent": 1100}),
    (
        ["600k house, rents for 500pw and granny flat 300pw"],
        "cash_flow",
        {"weekly_rent": 800, "property_type": "house"},
    ),
    (["i currently pay 550pw. a 600k unit that rents for 620pw, what will it cost me"], "cash_flow", {"rent": 620}),
    (["600k house, rent $550", "what if i knock them down to 570"], "cash_flow", {"price": 570_000, "rent": 550}),
    (["600k house, rent $550", "what if I get 20k off the price"], "cash_flow", {"price": 580_000, "rent": 550}),
    (["600k house, rent $550", "what if the price is 30k higher"], "cash_flow", {"price": 630_000}),
    (["600k house, rent $550", "what if I earn 20k less"], "cash_flow", {"price": 600_000, "income": None}),
    (["600k house, rent $550", "what if strata goes up by $500"], "cash_flow", {"strata": None, "rent": 550}),
    (["600k house, rent $550", "rent goes up 10%"], "cash_flow", {"rent": 605, "rate_rise": None}),
    (["600k house, rent $550", "and if they cut by .25?"], "cash_flow", {"rate_fall": 0.25}),
    (["600k house, rent $550", "what if it's empty for 3 months"], "cash_flow", {"vacancy_weeks": 13}),
    (["600k house, rent $550", "not 600k, 620k"], "cash_flow", {"price": 620_000}),
    (["house was 720k now reduced to 690k, rents 650pw"], "cash_flow", {"price": 690_000}),
    (["455k house, $520/wk, rates $1,900 half yearly"], "cash_flow", {"council_rates": 3800}),
    (["how much deposit for 900k in sydney"], "buying_costs", {"price": 900_000, "deposit": None}),
    (["we both earn 90k, 120k in a term deposit, what would you do"], "recommend", {"partner_income": 90_000}),
    (["median house price glenelg"], "suburb", {"property_type": "house"}),
    (["how much interest would I pay on 400k at 6%"], "loan", {"loan": 400_000}),
    ([DEAL, "what if rates double"], "cash_flow", {"rate_rise": 6.5, "interest_rate": 6.5}),
    ([DEAL, "bump the rate by 1% and the IO period ends"], "cash_flow", {"rate_rise": 1, "interest_only": False}),
    ([DEAL, "2 more rate hikes of 0.25% each?"], "cash_flow", {"rate_rise": 0.5}),
    ([DEAL, "rent is 5% lower"], "cash_flow", {"rent": 522.5, "rate_fall": None}),
    ([DEAL, "what if I pay 5% less for it"], "cash_flow", {"price": 570_000, "interest_rate": 6.5}),
    ([DEAL, "what if rates go up by $200"], "cash_flow", {"rent": 550}),
    ([DEAL, "make the rent 480 and drop the price to 510k"], "cash_flow", {"price": 510_000, "state": "QLD"}),
    ([DEAL, "Clients are on 200k and 45k, split 70/30. New or old?"], "new_or_established", {"share_each": [70, 30]}),
    (["550k unit yielding 5.2%, cost per week?"], "cash_flow", {"rent": 550}),
    (["550k unit on a 3% net yield, cost per week?"], "net_yield", {"rent": None}),
    (["My mate earns 200k. I'm on 90k, how much can I borrow?"], "borrowing", {"income": 90_000}),
    (["Broker says I can borrow 600k, and I have 100k cash. Max price?"], "funds_to_buy", {"income": None}),
    (["Interest saved by a 40k lump sum on a 400k loan at 6%, 25 years left?"], "offset", {"offset": 40_000}),
    (["Is LMI deductible on a rental loan, all at once?"], "explain", {}),
    ([DEAL, "what if the rent drops by 50"], "cash_flow", {"rent": 500}),
    (["Factory, 1.8m, cap rate 5.75%"], "commercial", {"net_rent": 103_500}),
    (["unit 680k rent 650 20% depoist 6.3%"], "cash_flow", {"deposit_percent": 20, "interest_rate": 6.3}),
    (["540k house, 470pw, rates insurance etc 5k"], "cash_flow", {"expenses": 5000, "insurance": None}),
    (["asking 720k but I can get it for 690k. rent 620"], "cash_flow", {"price": 690_000}),
    (["Sold my unit for 520k. Now eyeing a 760k house at 590pw"], "cash_flow", {"price": 760_000}),
    (["640k house rented at 500 but market is 580 a week"], "cash_flow", {"rent": None}),
    (["700k house, 5 mins to the station, rent 560"], "cash_flow", {"interest_rate": None, "loan_years": None}),
    (["Prices went up 8% last year. 700k house, rent 650"], "cash_flow", {"rate_rise": None, "interest_rate": None}),
    (["700k house, Airbnb at $220 a night. cash flow?"], "explain", {}),
    (["flat in the mid 600s, rent about 580"], "cash_flow", {"price": None}),
    (["Sydney investor here, 700k house in Cairns, 650 rent"], "cash_flow", {"state": "QLD"}),
    (["buy for 450, throw 70k at it, sell for 640 in half a year"], "flip", {"sale_price": 640_000, "months": 6}),
    (["flip: buy 520k, holding costs $500 a week for 6 months"], "flip", {"holding_costs": 13_000}),
    (["Duplex site 850k, construction 1.1m total, each sells for 1.15m"], "development", {"build_cost_each": 550_000}),
    (
        ["Nurse, 92k, 55k saved. Hate owing money. First steps?"],
        "recommend",
        {"income": 92_000, "risk_tolerance": "low"},
    ),
    (["I earn 95k and want to save 100k. Where do I start?"], "recommend", {"savings": None}),
    (["best yields in SA under 700k", "stress test the top 3"], "find_and_stress", {"budget": 700_000, "count": 3}),
    (["My daughter needs a home. Could my SMSF buy a flat and she pays rent?"], "smsf", {"related_party": True}),
    (["My son says our SMSF can buy a unit and rent it out"], "smsf", {"related_party": None}),
    (["Deception Bay QLD, o/o $720k, 4/2/2, appraised at 650-680 pw"], "listing", {"interest_rate": None}),
    ([DEAL, "what if the rent doubles"], "cash_flow", {"rent": 1100}),
    ([DEAL, "say the rent halves"], "cash_flow", {"rent": 275}),
    ([DEAL, "the bank bumps it half a percent"], "cash_flow", {"rate_rise": 0.5}),
    ([DEAL, "what about the 90k and the 100"], "unknown", {"price": 600_000, "rent": 550}),
    (
        [DEAL, "He's on 155k and she's on 92k, fifty-fifty. New or established?"],
        "new_or_established",
        {"rent": 550, "income": 155_000, "partner_income": 92_000, "equal_shares": True},
    ),
    ([DEAL, "eighty-twenty between me on 150k and my husband on 60k"], "cash_flow", {"share_each": [80, 20]}),
    (["30/70 Smith St, 540k, rents 500 a week"], "cash_flow", {"share_each": None}),
    (["540k townhouse, 550 a week, 12% deposit plus LMI. What does it cost?"], "cash_flow", {"rent": 550}),
    (["Shop 750k, gross rent 62k, outgoings 14k, bank will do 60%"], "commercial", {"net_rent": 48_000, "lvr": 60}),
    (["I'm renting at $480 pw, salary 82k. What can I afford?"], "borrowing", {"housing_costs": 2080, "rent": None}),
    (["Salary 82k, and we rent it out at $480 pw. What can I afford?"], "borrowing", {"rent": 480}),
    (["Teacher in Hobart on $88,500 a year, 72 grand put by. How do I go about it?"], "recommend", {"savings": 72_000}),
    (
        ["PPOR $950k, debt $310k. IP1 $640k, debt $455k. How much equity can I use?"],
        "portfolio",
        {
            "holdings": [
                {"value": 950_000, "owing": 310_000, "use": "home"},
                {"value": 640_000, "owing": 455_000, "use": "rental"},
            ]
        },
    ),
    (["Cheapest houses in Victoria excluding Melbourne"], "rank", {"regional": True, "state": "VIC"}),
    (["best yields in regional Victoria", "what about Adelaide?"], "rank", {"regional": None, "state": "SA"}),
    (["Top suburbs in Sydney's west"], "rank", {"part_of_city": True, "state": "NSW"}),
    (["Best suburbs in Western Australia"], "rank", {"part_of_city": None}),
    (["Auction. 22 Hill Rd, Reservoir VIC. 3 bed 1 bath. Last sold for $410,000 in 2012."], "listing", {}),
    ([DEAL + " interest only", "redo that paying it off over 25 years"], "cash_flow", {"interest_only": False}),
    ([DEAL, "suppose the RBA hikes twice, a quarter point each"], "cash_flow", {"rate_rise": 0.5}),
    ([DEAL, "off the plan versus existing?"], "new_or_established", {}),
    (["Flip: 560k, 90k reno, sell for 780k in a year. Cash purchase"], "flip", {"months": 12, "deposit_percent": 100}),
    (["Shop 680k, half borrowed, lease runs out in 18 months"], "commercial", {"lvr": 50, "lease_years": 1.5}),
    (
        ["We owe 380k on a home worth 890k and 415k on a Perth rental worth 760k. Could we buy a third for 600k?"],
        "portfolio",
        {
            "next_price": 600_000,
            "holdings": [
                {"value": 890_000, "owing": 380_000, "use": "home"},
                {"value": 760_000, "owing": 415_000, "use": "rental", "state": "WA", "perth_metro": True},
            ],
        },
    ),
    (
        ["Home 1.2m no mortgage, rental 650k owing 300k. What's my LVR?"],
        "portfolio",
        {"holdings": [{"value": 1_200_000, "use": "home"}, {"value": 650_000, "owing": 300_000, "use": "rental"}]},
    ),
    ([DEAL, "a one-third deposit"], "cash_flow", {"deposit_percent": 33.3333}),
    ([DEAL, "amortising, with a quarter-point increase"], "cash_flow", {"rate_rise": 0.25, "interest_only": False}),
    ([DEAL, "a couple, 140k and 75k a year. New vs old?"], "new_or_established", {"income_each": [140_000, 75_000]}),
    (["a dump in Mandurah for 430k, 70k would fix it, could get 620k for it"], "flip", {"sale_price": 620_000}),
    (["nurse in Darwin, 98k a yr, put away 60 grand"], "discovery", {"income": 98_000, "savings": 60_000}),
    (["210k in the bank, pay 135,000. How do I begin?"], "recommend", {"housing_costs": None}),
    (["Sell 4 terraces at $1.1m each, total construction $2.2m"], "development", {"build_cost_each": 550_000}),
    (["Buying costs on a 750k investment in SA?"], "buying_costs", {"price": 750_000}),
    (["fees when buying a 520k unit in Hobart?"], "buying_costs", {"price": 520_000}),
    (["Can I claim the 25k of buying costs on my 600k rental?"], "explain", {}),
    (["What is LMI?"], "explain", {}),
    (["Will Brisbane prices keep rising?"], "forecast", {}),
    (["What's the weather like in Sydney?"], "unknown", {}),
]


def test_rewordings_come_to_the_same_job_and_facts(db, meaning):
    wrong = []
    for messages, job, facts in REWORDINGS:
        ask = Ask()
        for message in messages:
            ask = understand(message, ask, {}, [])
            ask.open = []
        known = ask.known | (filled(JOBS[ask.job], ask).given if JOBS[ask.job].tool else {})
        same_job = ask.job == job or {ask.job, job} == {"discovery", "recommend"}
        if not same_job or facts != {name: known.get(name) for name in facts}:
            wrong.append((messages, ask.job, known))
    assert not wrong


def test_every_job_has_examples_and_words_for_its_circumstances():
    chosen_without_examples = {"brief", "explain", "listing", "too_long"}
    assert all_examples().keys() - {"follow_up"} == JOBS.keys() - chosen_without_examples
    assert {job.entry for job in JOBS.values()} <= {"", *entries_by_id()}
    assert all(circumstance(name)["question"] for job in JOBS.values() for name in job.circumstances)


PIECES = """
    duty rent price loan rates up down by to from and or in at on for deposit flip sell build each owing land worth smsf
    compare suburbs best save report scenarios portfolio stress cgt tax earn saved yes none skip what if Richmond VIC
    Adelaide $ % k m - , . ? 0 1 2 6.5 20 600 2020 650k 1.2m 99999999999999 pw years weeks half million march İ \x00
"""
MESSAGES = st.lists(st.sampled_from(PIECES.split()), max_size=14).map(" ".join) | st.text(max_size=60)


def test_any_conversation_gets_an_answer_or_calls_that_the_orchestrator_may_make(db):
    tools = offers(roster()["orchestrator"], delegated=False, may_switch=True)
    offered = {tool["function"]["name"] for tool in tools}

    @settings(max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
    @given(st.lists(MESSAGES, min_size=1, max_size=3))
    def converse(said):
        messages = []
        for text in said:
            messages.append({"role": "user", "content": text})
            for _ in range(6):
                reply = respond(Request("orchestrator", messages, tools))
                calls = [
                    {"id": f"{len(messages)}-{at}", "function": {"name": c.name, "arguments": json.dumps(c.arguments)}}
                    for at, c in enumerate(reply.calls)
                ]
                note = json.loads(json.dumps(reply.provider_fields, allow_nan=False))
                messages.append({"role": "assistant", "tool_calls": calls, "provider_fields": note})
                messages += [{"role": "tool", "tool_call_id": c["id"], "content": '{"error": "no"}'} for c in calls]
                assert {call.name for call in reply.calls} <= offered | {"offer_form", *CALCULATORS}
                if not calls:
                    break
            assert reply.text
            if not any(quantities(each.lower()) for each in said):
                assert not figures_in(reply.text)

    converse()
