"""How near do appraisals come to what homes then sold for?

    python -m benchmarks.appraisal [FOLDER]

Only the NSW files published to 30 September 2024 are held. A seeded sample of the houses and units sold after that day
is appraised by address, kind and recorded area. The baseline is the suburb's median for that kind of home over the
year before, on the same sales. Every fourth is appraised again without its area.
"""

import random
import time
from contextlib import contextmanager
from datetime import date, timedelta
from statistics import median, quantiles

from benchmarks.market_store import data_folder, import_quietly, open_store

CUT_OFF = date(2024, 9, 30)
SAMPLE = 2000  # of each kind
FOLDERS = ("geonames-postcodes", "nsw-vg-sales")


def open_with_sales():
    data = data_folder(*FOLDERS)
    open_store()
    import_quietly(*(data / name for name in FOLDERS))


@contextmanager
def published_to(day):
    """Readers see only published imports, so the later files are put back to staged."""
    from properties.market.models import Import

    later = list(Import.objects.filter(status="published", last_day__gt=day).values_list("id", flat=True))
    Import.objects.filter(id__in=later).update(status="staged")
    try:
        yield
    finally:
        Import.objects.filter(id__in=later).update(status="published")


def later_sales(after):
    """Each house or unit contracted after that day, with its suburb."""
    from properties.appraisal.evidence import PastSale, Subject, usable_area
    from properties.appraisal.street_address import read_address
    from properties.market.models import Place, Sale
    from properties.market.series.readings import published
    from properties.market.series.sales import market_sales

    places = {}
    for place in Place.objects.filter(state="NSW").order_by("-twin"):
        places[place.key, place.postcode] = places[place.key] = place
    sales = Sale.objects.filter(origin__in=published(), contract_date__gt=after)
    found = []
    for price, day, key, postcode, address, kind, area in market_sales(
        sales, "key", "postcode", "address", "dwelling", "land_area"
    ):
        if kind in ("house", "unit") and (place := places.get((key, postcode)) or places.get(key)):
            home = Subject(read_address(address), kind, usable_area(area, kind))
            found.append((place, PastSale(address, home, price, date.fromisoformat(day), "")))
    return found


def score(dwelling, sample, user):
    from properties.appraisal.appraise import AppraisalInput, appraise
    from properties.appraisal.evidence import official_sales

    ours, unmeasured, medians, inside, widths, times, baseline_times, by_place = [], [], [], [], [], [], [], {}
    for place, sale in sample:
        given = {"address": sale.address.strip() or "unknown", "suburb": place.name, "state": "NSW"}
        given |= {"postcode": place.postcode, "dwelling": dwelling, "as_of": sale.date}
        started = time.process_time()
        result = appraise(AppraisalInput(**given, land_area=sale.home.area), user)
        times.append(1000 * (time.process_time() - started))
        if place not in by_place:
            started, since = time.process_time(), CUT_OFF - timedelta(days=365)
            held = official_sales(place, "", CUT_OFF + timedelta(days=1))
            prices = [each.price for each in held if each.home.dwelling == dwelling and each.date > since]
            by_place[place] = median(prices) if prices else None
            baseline_times.append(1000 * (time.process_time() - started))
        if result.estimate is None or by_place[place] is None:
            continue
        ours.append(abs(float(result.estimate) / sale.price - 1))
        medians.append(abs(by_place[place] / sale.price - 1))
        inside.append(result.low <= sale.price <= result.high)
        widths.append(float((result.high - result.low) / result.estimate / 2))
        if len(ours) % 4 == 0 and (bare := appraise(AppraisalInput(**given), user)).estimate:
            unmeasured.append((abs(float(bare.estimate) / sale.price - 1), bare.low <= sale.price <= bare.high))
    ratio, share = median(ours) / median(medians), sum(inside) / len(inside)
    print(
        f"| {dwelling.capitalize()}s | {len(ours) / len(sample):.1%} | {median(ours):.1%} | {median(medians):.1%} "
        f"| {ratio:.2f} ({'met' if ratio <= 0.75 else 'MISSED'}) "
        f"| {share:.1%} ({'met' if 0.75 <= share <= 0.85 else 'MISSED'}) | ±{median(widths):.0%} "
        f"| {median(error for error, _ in unmeasured):.1%}, {sum(hit for _, hit in unmeasured) / len(unmeasured):.1%} "
        f"| {median(times):.0f}, {quantiles(times, n=20)[-1]:.0f} | {median(baseline_times):.0f} |"
    )
    return ours, medians


def backtest():
    import numpy as np  # after the settings, which keep it to one thread
    from django.contrib.auth.models import User

    user, later = User.objects.get_or_create(username="backtest")[0], later_sales(CUT_OFF)
    print(f"{SAMPLE:,} of each kind, from {len(later):,} later sales. One appraisal should take under 100 ms.")
    print(
        "| | Given an estimate | Median error | Suburb median's | Ratio (target 0.75) | In range (75 to 85%) | Range "
        "| With no area given: error, in range | CPU ms: median, p95 | CPU ms for the suburb's median |"
    )
    print("|---" * 10 + "|")
    errors, weights = [], []
    with published_to(CUT_OFF):
        for dwelling in ("house", "unit"):
            of_kind = [each for each in later if each[1].home.dwelling == dwelling]
            sample = random.Random(1).sample(of_kind, min(SAMPLE, len(of_kind)))
            errors += (scored := list(zip(*score(dwelling, sample, user), strict=True)))
            weights += [len(of_kind) / len(sample)] * len(scored)
    ours, medians = np.quantile(errors, 0.5, axis=0, weights=weights, method="inverted_cdf")
    print(f"Both, in the shares in which they sold: {ours:.1%} against {medians:.1%}, a ratio of {ours / medians:.2f}.")


if __name__ == "__main__":
    open_with_sales()
    backtest()
