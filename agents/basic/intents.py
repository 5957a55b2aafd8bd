"""What a message asks for. Each job scores the words and facts that point to it, and the best score wins."""

import re
from collections.abc import Collection
from functools import cache

CLEAR = 3  # a lower score is only a hint, and gives way to the job in hand

_AREAS = r"(?:suburbs?|areas|towns|locations|postcodes|neighbourhoods)"
_SHOW = r"(?:show|list|see|view|open|what(?:'s| is| are| have)|which)"
_CHANGE = r"(?:change|update|set|put|move|switch|raise|lower|increase|reduce|make|re-?run|redo|bump)"

# Words are regular expressions. "=name" scores a fact that was read, and "=a+b" scores facts that come together.
_EVIDENCE: dict[str, dict[str, float]] = {
    "duty": {r"stamp ?duty|stampduty|stamps|transfer (?:duty|tax)|duty|stamp (?:dity|duity|dutty|tax)": 6, "surcharge": 2},
    "land_tax": {r"land ?tax(?:es)?": 7, "=land_value": 1},
    "income_tax": {
        r"income tax|(?<!land )(?<!gains )tax (?:\w+ ){0,4}on|how much tax|medicare|take[ -]home|tax bracket|my tax": 4.5,
        "=income": 1, "=rent": -3, "=sale_price": -3,
    },
    "cgt": {r"cgt|capital gains? tax|(?:taxable|capital) gain|tax (?:\w+ ){0,4}(?:sell|sale|gain)": 6, "=cost_base": 5,
            "=purchase_date+sale_date": 4, "=sale_price": 1},
    "loan": {r"repayments?|repay|(?:monthly|mortgage|loan) payments?|amorti[sz]\w+|total interest|pay (?:it )?off": 4,
             r"loan|mortgage": 1, "=loan": 2, "=loan+interest_rate": 1, "=offset": 1, "=extra_repayment": 1, "=rent": -3},
    "cash_flow": {
        r"cash ?flow|out of (?:my )?pocket|cost (?:me|us)|cost to (?:hold|own|keep)|holding costs?|(?:posi|nega)tively geared"
        r"|break[ -]?even|(?:run|do|crunch) the (?:numbers|sums)|stack up|set me back|top up|pay for itself|weekly cost"
        r"|cost (?:a|per|each) (?:week|month|year)|short(?:fall)? each": 3.5,
        r"yields?|negative(?:ly)? gear\w+|after tax": 1.5, "=rent": 2, "=rent+price": 2.5,
    },
    "returns": {r"roi|irr|return on|(?:total|my|what|long[ -]term) returns?|project(?:ion|ed)?|index fund|shares|etfs?"
                r"|be worth in|equity (?:in|after)": 5.5, "=hold_years+rent": 5.5, "=growth": 3, "=hold_years": 2},
    "buying_costs": {r"up-?front|cash (?:\w+ ){0,3}need|need (?:\w+ ){0,2}(?:cash|settle\w*)|(?:buying|purchase|closing) costs"
                     r"|costs? (?:of|to) buy\w*|lmi|mortgage insurance|(?:much|big a|what) deposit|to settle": 6.5},
    "borrowing": {r"borrowing (?:power|capacity)|(?:can|could) (?:\w+ ){0,2}(?:borrow|afford)|serviceability|lend (?:me|us)"
                  r"|(?:max(?:imum)?|highest|top) (?:purchase )?(?:price|loan)|(?:can|could) (?:i|we) (?:spend|buy for)": 6.5},
    "risk": {r"stress\w*|risky|risks|how safe|worst case|go(?:es)? wrong|downside|survive|cope|assess (?:the )?risk": 6.5,
             r"(?:the|what) risk": 4, "=price_fall_percent": 5, "=rent_fall_percent": 5, "=buffer": 2},
    "compare": {r"compare|comparison|versus|vs|which (?:one )?is (?:the )?better|better (?:buy|deal)|side by side|against": 4,
                "=two_deals": 5, "=two_places": 3.5},
    "new_or_established": {r"new (?:\w+ ){0,2}(?:or|vs\.?|versus|against|and|with) (?:an? )?(?:established|existing|old)"
                           r"|(?:established|existing) (?:\w+ ){0,2}(?:or|vs\.?|versus|against|and|with) (?:\w+ ){0,2}new": 11},
    "flip": {r"flip(?:s|ping|ped)?|(?:reno\w*|do (?:it )?up|fix (?:it )?up) (?:it )?(?:and|&|then|to) (?:re)?sell": 7,
             "=renovation+sale_price": 7},
    "development": {r"develop(?:ment|ing)?|subdivi\w+|feasibility|feaso|residual land|margin scheme|knock ?down": 6,
                    "=build_cost": 4, "=build_cost+sale_price": 3, "=contingency": 2},
    "commercial": {"=commercial": 3, "=commercial+net_rent": 5, "=net_rent": 1.5, r"interest cover|cap rate": 4},
    "smsf": {"=smsf": 5.8, r"lrba": 5, "=smsf+related_party": 4, "=smsf+borrowing": 3},
    "portfolio": {r"portfolio|(?:my|our) (?:properties|holdings|rentals)": 6, r"go again|usable equity|buy (?:another|one more)"
                  r"|(?:how much|my|our) equity|(?:my|our|overall) lvr": 5, "=owing": 3, "=owing+value": 3},
    "suburb": {r"medians?|any good|good (?:\w+ ){0,2}(?:suburb|area|place|invest\w*|buy)|tell me about|sell for|rent for|go for"
               r"|prices|rents|stats|statistics|figures|data|population|demographics|look ?up|worth (?:a look|buying)"
               r"|how(?:'s| is| has)|like|market|yields?|growth|vacancy": 1.5, "=place": 2, "=rent+price": -2},
    "rank": {rf"(?:best|top|highest|cheapest|good|find|which|what|rank|list|show|suggest|recommend|affordable|fastest)"
             rf"(?:\W+[\w$.,%]+){{0,5}}?\W+{_AREAS}|{_AREAS} (?:with|under|below|near|in|within|around)": 5.5,
             r"where (?:\w+ ){0,3}(?:buy|invest|yields?)|(?:best|highest|top) (?:\w+ )?(?:yields?|growth)|hot ?spots?|rank\w*": 5,
             "=budget": 1},
    "nearby": {rf"nearby|neighbouring|surrounding|next to|adjacent|{_AREAS} (?:are )?(?:near|around|close to)": 6,
               r"yields?|best|under|cheapest": -2},
    "sales": {r"comparables?|comps|recent(?:ly)? (?:sales|sold)|sold (?:\w+ )?(?:recently|lately|in|near)|sales in|what(?:'s| has)? sold": 6.5},
    "rates": {r"cash rate|rba|reserve bank|(?:current|today's|latest|average|typical|going) (?:\w+ ){0,2}(?:rates?|inflation|cpi)"
              r"|what(?:'s| is| are) (?:the )?(?:interest |mortgage )?(?:rates|inflation|cpi)"
              r"|(?:rates?|inflation) (?:\w+ )?(?:now|today|at the moment|currently)": 5},
    "search": {r"listings|for sale|on the market|(?:find|search|show|list|any|looking for|look for)(?: \S+){0,4} "
               r"(?:houses|units|apartments|townhouses|properties|homes)": 5, "=bedrooms+budget": 3, "=budget": 1, "=rent": -3},
    "map": {r"map|zoom|(?:clear|reset|set) (?:\w+ )?filters?": 7.5},
    "listing": {"=listing": 8},
    "screening": {r"screen(?:ing)?|listings (?:\w+ ){0,2}(?:fit|match|meet|pass|suit)": 8},
    "discovery": {"=income": 1.5, "=savings": 2, "=risk_tolerance": 2, "=goal": 2, "=experience": 2, "=living_costs": 3,
                  "=housing_costs": 3, "=home": 2, "=hours": 2, "=debts": 2, "=debt_free": 2, "=dependants": 2,
                  "=card_limits": 2, "=debt_repayments": 2, "=partner_income": 2, "=equity": 2},
    "recommend": {r"where (?:\w+ ){0,2}(?:start|begin)|get(?:ting)? (?:started|into)|(?:what|which|best|right|recommend|suggest)"
                  r" (?:\w+ ){0,3}strateg(?:y|ies)|what should (?:i|we) (?:do|buy)|(?:my|our) options|suits? (?:me|us)"
                  r"|(?:want|like|keen|looking|ready) to (?:start )?invest\w*|(?:how|where) to (?:start|begin)|first step"
                  r"|how do (?:i|we) (?:start|begin)|what do you (?:recommend|suggest)|start investing": 6,
                  "=income+savings": 1.5},
    "profile": {r"(?:know|remember) about (?:me|us)|my profile|my details": 7},
    "create_strategy": {r"(?:create|save|start|set up|make|go with|choose|pick|adopt)(?: \S+){0,4} strategy": 9},
    "update_strategy": {rf"(?:{_CHANGE}|activate|archive)(?: \S+){{0,2}} (?:my|our|the)(?: \S+){{0,2}} (?:strategy|budget)": 9.5},
    "strategies": {r"(?:my|our|saved) strateg(?:y|ies)|strategies (?:\w+ ){0,3}(?:saved|have)": 7},
    "save_place": {r"(?:add|save|put)(?: \S+){0,6} (?:short ?list|watch ?list)|^(?:please )?(?:short ?list|save|bookmark) \w+": 8},
    "drop_place": {r"(?:remove|delete|drop|take)(?: \S+){0,6} (?:short ?list|watch ?list)": 9},
    "shortlist": {r"short ?list(?:ed)?|watch ?list|saved (?:suburbs|properties)": 7},
    "save_scenario": {r"(?:save|keep|store)(?: \S+){0,4} scenario|save (?:this|that|these|it|the) ?(?:calculation|numbers|figures|as)": 9.5},
    "change_scenarios": {rf"{_CHANGE}(?: \S+){{0,5}} scenarios|(?:all|every|each) (?:\w+ ){{0,3}}scenarios? (?:on|to|at)": 10},
    "scenarios": {rf"scenarios|{_SHOW}(?: \S+){{0,3}} scenario": 7},
    "checklist": {r"check ?list|due diligence|what (?:\w+ ){0,3}check|checks": 7},
    "report": {r"report|pdf|workbook|spreadsheet|write (?:\w+ )?up|export": 6.8, r"(?:building|pest|strata) report": -7},
    "recall": {r"(?:did|have) (?:we|i|you) (?:\w+ )?(?:say|said|discuss\w*|talk\w*|look\w*|decide\w*|ask\w*|work\w* out)"
               r"|(?:earlier|previous|past|last|old|other) (?:conversations?|chats?)|remind me|last time|we (?:discussed|talked)": 8},
    "web": {r"search (?:the )?(?:web|internet|online)|google|news|online|on the (?:web|internet)|infrastructure|rezoning": 7.5},
    "forecast": {r"(?:will|going to|gonna) (?:\S+ ){0,5}(?:go up|go down|rise|fall|crash|boom|double|grow|drop)|predict\w*|forecast\w*"
                 r"|guarantee\w*|always (?:goes|go) up|doubles? every|can'?t lose|sure thing|good time to buy|next boom": 5.6,
                 "=price": -3, "=rate_rise": -4},
    "explain": {"=term": 7.2},
    "help": {r"^\W*(?:hi|hello|hey|g'?day|good (?:morning|afternoon|evening)|help)\W*(?:there)?\W*$|what (?:can|do) you do"
             r"|who are you|how does this work|what can i ask|basic mode": 5},
    "thanks": {r"^\W*(?:\w+\W+)?(?:thanks?|thank you|cheers|ta|bye|goodbye)\b[\w\s,!.]{0,20}$": 3},
}  # fmt: skip


@cache
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{words})(?![a-z])")


def scores(text: str, facts: Collection[str]) -> dict[str, float]:
    """The jobs with any support, best first. `text` is in lower case."""

    def found(evidence: str) -> bool:
        if evidence.startswith("="):
            return all(fact in facts for fact in evidence[1:].split("+"))
        return bool(_pattern(evidence).search(text))

    totals = {job: sum(weight for each, weight in table.items() if found(each)) for job, table in _EVIDENCE.items()}
    return {job: total for job, total in sorted(totals.items(), key=lambda item: -item[1]) if total > 0}
