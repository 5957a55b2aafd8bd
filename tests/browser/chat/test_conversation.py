from threading import Event

from playwright.sync_api import expect

from tests.support.model_server import calls, fail, say

DUTY = ("calculate_stamp_duty", {"state": "QLD", "price": 650_000})


def second_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    expect(other.locator("body")).to_have_attribute("data-connected", "yes")
    return other


def test_text_shows_as_it_comes_and_every_tab_ends_with_all_of_it(page, scripted, ask):
    middle, end = Event(), Event()
    scripted.script(calls(DUTY), say("First part.", middle, "\n\nSecond ", 0.1, "part.", end, " Last part."))
    ask("What is the duty?")
    expect(page.locator(".answer")).to_have_text("First part.")
    expect(page.locator(".turn .result-card")).to_contain_text("$22,275")
    page.reload()
    other = second_tab(page)
    middle.set()
    for tab in (page, other):
        expect(tab.locator(".answer[aria-busy] p")).to_have_text(["First part.", "Second part."])
    end.set()
    for tab in (page, other):
        expect(tab.locator("[data-status=done] > .answer p")).to_have_text(["First part.", "Second part. Last part."])
        expect(tab.locator(".turn .result-card")).to_have_count(1)


def test_the_socket_opens_even_if_its_script_is_slow_to_arrive(page):
    def slowly(route):
        page.wait_for_timeout(500)
        route.continue_()

    page.route("**/hx-ws-4.min.js", slowly)
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-connected", "yes")


def test_a_tab_that_lost_its_connection_catches_up(page, scripted, ask):
    sockets, end = [], Event()
    page.route_web_socket("**/ws/**", lambda socket: sockets.append((socket, socket.connect_to_server())))
    page.reload()
    scripted.script(say("Before the gap.", end, " After it."))
    ask("Tell me")
    expect(page.locator(".answer")).to_have_text("Before the gap.")
    for side in sockets[0]:
        side.close()
    end.set()
    expect(page.locator("[data-status=done] > .answer")).to_have_text("Before the gap. After it.")
    assert len(sockets) == 2


def test_the_side_panel_changes_in_every_tab(page, scripted, ask):
    other = second_tab(page)
    scripted.script(calls(("capture_discovery_input", {"savings": 117_000})), say("Noted."))
    ask("I have 117k saved")
    for tab in (page, other):
        expect(tab.get_by_role("tabpanel", name="Profile and strategy")).to_contain_text("$117,000")
    expect(other.get_by_role("link", name="I have 117k saved")).to_be_visible()


def test_a_stopped_or_failed_answer_keeps_its_text_and_can_be_retried(page, scripted, ask):
    never = Event()
    scripted.script(say("Half an ans", never), fail(401), say("A whole answer."))
    ask("Go on")
    expect(page.locator(".answer")).to_have_text("Half an ans")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.locator("[data-status=cancelled] > .answer")).to_contain_text("Half an ans")
    never.set()
    page.get_by_role("button", name="Retry", exact=True).click()
    expect(page.locator(".turn > .notice.bad")).to_contain_text("API_KEY")
    page.get_by_role("button", name="Retry", exact=True).click()
    expect(page.locator("[data-status=done] > .answer")).to_have_text("A whole answer.")


def test_figures_are_traced_and_a_card_is_reworked_without_a_model(page, scripted, ask):
    scripted.script(calls(DUTY), say("Duty is **$22,275**, or $22k, and legal fees are $3,141."))
    ask("Duty on $650,000 in Queensland?")
    expect(page.locator(".figure.unverified")).to_have_text("$3,141")
    expect(page.locator(".figure.approximate")).to_have_text("$22k")
    page.locator(".figure.exact").click()
    for words in ("Stamp duty", "$650,000", "Duties Act"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    page.keyboard.press("Escape")

    page.locator(".turn").get_by_text("Change the inputs").click()
    price = page.locator(".turn").get_by_label("Price")
    price.fill("nothing")
    expect(page.locator(".turn .errorlist")).to_have_text("Enter a number.")
    price.fill("520k")
    expect(page.locator(".turn .result-card")).to_contain_text("$16,625")
    expect(price).to_be_focused()
    assert len(scripted.asked) == 2

    page.get_by_role("button", name="Not helpful").click()
    expect(page.get_by_role("button", name="Not helpful")).to_have_attribute("aria-pressed", "true")


def test_hostile_text_stays_text(page, scripted, ask):
    hostile = (
        '<img src="http://127.0.0.1:9/a" onerror="alert(1)"><script>alert(1)</script> [go](javascript:alert(1)) '
        '![pic](http://127.0.0.1:9/b) </hx-partial><hx-partial hx-target="body">gone</hx-partial>'
    )
    end = Event()
    scripted.script(calls((hostile[:40], {})), say(hostile, end))
    ask(hostile)
    for answer in (".answer[aria-busy]", "[data-status=done] > .answer"):
        expect(page.locator(answer)).to_contain_text("<script>alert(1)</script> [go](javascript:alert(1))")
        expect(page.locator(".answer img, .question *:not(span), .desk script, a[href^=javascript]")).to_have_count(0)
        end.set()


def test_typed_text_outlives_a_refusal_a_lost_request_and_a_reload(page, complaints):
    box = page.get_by_label("Message", exact=True)
    box.fill("x" * 20_001)
    box.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("the limit is 20,000")
    expect(box).to_have_value("x" * 20_001)
    page.route("**/messages", lambda route: route.abort())
    box.fill("Keep me")
    box.press("Enter")
    expect(page.locator("#toasts")).to_contain_text("cannot be reached")
    page.reload()
    expect(box).to_have_value("Keep me")
    complaints[:] = [each for each in complaints if "Failed to" not in each]


def test_a_conversation_is_begun_by_a_starter_renamed_and_deleted(page, scripted):
    scripted.script(say("Hello."))
    page.get_by_role("button", name="Where to begin").click()
    expect(page.locator("[data-status=done] > .answer")).to_have_text("Hello.")
    page.get_by_role("button", name="Rename or delete I want to buy").click()
    page.get_by_label("Title").fill("First steps")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Rename or delete First steps").click()
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete conversation").click()
    expect(page.locator("#welcome")).to_be_visible()
    expect(page.get_by_role("link", name="First steps")).to_have_count(0)
