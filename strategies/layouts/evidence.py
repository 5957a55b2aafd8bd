"""The layouts of what is looked up and not calculated: an appraisal, map checks, a suburb's sales and figures."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from properties.appraisal.shapes import AdjustedSale, Appraisal
from properties.display.labels import words
from properties.listings.comparables import Comparable, Comparables
from properties.market.periods import in_words
from properties.market.series.area_rates import AreaRate, Count, Evidence
from properties.market.series.prices_and_rents import DwellingFigures, Median, Sourced
from properties.market.suburbs.stats import SuburbStats
from properties.planning.results import AddressCheck
from strategies.layouts.parts import Cell, Layout, Line, Table


def _money(amount: Decimal | None) -> Cell:
    return Cell(value=None if amount is None else float(amount), unit="money")


def _percent(value: Decimal, places: int = 1) -> Cell:
    return Cell(value=float(value), unit="percent", places=places)


def _sale_cells(sale: Comparable) -> dict[str, Cell | None]:
    adjusted = sale if isinstance(sale, AdjustedSale) else None
    return {
        "Address": Cell(value=sale.address),
        "Price": _money(sale.price),
        "Adjusted": _money(adjusted.adjusted_price) if adjusted and adjusted.adjusted_price else None,
        "Sold": Cell(value=f"{sale.date.day} {sale.date:%b %Y}"),
        "Area (m²)": Cell(value=float(round(sale.land_area))) if sale.land_area else None,
        "Beds": None if sale.bedrooms is None else Cell(value=float(sale.bedrooms)),
        "Where": Cell(value=adjusted.likeness) if adjusted else None,
        "From": Cell(value="Own records") if sale.own else None,
    }


def _sales(title: str, sales: Sequence[Comparable], note: str = "") -> Iterator[Table]:
    """Without the columns that no sale fills."""
    if rows := [_sale_cells(sale) for sale in sales]:
        headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        cells = [[row[heading] or Cell(value="–") for heading in headings] for row in rows]
        yield Table(title=title, headings=headings, rows=cells, named_by=2, folded=False, note=note)


def appraisal(found: Appraisal) -> Layout:
    prices = [
        ("Estimate", found.estimate, f"At {found.priced_at:%B %Y} prices" if found.priced_at else ""),
        ("Low", found.low, "One in ten sells for less"),
        ("High", found.high, "One in ten sells for more"),
        ("Asking price", found.asking_price, ""),
        ("Highest offer", found.highest_offer, ""),
    ]
    adjusted = "Each price is adjusted to the estimate's date and this home's size." if found.estimate else ""
    return Layout(
        headlines=[Line(label=label, cell=_money(price), note=note) for label, price, note in prices if price],
        tables=[
            *_sales("Its own past sales", found.past_sales),
            *_sales("Comparable sales", found.comparables, adjusted),
        ],
    )


def map_checks(found: AddressCheck) -> Layout:
    land = {
        "Matched to": found.matched_address,
        "Lot": found.lot,
        "Lot area": found.lot_area and f"{found.lot_area:,} m²",
        "Council": found.council,
    }
    answers = [(each.label, each.status.replace("_", " ").capitalize(), each.text) for each in found.rows]
    return Layout(
        tables=[
            Table(
                title="What the maps show",
                headings=["Check", "Result", "Detail"],
                rows=[[Cell(value=text) for text in row] for row in answers],
                folded=False,
            )
        ],
        figures=[Line(label=label, cell=Cell(value=text)) for label, text in land.items() if text],
    )


def comparable_sales(found: Comparables) -> Layout:
    headlines = [
        Line(label="Median price", cell=_money(found.median_price), note="A thin sample" * found.thin),
        Line(label="Sales", cell=Cell(value=float(found.count)), note="In the latest year held"),
    ]
    return Layout(headlines=headlines if found.count else [], tables=list(_sales("Sales", found.results)))


def _row(name: str, cell: Cell, figure: Sourced) -> list[Cell]:
    sample = "Thin" if figure.thin else f"{figure.sample:,}" if figure.sample else "–"
    return [Cell(value=name), cell, *(Cell(value=text) for text in (in_words(figure.period), figure.area, sample))]


def _median(figure: Median) -> str:
    return "Estimated median" if figure.estimate else "Median"


def _dwelling(title: str, figures: DwellingFigures) -> Table:
    price, rent, gross = figures.median_price, figures.median_rent, figures.gross_yield
    rows = [_row(f"{_median(price)} price", _money(price.value), price)] if price else []
    rows += [_row(f"{_median(rent)} rent a week", _money(rent.value), rent)] if rent else []
    rows += [_row("Gross yield", _percent(gross.value, 2), gross)] if gross else []
    for each in figures.growth:
        rows.append(_row(f"Growth a year, over {each.years} year{'s' * (each.years > 1)}", _percent(each.value), each))
    noted = {"Price": price, "Rent": rent, "Yield": gross}
    note = " ".join(f"{name}: {each.note}" for name, each in noted.items() if each and each.note)
    headings = ["Measure", "Figure", "Period", "Area", "Sample"]
    return Table(title=title, headings=headings, rows=rows, folded=False, note=note)


def dwellings_of(found: SuburbStats) -> dict[str, DwellingFigures]:
    """Figures for all dwellings are shown only where no rent tells houses from units."""
    kinds = {name: each for name, each in (("Houses", found.house), ("Units", found.unit)) if each}
    if found.all_dwellings and not any(each.median_rent for each in kinds.values()):
        kinds["All dwellings"] = found.all_dwellings
    return kinds


def wider_figures(area: Evidence | None) -> dict[str, Count | AreaRate]:
    names = ("population", "population_growth", "approvals", "supply", "unemployment")
    return {words(name): each for name in names if (each := getattr(area, name, None))}


def _wider_area(area: Evidence) -> Table:
    rows = [
        [
            Cell(value=name),
            _percent(each.value) if isinstance(each, AreaRate) else Cell(value=f"{each.value:,}"),
            Cell(value=each.note),
            Cell(value=each.area),
        ]
        for name, each in wider_figures(area).items()
    ]
    headings = ["Measure", "Figure", "Period and basis", "Area"]
    return Table(title="The wider area", headings=headings, rows=rows, folded=False, note=" ".join(area.notes))


def suburb_figures(found: SuburbStats) -> Layout:
    tables = [_dwelling(title, figures) for title, figures in dwellings_of(found).items()]
    tables += [_wider_area(found.area)] if found.area else []
    if people := found.people:
        facts = {
            "People": Cell(value=f"{people.population:,}") if people.population else None,
            "Median household income a week": _money(people.household_income) if people.household_income else None,
            "Homes that are rented": None if people.renters_percent is None else _percent(people.renters_percent),
        }
        rows = [[Cell(value=name), cell] for name, cell in facts.items() if cell]
        tables.append(Table(title=f"At the {people.period} Census", headings=[], rows=rows, folded=False))
    return Layout(tables=[table for table in tables if table.rows])
