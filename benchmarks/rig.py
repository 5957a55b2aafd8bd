"""A running Propure with a scripted model, for the benchmarks that talk to it."""

import statistics
from contextlib import asynccontextmanager

import httpx
import psutil

import tests.support.environment  # noqa: F401 (clears real settings and keys)
from tests.support.model_server import ModelServer, say
from tests.support.site import Site
from tests.support.tab import NO_RATE_LIMITS, Tab, signed_in_cookies


class Rig:
    def __init__(self, site, model, http):
        self.site, self.model, self.http, self.cookies = site, model, http, signed_in_cookies(site)

    async def tab(self):
        return await Tab(self.site, self.cookies, self.http).open()

    @property
    def processes(self):
        return [psutil.Process(each.pid) for each in (self.site.web, *self.site.workers)]

    def cpu_seconds(self):
        return sum(sum(process.cpu_times()[:2]) for process in self.processes)


@asynccontextmanager
async def running(scaled=False, workers=1):
    model = ModelServer()
    with Site(env=model.env | NO_RATE_LIMITS, scaled=scaled, workers=workers) as site:
        async with httpx.AsyncClient(timeout=120, limits=httpx.Limits(max_connections=200)) as http:
            rig = Rig(site, model, http)
            model.script(lambda asked: say("Warm ", asked.prompt))
            tab = await rig.tab()
            for count in range(4 * workers):
                await tab.turn(f"up{count}", f"Warm up{count}")
            await tab.socket.close()
            yield rig
    model.close()


def p95(values):
    return statistics.quantiles(values, n=20)[-1]


def verdict(met):
    return "met" if met else "MISSED"
