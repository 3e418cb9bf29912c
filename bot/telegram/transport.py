"""HTTP for the Telegram library, over aiohttp. Its default, httpx, slows down with each open connection."""

from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
from httpx import create_ssl_context
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

# A send that times out is repeated, and may then arrive twice, so it is given long. A long poll takes 30 s.
READ_SECONDS = 40.0


class Transport(BaseRequest):
    def __init__(self, api: str) -> None:
        address = urlsplit(api)
        self._is_secure = address.scheme == "https"
        self._proxy = None if proxy_bypass(address.netloc) else getproxies().get(address.scheme)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return READ_SECONDS

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=256, ssl=create_ssl_context() if self._is_secure else True),
            timeout=aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=READ_SECONDS),
            proxy=self._proxy,
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_timeouts: Any, **_named_timeouts: Any
    ) -> tuple[int, bytes]:
        assert self._session
        form = aiohttp.FormData(request_data.json_parameters if request_data else {}, quote_fields=False)
        for field, (name, content, kind) in request_data.multipart_data.items() if request_data else ():
            form.add_field(field, content, filename=name, content_type=kind)
        try:
            async with self._session.request(method, url, data=form if method == "POST" else None) as response:
                return response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise NetworkError(str(error) or type(error).__name__) from None
