"""What a number can stand for, and the words before and after it that say so."""

from dataclasses import dataclass

from properties.amounts import Period


@dataclass(frozen=True)
class Label:
    name: str
    kind: str
    usual: tuple[float, float]  # outside this range the label needs a strong cue right beside the number
    before: str = ""  # words that come before the number
    after: str = ""
    either: str = ""
    strength: float = 5
    per: Period | None = None  # the period that the tools want; a label without one never takes "$600 a week"


DWELLING = r"houses?|units?|apartments?|town ?houses?|villas?|duplex|flats?|propert(?:y|ies)|places?|homes?|rentals?|ip"
PREMISES = r"warehouse|shop|office|factory|shed|premises|showroom"
PRICES, YEARLY, ANY = (30_000, 1e9), (100, 90_000), (0, 1e9)
_RISE = r"go(?:es|ing)? up|went up|up(?= by| another| \d)|rises?|rose|rising|increases?d?|jumps?|climbs?|hikes?|higher"
_FALL = r"go(?:es|ing)? down|went down|comes? down|falls?|fell|drops?|dropped|cuts?|decreases?|lower|eases?"
_PARTNER = r"(?:partner|wife|husband|spouse|she|he)(?:'s| is)?"
_EARNS = r"earns?|makes?|income|salary|on"

LABELS = [
    # Buying
    Label("price", "money", PRICES, r"buy(?:ing)?|bought|purchas(?:ed|ing)|paid|asking|listed|priced|pick(?:ed)? up"
          r"|offers? (?:over|above|from|around)|offer(?:ing)?|on the market|for sale|going for|guide", "to buy",
          r"(?:purchase |asking |buy )?price|purchase"),
    Label("price", "money", PRICES, r"costs?|costing|pay(?:ing)?", either=rf"{DWELLING}|{PREMISES}|site", strength=3),
    Label("price", "money", PRICES, after=rf"{DWELLING}|{PREMISES}", strength=4.95),
    Label("value", "money", PRICES, r"worth|valued?|valuation"),
    Label("budget", "money", PRICES, r"under|below|less than|up to|max(?:imum)?|no more than|cheaper than|sub|within"
          r"|can spend|cap(?:ped)?|at most|not over", r"or (?:less|under|below)|max|tops|to spend", "budget|limit"),
    Label("min_price", "money", PRICES, r"between|at least|more than|min(?:imum)?", strength=3),
    Label("deposit_percent", "percent", (0, 100), r"put(?:ting)? (?:down|in)", "down", r"deposit|dep|down ?payment", 5.3),
    Label("deposit", "money", (5_000, 2e6), r"put(?:ting)? (?:down|in)", "down", r"deposit|dep|down ?payment"),
    Label("lvr", "percent", (30, 110), r"borrow(?:ing)?|gear(?:ed|ing)", r"borrowed|geared|lend|finance[d]?|debt",
          r"lvr|ltv|loan(?: to value)?|mortgage", 5.3),
    # The loan
    Label("loan", "money", (20_000, 1e8), r"borrow(?:ing|ed)?|loan (?:amount|size)|repayments? (?:be )?on", "borrowed",
          r"(?:home |investment )?loan|mortgage"),
    Label("owing", "money", (5_000, 1e8), r"owes?|balance", r"left|outstanding|remaining|to go", r"owing|owed"),
    Label("interest_rate", "percent", (1.5, 15), either=r"interest(?: rates?)?|(?<!council )rates?|variable|fixed"),
    Label("interest_rate", "percent", (1.5, 15), r"at|@|loan|mortgage", r"io|i/o|p ?& ?i|p and i|principal|loan"
          r"|mortgage|over", "interest[ -]only", strength=4),
    Label("rate_rise", "percent", (0.05, 5), either=rf"(?:interest )?(?:rates? )?(?:{_RISE})|buffer", strength=5.5),
    Label("rate_rise", "percent", (0.05, 5), r"\+|plus|add|extra|another|stress(?:[ -]test)?(?:ed)?", "more"),
    Label("rate_fall", "percent", (0.05, 4), either=rf"(?:interest )?(?:rates? )?(?:{_FALL})|rates? down", strength=5.5),
    Label("loan_years", "years", (5, 40), r"over", r"loan|mortgage|p ?& ?i|p and i|left|remaining", r"(?:loan )?term"),
    Label("interest_only_years", "years", (1, 15), either=r"interest[ -]only(?: period)?|io|i/o", strength=5.2),
    Label("offset", "money", (500, 5e6), either=r"offset(?: account| balance)?", strength=6),
    Label("extra_repayment", "money", (10, 20_000), either=r"extra(?: repayments?)?|additional", per="month"),
    # Rent and running costs
    Label("rent", "money", (80, 4_000), r"rents?(?: out| it(?: out)?)?|rent(?:ing|ed)(?: out)?|leased|let|lets|tenanted"
          r"|tenants? (?:pays?|paying)|apprais(?:al|ed)|return(?:s|ing)|brings? in|bringing in|gets?|getting|fetch(?:es)?",
          r"rent|rental", r"rental (?:income|appraisal|estimate|return)|weekly rent", per="week"),
    Label("net_rent", "money", (8_000, 1e7), r"leased|rents?|returns?|returning|nets?|netting", r"net|rent|lease",
          r"net (?:annual )?(?:rent(?:al)?|income)|(?:annual|yearly|passing) rent|noi", per="year", strength=4.8),
    Label("rent_rise", "money", (5, 200), rf"(?:rents? )?(?:{_RISE})|(?:raise|lift|increase|put up) the rent", "more",
          per="week", strength=5.5),
    Label("rent_fall", "money", (5, 200), rf"(?:rents? )?(?:{_FALL})|(?:cut|drop|lower) the rent", "less", per="week",
          strength=5.5),
    Label("rent_fall_percent", "percent", (1, 60), rf"rents? (?:{_FALL}|down)", r"(?:fall|drop|cut) in rents?"
          r"|(?:less|lower) rent|rent (?:fall|drop|cut)", strength=6),
    Label("price_fall_percent", "percent", (1, 70), rf"(?:prices?|values?|market) (?:{_FALL}|down|crash(?:es)?)",
          r"(?:fall|drop) in (?:prices?|values?)|(?:price|market) (?:fall|drop)|crash", strength=6),
    Label("vacancy_weeks", "weeks", (0, 52), either=r"vacan(?:t|cy|cies)|empty|untenanted|(?:without a|no) tenant"),
    Label("vacancy_percent", "percent", (0, 50), either=r"vacan(?:t|cy)(?: rate)?"),
    Label("management_percent", "percent", (3, 15), either=r"(?:property )?manage(?:ment|r|d)(?: fees?)?|mgmt|mgt|pm"
          r"|managing agent|letting"),
    Label("expenses", "money", YEARLY, either=r"(?:other|running|annual|yearly|ongoing) (?:costs|expenses)|expenses"
          r"|outgoings|costs|everything else|overheads", per="year", strength=4.5),
    Label("council_rates", "money", (300, 15_000), either=r"council(?: rates)?|rates", per="year"),
    Label("water", "money", (100, 5_000), either=r"water(?: rates| charges)?", per="year"),
    Label("insurance", "money", (200, 20_000), either=r"(?:landlord )?insurance", per="year"),
    Label("strata", "money", (200, 40_000), either=r"(?:strata|body corp(?:orate)?|owners corp\w*)(?: fees| levies)?"
          r"|levies", per="year"),
    Label("maintenance", "money", (100, 20_000), either=r"maintenance|repairs|upkeep", per="year"),
    Label("rental_loss", "money", (100, 500_000), either=r"(?:rental )?loss|los(?:es|ing)", per="year", strength=5.2),
    Label("depreciation", "money", (200, 60_000), either=r"depreciation", per="year"),
    Label("land_value", "money", (20_000, 1e9), r"land (?:is )?(?:worth|valued)|land tax", either=r"land(?: values?)?"
          r"|(?:site|unimproved) values?|landholdings?", strength=5.2),
    # Holding and selling
    Label("growth", "percent", (-10, 15), r"grow(?:s|ing)?|appreciat\w+", either=r"(?:capital |price )?growth(?: rate)?"),
    Label("rent_growth", "percent", (0, 10), r"rents? (?:grow(?:s|ing)?|ris(?:es?|ing))",
          either=r"rent(?:al)? (?:growth|increases)", strength=6),
    Label("inflation", "percent", (0, 12), either=r"inflation(?: rate)?|cpi"),
    Label("hold_years", "years", (1, 40), r"hold(?:ing)?|held|keep(?:ing)?|sell(?:ing)?|after|next|retire|retiring",
          r"hold|time|projection|returns?|view|plan", r"horizon|time ?frame"),
    Label("sale_price", "money", PRICES, r"(?:re)?sell(?:s|ing)?|sold|clear(?:s|ed|ing)?|flip it for|exit|offload"
          r"|(?:end|finished) value|worth after|walk away with", either=r"(?:re)?sale(?: price)?|(?:net )?proceeds|arv"),
    Label("cost_base", "money", PRICES, either=r"cost ?base", strength=6),
    Label("yield", "percent", (1, 15), r"yielding", either=r"(?:gross |rental |net )?yields?"),
    Label("share", "percent", (1, 100), r"owns?|owning", either=r"share|ownership|stake", strength=4.5),
    # A flip or a development
    Label("renovation", "money", (2_000, 2e6), r"spend(?:ing)?|spent|put in|sink", r"(?:to )?(?:fix|do)(?:ing)? (?:it )?up",
          r"renos?|renovat\w+(?: costs?| budget)?|reno (?:costs?|budget)|works|improvements|refurb\w*|makeover"),
    Label("legals", "money", (300, 50_000), either=r"legals?(?: fees| costs)?|conveyanc\w+|solicitors?|buying costs"),
    Label("holding_costs", "money", (200, 500_000), either=r"(?:holding|carrying)(?: costs?)?", strength=5.2),
    Label("selling_percent", "percent", (0.5, 6), r"agents?'?s? (?:takes?|charges?|gets?)", "to sell",
          r"agent(?:'?s)?(?: fees?| commission)?|commission|(?:selling|sales?)(?: costs?| fees?)?"),
    Label("marketing", "money", (200, 50_000), r"(?<=% )(?:plus|\+)", either=r"marketing|advertising|staging"),
    Label("build_cost", "money", (50_000, 1e8), either=r"(?:to )?build(?:ing)?(?: costs?)?|construct(?:ion)?(?: costs?)?"),
    Label("fees", "money", (2_000, 1e7), either=r"(?:professional |council |consultant )?fees|consultants|approvals"
          r"|soft costs|contributions"),
    Label("finance_costs", "money", (2_000, 1e7), either=r"financ(?:e|ing)(?: costs?)?|interest(?: costs?)?|funding"),
    Label("contingency", "percent", (0, 30), either=r"contingency"),
    Label("margin", "percent", (5, 50), either=r"(?:profit )?margin(?! scheme)|target|on (?:all )?costs?|profit"),
    Label("dwellings", "number", (2, 200), after=r"town ?houses|units|dwellings|villas|apartments|homes|houses|lots"
          r"|terraces"),
    Label("lease_years", "years", (0, 30), r"lease (?:has|with|ends|expires)", r"left on the lease", r"lease|wale",
          strength=5.5),
    # The investor
    Label("income", "money", (15_000, 5e6), r"earn(?:s|ing|ings)?|(?:i|we) make|making|(?:i'?m|i am|we'?re|we are) on"
          r"|(?:get|am|i'?m) paid|take home|bring home|pull in|(?<!land )(?<!gains )tax (?:\w+ ){0,4}on",
          r"job|earner|before tax|gross", r"(?:taxable |household |combined |gross |annual )?incomes?|salar(?:y|ies)|wages?",
          per="year"),
    Label("partner_income", "money", (10_000, 5e6), rf"{_PARTNER} (?:{_EARNS})|partner|wife|husband|spouse", per="year",
          strength=5.5),
    Label("savings", "money", (0, 2e7), r"inherited", r"(?:in|at) the bank|(?:put|set|tucked|stashed) (?:away|aside)"
          r"|to invest|banked|spare|available|to put (?:in|down)", r"sav(?:ed|ings?)(?: up)?|cash(?! ?flow)|nest egg"),
    Label("savings", "money", (1_000, 400_000), r"(?:i|we)(?: only)?(?: have|'ve got| got| have got)|have", strength=2.5),
    Label("buffer", "money", (500, 1e6), either=r"(?:cash )?buffer|emergency fund|reserves?", strength=5.5),
    Label("equity", "money", (5_000, 2e7), either=r"(?:usable |home )?equity"),
    Label("super_balance", "money", (10_000, 2e7), r"(?:smsf|fund) (?:has|holds|with)", r"in (?:my |our |the )?"
          r"(?:smsf|fund)", r"super(?: balance)?|(?:fund|smsf) balance", strength=5.5),
    Label("living_costs", "money", (400, 20_000), r"(?:i|we) spend|spend(?:ing)?|live on", r"to live",
          r"living(?: costs?| expenses)?|cost of living|groceries|everything else", per="month", strength=5.2),
    Label("housing_costs", "money", (200, 15_000), r"(?:my|our) (?:own )?(?:rent|mortgage)|(?:i|we) (?:pay|rent)(?: rent)?"
          r"|pay(?:ing)? rent|mortgage(?: repayments?)?", r"(?:on|for) (?:the|my|our) (?:mortgage|rent)|mortgage",
          r"housing(?: costs?)?|board", per="month", strength=5.4),
    Label("debt_repayments", "money", (20, 6_000), either=r"(?:car|personal) (?:loan|lease)(?: repayments?)?"
          r"|(?:other |debt )repayments|debts?", per="month", strength=5.5),
    Label("debts", "money", (6_001, 5e6), either=r"(?:car|personal|student) loans?|hecs(?: debt)?|(?:other )?debts?",
          strength=5.2),
    Label("card_limits", "money", (500, 100_000), either=r"(?:credit )?cards?(?: limits?)?|credit limit", strength=5.5),
    Label("dependants", "number", (0, 12), after=r"kids?|child(?:ren)?|depend[ae]nts?"),
    Label("age", "number", (18, 99), r"i'?m|i am|aged?"),
    Label("age", "years", (18, 99), after=r"old", strength=6),
    # Searching
    Label("count", "number", (1, 50), r"top|best|find(?: me)?|show(?: me)?|list|give me|pick",
          r"(?:\w+ ){0,3}(?:suburbs|areas|towns|places|listings)"),
    # Dates
    Label("purchase_date", "date", ANY, r"bought|purchased?|acquired|buy(?:ing)?|contract(?:ed)?|sign(?:ed|ing)?"
          r"|exchanged?|since", strength=8),
    Label("settlement_date", "date", ANY, r"settl\w+", strength=8),
    Label("sale_date", "date", ANY, r"sell(?:ing)?|sold|sale|clear(?:ed|ing)?", strength=8),
    Label("valued_on", "date", ANY, r"worth|valued?|valuation", strength=8),
]  # fmt: skip

# Kinds that say what they are without any cue.
PLAIN = {"bedrooms": "bedrooms", "km": "distance", "hours": "hours", "financial_year": "year", "months": "months"}
