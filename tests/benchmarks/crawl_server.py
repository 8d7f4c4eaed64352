"""Serves real pages on loopback for crawl.py. Usage: crawl_server.py HOSTS FOLDER...

Prints one port a host. The last host takes five seconds over each page.
"""

import asyncio
import sys
from pathlib import Path

from aiohttp import web

SLOW_SECONDS = 5


async def serve(hosts, folders):
    pages = [path.read_bytes() for folder in folders for path in sorted(folder.glob("*.html"))]

    async def page(request):
        number = int(request.match_info["number"])
        if request.url.port == ports[-1]:
            await asyncio.sleep(SLOW_SECONDS)
        # No two are equal, or the library would store each body only once.
        body = pages[number % len(pages)] + b"<!-- %d -->" % number
        return web.Response(body=body, content_type="text/html")

    application = web.Application()
    application.router.add_get(r"/{number:\d+}", page)
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    for _ in range(hosts):
        await web.TCPSite(runner, "127.0.0.1", 0).start()
    ports = [port for _, port in runner.addresses]
    print(*ports, flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), [Path(folder) for folder in sys.argv[2:]]))
