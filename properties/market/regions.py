"""The ABS's 15 regions, and the one set of prices that is built in, for places where nothing finer is published."""

from dataclasses import dataclass

from properties.market.places.distance import Point

# Australian Bureau of Statistics, Total Value of Dwellings, table 2 (CC BY 4.0). An import supersedes these.
BUILT_IN_PERIOD = "2025-Q2"


@dataclass(frozen=True)
class Region:
    code: str
    state: str
    name: str
    column: str  # its name in the ABS workbook
    house: int
    unit: int
    outline: tuple[Point, ...] = ()  # a capital's, to within a few kilometres

    def holds(self, point: Point) -> bool:
        inside = False
        for (y1, x1), (y2, x2) in zip(self.outline, self.outline[1:] + self.outline[:1], strict=True):
            if (y1 > point[0]) != (y2 > point[0]) and point[1] < x1 + (point[0] - y1) * (x2 - x1) / (y2 - y1):
                inside = not inside
        return inside


# fmt: off
_SYDNEY = ((-33.17, 151.8), (-33.16, 151.45), (-33.05, 151.2), (-33.0, 150.6), (-33.5, 150.22), (-34.1, 150.0),
           (-34.34, 150.5), (-34.3, 150.8), (-34.16, 150.95), (-34.16, 151.5))
_MELBOURNE = ((-37.95, 144.6), (-37.95, 144.45), (-37.7, 144.33), (-37.35, 144.52), (-37.2, 144.75), (-37.35, 145.05),
              (-37.45, 145.45), (-37.65, 146.0), (-37.95, 145.8), (-38.33, 145.68), (-38.3, 145.3), (-38.45, 145.1),
              (-38.55, 144.9), (-38.3, 144.67), (-38.1, 144.8))
_BRISBANE = ((-26.98, 153.55), (-26.98, 153.05), (-26.85, 152.8), (-26.6, 152.4), (-27.0, 152.1), (-27.45, 152.3),
             (-27.8, 152.35), (-28.3, 152.5), (-28.3, 153.0), (-27.87, 153.15), (-27.76, 153.2), (-27.72, 153.24),
             (-27.7, 153.55))
_ADELAIDE = ((-34.57, 138.35), (-34.52, 138.55), (-34.52, 138.78), (-34.68, 138.85), (-34.8, 139.03), (-35.1, 139.05),
             (-35.22, 138.8), (-35.28, 138.6), (-35.36, 138.48), (-35.35, 138.35))
_PERTH = ((-31.45, 115.4), (-31.45, 115.8), (-31.6, 116.2), (-31.8, 116.4), (-32.45, 116.25), (-32.75, 116.0),
          (-32.8, 115.5))
_HOBART = ((-42.67, 147.2), (-42.68, 147.45), (-42.75, 147.72), (-42.92, 147.72), (-43.07, 147.45), (-43.09, 147.2),
           (-42.9, 147.1), (-42.8, 146.98), (-42.72, 147.0))
_DARWIN = ((-12.1, 130.78), (-12.1, 131.4), (-12.87, 131.4), (-12.87, 130.8))
# fmt: on

_ALL = [
    Region("1GSYD", "NSW", "Greater Sydney", "sydney", 1_460_000, 825_000, _SYDNEY),
    Region("1RNSW", "NSW", "Rest of NSW", "rest of nsw", 760_000, 660_000),
    Region("2GMEL", "VIC", "Greater Melbourne", "melbourne", 820_000, 602_000, _MELBOURNE),
    Region("2RVIC", "VIC", "Rest of Victoria", "rest of vic", 570_000, 430_000),
    Region("3GBRI", "QLD", "Greater Brisbane", "brisbane", 960_000, 705_000, _BRISBANE),
    Region("3RQLD", "QLD", "Rest of Queensland", "rest of qld", 710_000, 710_000),
    Region("4GADE", "SA", "Greater Adelaide", "adelaide", 865_000, 654_000, _ADELAIDE),
    Region("4RSAU", "SA", "Rest of SA", "rest of sa", 505_000, 329_000),
    Region("5GPER", "WA", "Greater Perth", "perth", 840_000, 600_000, _PERTH),
    Region("5RWAU", "WA", "Rest of WA", "rest of wa", 549_000, 405_000),
    Region("6GHOB", "TAS", "Greater Hobart", "hobart", 696_000, 545_000, _HOBART),
    Region("6RTAS", "TAS", "Rest of Tasmania", "rest of tas", 540_000, 460_000),
    Region("7GDAR", "NT", "Greater Darwin", "darwin", 620_000, 390_000, _DARWIN),
    Region("7RNTE", "NT", "Rest of NT", "rest of nt", 440_000, 297_500),
    Region("8ACTE", "ACT", "Canberra", "canberra", 1_000_000, 595_000),
]
REGIONS = {region.code: region for region in _ALL}


def regions_in(state: str) -> list[Region]:
    return [region for region in _ALL if region.state == state]


def region_of(state: str, point: Point | None) -> Region | None:
    """None where we do not know where the place lies."""
    regions = regions_in(state)
    if len(regions) == 1:
        return regions[0]
    return next((region for region in regions if point and (not region.outline or region.holds(point))), None)


def is_regional(state: str, point: Point) -> bool:
    """Whether the point lies outside the state's capital. All of the ACT is Canberra."""
    capital, *rest = regions_in(state)
    return bool(rest) and not capital.holds(point)
