"""Every layout that we can read. To add one, write its two functions and list them here."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from properties.lib.files.documents import Document
from properties.market.importers import (
    abs_areas,
    area_table,
    bonds,
    census,
    geography,
    national,
    nsw_sales,
    nsw_tables,
    postcodes,
    qld,
    sa,
    unemployment,
    vic_prices,
    vic_rents,
)
from properties.market.importers.intake import Intake

Found = TypeVar("Found")


class FileLayout(NamedTuple):
    source: str
    recognises: Callable[[Document], bool]
    read: Callable[[Document, Intake], None]


def _by_table(
    source: str, find: Callable[[Document], Iterable[Found]], read_one: Callable[[Found, Intake], None]
) -> FileLayout:
    """For a file that is known by its tables, each of which is read alone."""

    def read(document: Document, intake: Intake) -> None:
        for found in find(document):
            read_one(found, intake)

    return FileLayout(source, lambda document: any(find(document)), read)


# Those that can be told from the first bytes or the sheets' names come first.
LAYOUTS = [
    FileLayout("nsw-sales", nsw_sales.is_sales, nsw_sales.read_sales),
    FileLayout("postcodes", postcodes.is_postcodes, postcodes.read_postcodes),
    FileLayout("boundaries", geography.is_boundaries, geography.read_boundaries),
    FileLayout("qld-rents", qld.is_rents, qld.read_rents),
    FileLayout("census", census.is_names, census.read_names),
    _by_table("census", census.fact_tables, census.read_facts),
    _by_table("seifa", census.seifa_sheets, census.read_seifa),
    _by_table("sa-sales", sa.sales_tables, sa.read_sales),
    _by_table("sa-rents", sa.rent_tables, sa.read_rents),
    _by_table("vic-prices", vic_prices.price_tables, vic_prices.read_prices),
    FileLayout("vic-rents", vic_rents.is_rents, vic_rents.read_rents),
    _by_table("nsw-tables", nsw_tables.postcode_tables, nsw_tables.read_table),
    _by_table("nsw-bonds", bonds.nsw_tables, bonds.read_bonds),
    _by_table("nsw-bonds", bonds.nsw_held_tables, bonds.read_nsw_held),
    _by_table("wa-bonds", bonds.wa_tables, bonds.read_bonds),
    _by_table("tas-bonds", bonds.tas_tables, bonds.read_bonds),
    FileLayout("abs-medians", national.is_medians, national.read_medians),
    FileLayout("cpi", national.is_cpi, national.read_cpi),
    _by_table("rba", national.rate_tables, national.read_rates),
    FileLayout("abs-areas", abs_areas.is_by_region, abs_areas.read_by_region),
    FileLayout("approvals", abs_areas.is_approvals, abs_areas.read_approvals),
    FileLayout("population", abs_areas.is_population, abs_areas.read_population),
    _by_table("unemployment", unemployment.rate_tables, unemployment.read_unemployment),
    _by_table("suburb-areas", geography.share_tables, geography.read_shares),
    _by_table("area-table", area_table.area_tables, area_table.read_area_table),
]


def layout_of(document: Document) -> FileLayout | None:
    return next((layout for layout in LAYOUTS if layout.recognises(document)), None)
