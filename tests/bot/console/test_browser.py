"""The main paths in Chromium. The first test has the real model and the starter knowledge behind it."""

import asyncio
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from bot.console.routes import PAGES
from bot.console.server import listen, serving
from bot.installation import load_engine
from bot.oversight.schema import reviews
from bot.settings import Settings
from engine.quiz.messages import QuizRequest
from tests.bot.console.site import PASSWORD

pytestmark = pytest.mark.once

PATIENCE_MS = 120_000


@pytest.fixture
async def page(site):
    """Signed in by a one-time link. An error in a script or a breach of the content policy fails the test."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed (on Debian: apt install chromium)")
    problems = []
    with listen("127.0.0.1", 0) as listener:
        async with serving(site.app(), listener), async_playwright() as playwright:
            browser = await playwright.chromium.launch(executable_path=chromium)
            page = await browser.new_page(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}")
            page.set_default_timeout(PATIENCE_MS)
            expect.set_options(timeout=PATIENCE_MS)
            page.on("pageerror", lambda error: problems.append(error))
            page.on("console", lambda message: problems.append(message.text))
            await page.goto(site.link())
            await page.get_by_label("Name").fill("otto")
            await page.get_by_label("Password").fill(PASSWORD)
            await press(page, "Sign in")
            yield page
            await browser.close()
    assert problems == []


async def press(page, name, role="button"):
    async with page.expect_navigation():
        await page.get_by_role(role, name=name, exact=True).last.click()


async def say(page, text):
    await page.get_by_label("Message").fill(text)
    await press(page, "Send")
    return page.locator(".said.bot > p").last


async def test_a_fact_is_corrected_from_a_reply_and_answers_and_quizzes_follow(site, page):
    with closing(await asyncio.to_thread(load_engine, Settings(), site.database)) as site.engine:
        await press(page, "Playground", "link")
        await expect(await say(page, "What is the capital of Kenya?")).to_contain_text("Nairobi")
        await expect(page.locator(".trace")).to_contain_text("Kenya · capital")
        await press(page, "Correct", "link")
        await page.get_by_label("The right value").fill("Mombasa")
        await press(page, "Correct")
        await expect(page.get_by_role("table")).to_contain_text("What is the capital of Kenya?")

        await page.goto("/turns/1")
        await page.get_by_label("Decoder").select_option("paper")
        await press(page, "Replay")
        await expect(page.locator(".reply")).to_contain_text(["Nairobi", "Mombasa"])

        asked = []
        while not any(question.fact.property == "capital" for question in asked):
            asked.append((await site.engine.pose(QuizRequest(topic="Kenya", asked=tuple(asked)))).question)
        assert asked[-1].fact.value == "Mombasa"

        await page.goto("/knowledge/changes/1")
        await press(page, "Undo")
        await page.goto("/playground")
        await expect(await say(page, "肯尼亚的首都是哪里？")).to_contain_text("内罗毕")
        await expect(await say(page, "/quiz Marie Curie")).to_contain_text("?")
        await press(page, "Stop")
        await expect(page.get_by_role("button", name="Hint")).to_have_count(0)


async def test_search_review_and_upload_work_by_keyboard_and_form(site, page):
    site.log("故宫的门票多少钱？", text="六十元。", rating=-1)
    await page.goto("/conversations")
    async with page.expect_navigation():
        await page.keyboard.press("/")
        await page.keyboard.type("门票\n")
    await expect(page.get_by_role("row")).to_have_count(2)

    await page.goto("/review/next")
    async with page.expect_navigation():
        await page.keyboard.type("372112\n")
    assert list(site.rows(reviews)[0].labels.values()) == ["spurious", "contradiction", "1", "0", "0", "1"]

    await page.goto("/knowledge")
    table = {"name": "pets.csv", "mimeType": "text/csv", "buffer": b"name,colour\nRex,brown\nTom,grey\n"}
    await page.locator("[type=file]").set_input_files(table)
    await press(page, "Import")
    await expect(page.get_by_role("status")).to_contain_text("Imported pets.csv")


async def test_every_page_fits_a_phone_and_names_its_fields(full, page):
    await page.set_viewport_size({"width": 360, "height": 740})
    for address in map(full, PAGES):
        if not re.search(r"\.|/files/|/nowhere", address):
            await page.goto(address)
            assert await page.evaluate("document.documentElement.scrollWidth") <= 360, address
            nameless = "fields => fields.filter(field => !field.labels.length && !field.ariaLabel).length"
            assert not await page.eval_on_selector_all("input:not([type=hidden]), select, textarea", nameless), address


async def test_the_command_prints_a_link_serves_and_stops(monkeypatch):
    monkeypatch.setenv("TWINSAY_CONSOLE_PORT", "0")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    command = sys.executable, "-m", "tests.bot.scripted", "console"
    process = await asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)
    try:
        async with asyncio.timeout(PATIENCE_MS / 1000), httpx.AsyncClient(trust_env=False) as client:
            printed = (await process.stdout.readuntil(b"It works once")).decode()
            link = re.search(r"http://127\.0\.0\.1:\d+/join/\S+", printed)[0]
            assert "Join as operator" in (await client.get(link)).text
            process.terminate()
            assert await process.wait() == 0
    finally:
        if process.returncode is None:
            process.kill()
