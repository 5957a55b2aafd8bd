from agents.evaluation.market import load_market
from agents.models import Kind


def outcomes(talk, template, **inputs):
    run = talk.ask("Run it", plan={"template": template, "inputs": inputs})
    assert run.status == "done"
    assert run.text and "did not understand" not in run.text
    return {step.key: step for step in run.steps.filter(kind=Kind.TOOL, parent__kind=Kind.PLAN)}


def test_a_listing_is_analysed_as_far_as_its_figures_allow(talk):
    load_market()
    whole = outcomes(talk, "analyse_listing", text="Blakeview SA 5114. 3 bed 2 bath, $650,000. Rented at $600pw.")
    assert {step.status for step in whole.values()} == {"done"}
    assert whole["cash_flow"].output["gross_yield"] == 4.8
    assert whole["suburb"].output["house"]["median_price"]["value"] == 677_500

    no_rent = outcomes(talk, "analyse_listing", text="Blakeview SA 5114. 3 bed 2 bath, $650,000.")
    assert [key for key, step in no_rent.items() if step.status != "done"] == ["cash_flow"]


def test_an_unknown_suburb_does_not_stop_a_comparison(talk):
    load_market()
    steps = outcomes(talk, "compare_suburbs", suburbs=["Blakeview SA", "Nowhereville", "Munno Para SA"])
    assert steps["map"].arguments["highlight"] == ["Blakeview SA", "Munno Para SA"]


def test_a_portfolio_review_reads_the_saved_holdings(talk, call):
    call("save_holding", name="Home", use="home", value=1_000_000, owing=400_000)
    assert outcomes(talk, "review_portfolio")["portfolio"].output["usable_equity"] == 400_000
