"""The official MCP client against a real server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from agents.tools.registry import all_tools
from tests.support.site import Site

LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture(scope="module")
def site():
    with Site() as running:
        yield running
        assert "Traceback" not in running.log, running.log


def exchange(site, conversation, token=None, query="", **options):
    async def connected():
        headers = {"Authorization": f"Bearer {token or site.token}"}
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120) as http,
            Client(streamable_http_client(f"{site.url}/mcp{query}", http_client=http), **options) as client,
        ):
            return await conversation(client)

    # Playwright may have left an event loop running in this thread.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, connected()).result()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_the_client_lists_tools_calls_one_and_is_told_of_errors(site, mode):
    async def conversation(client):
        return (
            (await client.list_tools()).tools,
            await client.call_tool("calculate_loan", {"amount": 500000, "interest_rate": 6, "years": 30}),
            await client.call_tool("calculate_loan", {"amount": -1, "interest_rate": 6, "years": 30}),
            await client.call_tool("create_strategy", {"type": "SMSF"}),
        )

    tools, loan, refused, writing = exchange(site, conversation, mode=mode)
    names = {tool.name for tool in tools}
    assert {"calculate_stamp_duty", "calculate_roi", "get_suburb_stats"} <= names
    assert not [name for name in names if all_tools()[name].writes or name.endswith("_mcp")]
    assert loan.structured_content["monthly_repayment"] == 2997.75
    assert refused.is_error
    assert refused.content[0].text.startswith("amount:")
    assert writing.is_error


def test_tools_act_as_the_token_s_user_and_for_the_named_client(site):
    async def types(client):
        return [each["type"] for each in (await client.call_tool("list_strategies")).structured_content["strategies"]]

    nguyens = site.api.post("/api/v1/clients", json={"name": "Nguyens"}).json()["id"]
    site.api.post("/api/v1/strategies?client=Nguyens", json={"type": "CASH_FLOW"}).raise_for_status()
    other = site.command("token", "--user", "other").stdout.strip()
    assert exchange(site, types, query="?client=Nguyens") == ["CASH_FLOW"]
    assert exchange(site, types) == exchange(site, types, token=other) == []
    borrowed = site.api.post(f"/mcp?client={nguyens}", json=LIST, headers=ACCEPT | {"Authorization": f"Bearer {other}"})
    assert borrowed.status_code == 404


def test_a_request_without_a_token_or_from_elsewhere_is_refused(site):
    assert httpx.post(f"{site.url}/mcp", json=LIST, headers=ACCEPT).status_code == 401
    for headers, status in [
        ({}, 200),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Host": "example.org"}, 400),
        ({"Origin": "http://127.0.0.1:1"}, 403),
    ]:
        assert site.api.post("/mcp", json=LIST, headers=ACCEPT | headers).status_code == status
