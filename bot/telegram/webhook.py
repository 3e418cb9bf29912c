"""Updates that Telegram pushes to us. As with polling, one is acknowledged only once it is committed."""

import asyncio
import hmac
import json
from urllib.parse import urlsplit

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from telegram.error import BadRequest, InvalidToken, TelegramError

from bot.store.transactions import UNAVAILABLE
from bot.telegram.client import REJECTED_TOKEN
from bot.telegram.lanes import back_off
from bot.telegram.poller import Commit
from bot.telegram.shared import Shared
from bot.telegram.updates import KINDS
from kb.errors import UserError

MAX_BODY_BYTES = 2**20


class Webhook:
    def __init__(self, shared: Shared, commit: Commit, url: str) -> None:
        self._shared = shared
        self._commit = commit
        self._url = url
        chosen = shared.settings.webhook_secret
        # Every process must know it, and none of them should have to be told.
        self._secret = (
            chosen.get_secret_value() if chosen else hmac.digest(shared.bot.token.encode(), b"webhook", "sha256").hex()
        )
        self.route = Route(urlsplit(url).path, self._receive, methods=["POST"])
        self.failures = 0  # in a row

    async def run(self) -> None:
        """Registers the address. It stays registered at a stop, so that Telegram keeps the updates meanwhile."""
        while True:
            try:
                await self._shared.bot.set_webhook(self._url, allowed_updates=KINDS, secret_token=self._secret)
                break
            except InvalidToken:
                raise UserError(REJECTED_TOKEN) from None
            except BadRequest as refusal:
                raise UserError(f"Telegram refused TWINSAY_WEBHOOK_URL: {refusal}.") from None
            except TelegramError as error:
                self.failures += 1
                await back_off("Setting the webhook", error, self.failures, self._shared.metrics)
        self.failures = 0
        await asyncio.Future()

    async def _receive(self, request: Request) -> Response:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not hmac.compare_digest(given.encode(), self._secret.encode()):
            return Response(status_code=403)
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    return Response(status_code=413)
            update = json.loads(body)
        except ValueError, RecursionError, ClientDisconnect:
            return Response(status_code=400)
        try:
            await self._commit([update])
        except UNAVAILABLE:
            return Response(status_code=503)
        return Response()
