"""Who publishes each data set, and on what terms."""

from dataclasses import dataclass

BY = "CC BY 4.0"
ABS = "Australian Bureau of Statistics"
_ABS_PRICES = "https://www.abs.gov.au/statistics/economy/price-indexes-and-inflation"
_ABS_GEOGRAPHY = (
    "https://www.abs.gov.au/statistics/standards/australian-statistical-geography-standard-asgs-edition-3/"
    "jul2021-jun2026"
)


@dataclass(frozen=True)
class DataSource:
    name: str
    state: str  # empty for the whole country
    publisher: str
    title: str
    holds: str
    page: str
    licence: str = BY

    @property
    def credit(self) -> str:
        return f"{self.publisher}, {self.title}"


_ALL = [
    DataSource(
        "postcodes",
        "",
        "GeoNames",
        "postal codes",
        "Postcodes and small localities",
        "https://download.geonames.org/export/zip/",
    ),
    DataSource(
        "sa-sales",
        "SA",
        "Valuer-General of South Australia",
        "Metro Median House Sales",
        "House prices by suburb, Adelaide only",
        "https://data.sa.gov.au/data/dataset/metro-median-house-sales",
    ),
    DataSource(
        "sa-rents",
        "SA",
        "SA Housing Trust",
        "Private Rent Report",
        "Rents by suburb and postcode",
        "https://data.sa.gov.au/data/dataset/private-rent-report",
    ),
    DataSource(
        "vic-prices",
        "VIC",
        "Valuer-General Victoria",
        "Victorian Property Sales Report",
        "House and unit prices by suburb",
        "https://www.land.vic.gov.au/valuations/resources-and-reports/property-sales-statistics",
    ),
    DataSource(
        "vic-rents",
        "VIC",
        "Homes Victoria",
        "Rental Report",
        "Rents by suburb or group of suburbs",
        "https://www.dffh.vic.gov.au/publications/rental-report",
    ),
    DataSource(
        "nsw-tables",
        "NSW",
        "NSW Department of Communities and Justice",
        "Rent and Sales Report",
        "Prices and rents by postcode",
        "https://dcj.nsw.gov.au/about-us/families-and-communities-statistics/housing-rent-and-sales/"
        "rent-and-sales-report.html",
    ),
    DataSource(
        "nsw-bonds",
        "NSW",
        "NSW Fair Trading",
        "rental bond data",
        "Each new bond, by postcode",
        "https://www.nsw.gov.au/housing-and-construction/rental-forms-surveys-and-data/rental-bond-data",
        "CC BY",
    ),
    DataSource(
        "nsw-sales",
        "NSW",
        "Valuer General NSW",
        "Property Sales Information",
        "Each sale, with its address",
        "https://valuation.property.nsw.gov.au/embed/propertySalesInformation",
        "CC BY-NC-ND 4.0: commercial use needs the publisher's licence",
    ),
    DataSource(
        "qld-rents",
        "QLD",
        "Residential Tenancies Authority",
        "median rents",
        "Rents by suburb and postcode",
        "https://www.rta.qld.gov.au/forms-resources/rta-data-releases/median-rents-quarterly-data",
    ),
    DataSource(
        "wa-bonds",
        "WA",
        "Government of Western Australia",
        "WA Rental Bonds Data",
        "Each new bond, by suburb, with no dwelling type",
        "https://housing-data-exchange.ahdap.org/dataset/west-australia-rental-bonds-data-2023-current",
    ),
    DataSource(
        "tas-bonds",
        "TAS",
        "Tasmanian Department of Justice",
        "Rental Bond and Rental Data",
        "Each new private bond, by suburb",
        "https://data.gov.au/data/organization/department-of-justice-tasmania",
    ),
    DataSource(
        "abs-medians",
        "",
        ABS,
        "Total Value of Dwellings",
        "Prices for each capital and the rest of each state",
        f"{_ABS_PRICES}/total-value-dwellings/latest-release",
    ),
    DataSource(
        "cpi",
        "",
        ABS,
        "Consumer Price Index",
        "Inflation",
        f"{_ABS_PRICES}/consumer-price-index-australia/latest-release",
    ),
    DataSource(
        "rba",
        "",
        "Reserve Bank of Australia",
        "statistical tables F1 and F6",
        "The cash rate and housing loan rates",
        "https://www.rba.gov.au/statistics/tables/",
        "CC BY 4.0, with the Bank's conditions on financial data",
    ),
    DataSource(
        "seifa",
        "",
        ABS,
        "SEIFA 2021",
        "Socio-economic scores by suburb",
        "https://www.abs.gov.au/statistics/people/people-and-communities/"
        "socio-economic-indexes-areas-seifa-australia/2021",
    ),
    DataSource(
        "census",
        "",
        ABS,
        "2021 Census",
        "Population, income and tenure by suburb",
        "https://www.abs.gov.au/census/find-census-data/datapacks",
    ),
    DataSource(
        "suburb-areas",
        "",
        ABS,
        "geographic correspondences",
        "Which statistical area and council each suburb is in",
        f"{_ABS_GEOGRAPHY}/access-and-downloads/correspondences",
    ),
    DataSource(
        "abs-areas",
        "",
        ABS,
        "Data by Region",
        "Yearly house and unit prices by statistical area and council",
        "https://dbr.abs.gov.au/",
    ),
    DataSource(
        "approvals",
        "",
        ABS,
        "Building Approvals",
        "Dwellings approved, by statistical area and council",
        "https://www.abs.gov.au/statistics/industry/building-and-construction/building-approvals-australia/"
        "latest-release",
    ),
    DataSource(
        "population",
        "",
        ABS,
        "Regional Population",
        "Residents by statistical area and council",
        "https://www.abs.gov.au/statistics/people/population/regional-population/latest-release",
    ),
    DataSource(
        "unemployment",
        "",
        "Department of Employment and Workplace Relations",
        "Small Area Labour Markets",
        "Unemployment by statistical area and council",
        "https://www.dewr.gov.au/employment-research/resources/salm-smoothed-sa2-datafiles-asgs-2021",
        "CC BY",
    ),
    DataSource(
        "boundaries",
        "",
        ABS,
        "digital boundaries",
        "The shapes of suburbs, statistical areas and councils, for the map",
        f"{_ABS_GEOGRAPHY}/access-and-downloads/digital-boundary-files",
    ),
    DataSource(
        "area-table",
        "",
        "Other publishers",
        "tables by area",
        "Other prices and rents by statistical area or council, credited by their file's name",
        "",
        "Each table's own",
    ),
]
SOURCES = {source.name: source for source in _ALL}
