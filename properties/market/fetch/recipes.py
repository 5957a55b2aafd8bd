"""Where each source's latest files are. Publishers rename files at will, so addresses are looked up, never built."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from django.utils import timezone

from properties.lib.errors import Problem
from properties.lib.files.cells import MONTHS
from properties.market.fetch.downloads import FileLink, catalogue_links, feature_count, page_links
from properties.market.sources import SOURCES

SA = "https://data.sa.gov.au/data/api/3/action/package_show?id="
VIC = "https://discover.data.vic.gov.au/api/3/action/package_show?id="
WA = "https://housing-data-exchange.ahdap.org/api/3/action/package_show?id="
TAS = (
    "https://data.gov.au/data/api/3/action/package_search"
    "?fq=organization:department-of-justice-tasmania&q=rental-bond-and-rental-data&rows=100"
)
ABS = "https://www.abs.gov.au"
ABS_API = "https://data.api.abs.gov.au/rest/data"
ABS_MAPS = "https://geo.abs.gov.au/arcgis/rest/services/ASGS2021"
CORRESPONDENCES = (
    "https://data.gov.au/data/dataset/2c79581f-600e-4560-80a8-98adb1922dfc/resource/"
    "33d822ba-138e-47ae-a15f-460279c3acc3/download/asgs2021correspondences.zip"
)
SHAPES_A_PAGE, MOST_SHAPES = 1000, 20_000
RBA = "https://www.rba.gov.au/statistics/tables/csv"


def file_name(link: FileLink) -> str:
    return unquote(urlsplit(link.url).path).rstrip("/").rpartition("/")[2]


def edition(link: FileLink) -> tuple[int, int]:
    """The year and month in a link's name or, failing that, its file's. Neither the folder nor the order is a guide."""
    for text in (link.name.lower(), file_name(link).lower()):
        if found := re.findall(r"q([1-4])[\W_]*(20\d\d)", text):
            return int(found[-1][1]), 3 * int(found[-1][0])
        if found := re.findall(rf"({'|'.join(MONTHS)})[a-z]*[\W_]*(?:(?:quarter|qtr)[\W_]*)?(?:20)?(\d\d)(?!\d)", text):
            return 2000 + int(found[-1][1]), MONTHS.index(found[-1][0]) + 1
        if found := re.findall(r"(20\d\d)-(0[1-9]|1[0-2])(?!\d)", text):
            return int(found[-1][0]), int(found[-1][1])
    years = re.findall(r"20\d\d", f"{link.name} {file_name(link)}")
    return (int(max(years)), 0) if years else (0, 0)


def newest(links: list[FileLink], pattern: str = "", count: int = 1) -> list[FileLink]:
    """One link for each of the latest editions among those whose file name fits."""
    editions = {edition(link): link for link in links if re.search(pattern, file_name(link), re.I)}
    if not editions:
        raise Problem("the publisher no longer lists the file where it used to")
    return [editions[each] for each in sorted(editions, reverse=True)[:count]]


def _sa_sales() -> list[FileLink]:
    """Each file holds its quarter and the same one a year before, so these give growth over 1, 5 and 10 years."""
    links = newest(catalogue_links(SA + "metro-median-house-sales"), count=100)
    year, month = edition(links[0])
    return links[:4] + [
        link for link in links[4:] if edition(link) in [(year - back, month) for back in (2, 4, 6, 8, 10)]
    ]


def _vic_prices() -> Iterator[FileLink]:
    for series in ("", "-time-series"):
        for kind in ("house", "unit"):
            package = f"victorian-property-sales-report-median-{kind}-by-suburb{series}"
            yield from newest(catalogue_links(VIC + package))


def _vic_rents() -> list[FileLink]:
    package = VIC + "rental-report-quarterly-moving-annual-rents-by-suburb"
    try:
        return newest(catalogue_links(package + "-and-town"))
    except Problem:
        return newest(catalogue_links(package))


def _nsw_tables() -> Iterator[FileLink]:
    links = page_links(SOURCES["nsw-tables"].page)
    for kind in ("rent", "sales"):
        yield from newest(links, rf"{kind}[-_ ]tables.*\.xlsx$")


def _nsw_sales() -> list[FileLink]:
    today = timezone.localdate()
    monday = today - timedelta(days=today.weekday() or 7)
    folder = "https://www.valuergeneral.nsw.gov.au/__psi"
    return [FileLink("", f"{folder}/yearly/{today.year - 1}.zip"), FileLink("", f"{folder}/weekly/{monday:%Y%m%d}.zip")]


def _tas_bonds() -> list[FileLink]:
    # A resource's name can give the financial year, so only its file's name is trusted. A file holds one month's new
    # bonds, and any five months in a row hold a whole quarter.
    return newest([FileLink("", link.url) for link in catalogue_links(TAS)], r"abs-report.*\.xlsx?$", 5)


def _abs_data(flow: str, key: str, since: object) -> FileLink:
    return FileLink("", f"{ABS_API}/ABS,{flow}/{key}?startPeriod={since}&format=csvfilewithlabels")


def _abs_areas() -> list[FileLink]:
    prices, since = "HOUSES_2+HOUSES_3+HOUSES_4+HOUSES_5", timezone.localdate().year - 8
    return [
        _abs_data("ABS_REGIONAL_ASGS2021", f"{prices}.SA2..A", since),
        _abs_data("ABS_REGIONAL_LGA2021", f"{prices}.LGA2021..A", since),
    ]


def _approvals() -> list[FileLink]:
    """Councils have a flow for each financial year, which appears in September."""
    newest_month = timezone.localdate() - timedelta(days=92)
    year = newest_month.year - (newest_month.month < 7)
    councils = [_abs_data(f"BA_LGA{each}", "1.9.TOT.100...M", f"{each}-07") for each in (year - 1, year)]
    return [_abs_data("BA_SA2", "1.9.1.100.SA2..M", f"{newest_month - timedelta(days=400):%Y-%m}"), *councils]


def _population() -> Iterator[FileLink]:
    links = page_links(SOURCES["population"].page)
    for cube in ("0003", "0004"):
        yield from newest(links, rf"32180DS{cube}.*\.xlsx$")


def _unemployment() -> list[FileLink]:
    """The quarter can be named in any part of the address."""
    links = page_links(SOURCES["unemployment"].page)
    return newest([FileLink(link.url, link.url) for link in links if "sa2" in link.url.lower()], "csv$")


def _boundaries() -> Iterator[FileLink]:
    for layer in ("LGA", "SA2", "SAL"):
        query = f"{ABS_MAPS}/{layer}/MapServer/0/query?where=1%3D1"
        shapes = f"outFields=*&orderByFields={layer.lower()}_code_2021&outSR=4326&maxAllowableOffset=0.0003"
        for start in range(0, min(feature_count(query), MOST_SHAPES), SHAPES_A_PAGE):
            page = f"geometryPrecision=4&resultOffset={start}&resultRecordCount={SHAPES_A_PAGE}&f=geojson"
            yield FileLink("", f"{query}&{shapes}&{page}", f"{layer}_2021_from_{start}.geojson")


def _at(*urls: str) -> Callable[[], list[FileLink]]:
    return lambda: [FileLink("", url) for url in urls]


RECIPES: dict[str, Callable[[], Iterator[FileLink] | list[FileLink]]] = {
    "postcodes": _at("https://download.geonames.org/export/zip/AU.zip"),
    "sa-sales": _sa_sales,
    "sa-rents": lambda: newest(catalogue_links(SA + "private-rent-report"), count=4),
    "vic-prices": _vic_prices,
    "vic-rents": _vic_rents,
    "nsw-tables": _nsw_tables,
    "nsw-bonds": lambda: newest(page_links(SOURCES["nsw-bonds"].page), r"lodgements?[-_ ](?!year).*\.xlsx$", 5),
    "nsw-sales": _nsw_sales,
    "qld-rents": _at("https://www.rta.qld.gov.au/sites/default/files/2023-04/rta-bond-statistics.xlsx"),
    "wa-bonds": lambda: newest(
        [FileLink("", link.url) for link in catalogue_links(WA + "west-australia-rental-bonds-data-2023-current")],
        r"\.zip$",
    ),
    "tas-bonds": _tas_bonds,
    "abs-medians": _at(f"{ABS_API}/ABS,RES_DWELL,1.0.0/all?format=csv"),
    "cpi": _at(*(f"{ABS_API}/ABS,CPI,2.0.0/{key}?format=csv" for key in ("1.10001.10.50.Q", "3.10001.10.50.M"))),
    "rba": _at(f"{RBA}/f1-data.csv", f"{RBA}/f6-data.csv"),
    "seifa": _at(
        f"{ABS}/statistics/people/people-and-communities/socio-economic-indexes-areas-seifa-australia/2021/"
        "Suburbs%20and%20Localities%2C%20Indexes%2C%20SEIFA%202021.xlsx"
    ),
    "census": _at(f"{ABS}/census/find-census-data/datapacks/download/2021_GCP_SAL_for_AUS_short-header.zip"),
    "suburb-areas": lambda: [FileLink("", CORRESPONDENCES, "asgs2021correspondences.zip")],
    "abs-areas": _abs_areas,
    "approvals": _approvals,
    "population": _population,
    "unemployment": _unemployment,
    "boundaries": _boundaries,
}
# The NSW sales are for non-commercial use only, so they are fetched only by name.
USUAL_SOURCES = [source for source in RECIPES if source != "nsw-sales"]
# These never change, and the census is 100 MB.
ONCE_ONLY = {"census", "seifa"}
