import re
from datetime import timedelta

import pytest
from sqlalchemy import update

from bot.console import accounts, schema
from bot.console.guards import COOKIE
from bot.console.routes import PAGES
from bot.store.schema import now
from tests.bot.console.conftest import MARKUP
from tests.bot.console.site import PASSWORD, words_of
from tests.filling import contents

PUBLIC = {"/sign-in", "/join/{code}", "/static/{name}"}
FOR_REVIEWERS = {"/review", "/review/mine", "/review/next", "/review/{id:int}", "/account"}


async def attempts_on(visitor, page, address):
    """A GET, and each of the page's forms with a good token."""
    yield await visitor.get(address)
    for action in page.actions:
        yield await visitor.post(address, data={"csrf": await visitor.csrf(), "action": action, "sure": "on"})


def test_the_walks_below_cover_every_route(site):
    assert [route.path for route in site.app().routes] == [page.path for page in PAGES]


async def test_a_stranger_is_sent_to_the_sign_in_from_every_route(site, full):
    stranger, before = site.stranger(), contents(site.database)
    for page in PAGES:
        if page.path not in PUBLIC:
            async for response in attempts_on(stranger, page, full(page)):
                assert (response.status_code, response.content) == (303, b""), page.path
                assert response.headers["location"].startswith("/sign-in")
    assert contents(site.database) == before


async def test_a_reviewer_reaches_only_the_review(site, full, reviewer):
    before = contents(site.database)
    for page in PAGES:
        if page.path in FOR_REVIEWERS:
            await reviewer.read(full(page))
        elif page.path == "/":
            assert (await reviewer.get("/")).headers["location"] == "/review"
        elif page.path not in PUBLIC:
            async for response in attempts_on(reviewer, page, full(page)):
                assert response.status_code == 403, page.path
    assert contents(site.database) == before


async def test_every_page_shows_markup_as_text_under_a_strict_policy(operator, full):
    showing = 0
    for address in [*map(full, PAGES), "/review/2", *(f"{path}?q={MARKUP}" for path in ("/conversations", "/people"))]:
        response = await operator.get(address, follow_redirects=True)
        assert response.status_code == (404 if address == "/nowhere" else 200), address
        assert "default-src 'none'" in response.headers["content-security-policy"]
        assert "unsafe" not in response.headers["content-security-policy"]
        assert response.headers["x-content-type-options"] == "nosniff"
        if response.headers["content-type"].startswith("text/html"):
            assert "<img src=x" not in response.text, address
            assert not re.search(r'(src|href|action)="(\w+:)?//| style="', response.text), address
            showing += MARKUP in words_of(response)
    assert showing >= 20


async def test_an_empty_installation_has_every_page(operator):
    for page in PAGES:
        if "{" not in page.path:
            await operator.read(page.path)
        elif "{id:int}" in page.path:
            for number in (1, 2**63 - 1, 10**30):
                address = page.path.replace("{id:int}", str(number)).replace("{index:int}", "0")
                assert (await operator.get(address)).status_code == 404, address


@pytest.mark.parametrize("junk", ["\0\"'%_*(", "9223372036854775807"])
async def test_no_field_makes_a_page_fail(operator, full, junk):
    names = "q since until person outcome rating variant experiment before after turn risk skip days labels letter"
    names += " language name value property old entity gap about size of attempt case answers decoding source chat"
    fields = dict.fromkeys(f"{names} allowance hour role account text control treatment password current".split(), junk)
    fields |= {"since": "", "until": "", "days": "", "risk": "", "skip": ""} if junk.isdigit() else {}
    csrf = await operator.csrf()
    for page in PAGES:
        for query in (
            fields,
            {"q": junk, "before": (junk.isdigit() and junk) or "", "after": (junk.isdigit() and junk) or ""},
        ):
            assert (await operator.get(full(page), params=query)).status_code < 500
        for action in page.actions.keys() - {"sign-out"}:
            assert (await operator.post(full(page), data=fields | {"csrf": csrf, "action": action})).status_code < 500


async def test_no_form_is_taken_without_this_sessions_token_or_from_another_site(site, operator, full):
    own, others, before = await operator.csrf(), await site.stranger().csrf(), contents(site.database)
    wrong = [
        ({}, {}),
        ({"csrf": others}, {}),
        ({"csrf": own}, {"Sec-Fetch-Site": "same-site"}),
        ({"csrf": own}, {"Origin": "http://localhost:3000"}),
    ]
    for page in PAGES:
        for action in page.actions:
            for token, headers in wrong:
                response = await operator.post(full(page), data={"action": action, **token}, headers=headers)
                assert response.status_code == 403, (page.path, action)
    assert contents(site.database) == before


async def test_only_the_consoles_own_names_are_served(site):
    async def is_served(host, **settings):
        return (await site.stranger(**settings).get("/sign-in", headers={"Host": host})).status_code == 200

    for host in ("localhost", "127.0.0.1:8470", "[::1]:8470"):
        assert await is_served(host)
    for host in ("rebound.example", "localhost.example", "127.0.0.1.example", "a@localhost", "192.0.2.1", "", "["):
        assert not await is_served(host)
    assert await is_served("bot.example", console_url="https://bot.example")
    assert await is_served("192.0.2.1:8470", console_host="0.0.0.0")
    assert not await is_served("rebound.example", console_host="0.0.0.0")


async def test_a_link_works_once_and_not_after_it_expires(site):
    link, stranger = site.link(), site.stranger()
    await stranger.read(link)
    assert "at least 10" in await stranger.refused(link, "join", name="olive", password="short")
    assert "Overview" in await stranger.do(link, "join", name="olive", password=PASSWORD)
    for spent in (link, site.link(lifetime=timedelta(seconds=-1)), "/join/guess"):
        assert (await site.stranger().submit(spent, "join", name="mal", password=PASSWORD)).status_code == 410
    assert [account.name for account in site.rows(schema.accounts)] == ["olive"]


async def test_the_database_holds_no_password_link_or_session(site, operator):
    link, stored = site.link(), lambda: str(contents(site.database))
    await site.stranger().refused("/sign-in", "sign-in", name=PASSWORD, password="in the wrong field")
    assert not any(secret in stored() for secret in (PASSWORD, link.removeprefix("/join/"), operator.cookies[COOKIE]))
    assert "$argon2id$" in stored()


async def test_guessing_is_stopped_for_a_while(site, operator):
    async def status(name, password):
        return (await site.stranger().submit("/sign-in", "sign-in", name=name, password=password)).status_code

    assert [await status("Olive", "a wrong guess") for _ in range(6)] == [400] * 5 + [429]
    assert await status("olive", PASSWORD) == 429
    assert [await status(f"name {n}", "a wrong guess") for n in range(16)] == [400] * 15 + [429]
    with site.database.write() as connection:
        connection.execute(update(schema.attempts).values(created_at=now() - accounts.ATTEMPT_MEMORY))
    assert await status("olive", PASSWORD) == 200


async def test_the_sign_in_leads_on_only_within_the_console(site, operator):
    for onward, expected in [("/people?q=a", "/people?q=a"), ("//far.example", "/"), ("/\\far.example", "/")]:
        stranger = site.stranger(console_url="https://bot.example")
        stranger.base_url = "https://bot.example"
        form = {"csrf": await stranger.csrf(), "action": "sign-in", "name": "olive", "password": PASSWORD}
        response = await stranger.post("/sign-in", params={"next": onward}, data=form)
        assert response.headers["location"] == expected
        assert all(flag in response.headers["set-cookie"] for flag in ("HttpOnly", "SameSite=lax", "Secure"))


async def test_sessions_end_with_a_sign_out_a_new_password_or_a_closed_account(site, operator, reviewer):
    async def is_in(token):
        return (await site.stranger().get("/review", headers={"Cookie": f"{COOKIE}={token}"})).status_code == 200

    first = reviewer.cookies[COOKIE]
    await reviewer.do("/account", "password", current=PASSWORD, password="another password")
    second = reviewer.cookies[COOKIE]
    assert (await is_in(first), await is_in(second)) == (False, True)
    await reviewer.do(site.link(name="rae"), "join", password=PASSWORD)
    assert not await is_in(second)
    assert (await reviewer.get("/people")).status_code == 403, "a reset keeps the role"
    await operator.do("/settings", "close", account=2)
    assert not await is_in(reviewer.cookies[COOKIE])
    await site.stranger().refused("/sign-in", "sign-in", name="rae", password=PASSWORD)
    await operator.do("/account", "sign-out")
    assert not await is_in(operator.cookies[COOKIE])


async def test_an_oversized_form_is_refused(operator):
    assert (await operator.submit("/playground", "say", text="x" * 300_000)).status_code == 413
