from tests.support.browser import sign_in
from tests.support.site import Site


def test_a_token_made_on_the_account_page_works_in_the_reference_under_the_strict_policy(browser):
    with Site() as site:
        page, complaints = sign_in(browser, site), []
        page.on(
            "console", lambda message: "Content Security Policy" in message.text and complaints.append(message.text)
        )
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto("/account")
        page.get_by_label("What is it for?").fill("Trying it out")
        page.get_by_role("button", name="Make a token").click()
        token = page.get_by_label("Copy your token now").input_value()

        page.goto("/api/docs#/clients/clients_list")
        page.locator(".auth-wrapper .authorize").click()
        page.locator(".modal-ux input").fill(token)
        page.locator(".modal-ux .authorize").click()
        page.locator(".modal-ux .btn-done").click()
        page.locator(".try-out__btn").click()
        page.locator(".execute").click()
        assert '"Me"' in page.locator(".live-responses-table .highlight-code").inner_text()
        assert '"error"' in page.locator(".response[data-code='401'] .example").inner_text()  # a reference, resolved
        assert page.locator(".opblock").count() < 10  # only the open group is drawn

        site.settled(site.send("Stamp duty on $650k in QLD?"))  # so that the dashboard has charts to draw
        page.goto("/admin/")
        assert page.locator(".plot").count()
        assert complaints == []
