"""Small made-up files in the publishers' layouts. No figure here is real."""

import zipfile
from io import BytesIO, StringIO

import xlsxwriter
from django.contrib.auth.models import User
from django.core.management import call_command


def workbook(sheets):
    content = BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def zipped(files):
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def import_files(folder, files, *options):
    """Write the files, run `propure import` on them, and give what it printed."""
    for name, content in files.items():
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    printed = StringIO()
    call_command("import", *(str(folder / name) for name in files), *options, stdout=printed)
    return printed.getvalue()


def sa_sales_rows(suburbs, year=2026):
    """`suburbs` gives each one's sales and median a year before, then this year's."""
    header = ["City", "Suburb", *(f"{kind}\n1Q {each}" for each in (year - 1, year) for kind in ("Sales", "Median"))]
    councils = {name: "SOUTH" if name.startswith(("SEAFORD", "ALDINGA")) else "NORTH" for name in suburbs}
    return [[*header, "Median Change"], *([councils[name], name, *cells, ""] for name, cells in suburbs.items())]


def sa_sales(suburbs, year=2026):
    return workbook({"Sheet1": sa_sales_rows(suburbs, year)})


def sa_rents(suburbs, postcodes=(), dates="1 January - 31 March 2026", corner="Row Labels"):
    """Each area has its count and median for houses."""

    def sheet(title, areas):
        return [
            [],
            ["Notes:"],
            [f"{title} by dwelling type and number of bedrooms: Number of bonds lodged, {dates}, South Australia"],
            ["", "Houses", "", "Houses Count", "Houses Median", "Total Count", "Total Median"],
            ["", "3 bedrooms"],
            [corner, "Count", "Median"],
            ["Metro"],
            *([name, count, rent + 5, count, rent, count, rent - 5] for name, (count, rent) in areas),
            ["Grand Total", 999, 999, 999, 999, 999, 999],
        ]

    return workbook({"Suburb": sheet("Suburbs", suburbs.items()), "PC": sheet("Postcode", postcodes)})


ADELAIDE_SALES = {
    "SEAFORD HEIGHTS": (12, 600_000, 15, 650_000),
    "BLAKEVIEW": (30, 640_000, 40, 700_000),
    "MUNNO PARA": (11, 700_000, 20, 720_000),
    "ALDINGA BEACH": (50, 800_000, 60, 850_000),
    "ELIZABETH": (3, 390_000, 2, 400_000),
}
ADELAIDE_RENTS = {
    "Seaford Heights": (15, 650),
    "Blakeview": (40, 560),
    "Munno Para": (25, 540),
    "Aldinga Beach": (80, 612.5),
    "Elizabeth": (20, 500),
}


def adelaide(folder):
    User.objects.get_or_create(username="librarian", is_staff=True)
    return import_files(
        folder, {"sales.xlsx": sa_sales(ADELAIDE_SALES), "rents.xlsx": sa_rents(ADELAIDE_RENTS)}, "--user=librarian"
    )


def postcodes(*rows):
    """Each row is a postcode, name, state, latitude and longitude."""
    return "".join(
        f"AU\t{code}\t{name}\tState\t{state}\t\t\t\t\t{latitude}\t{longitude}\t4\n"
        for code, name, state, latitude, longitude in rows
    )


def nsw_sale(number, price, day="20240510", suburb="DUBBO", postcode="2830", lot="", share="0", dealing="", nature="R"):
    return (
        f"B;001;{number};1;20240603 01:05;;;{number};WATTLE ST;{suburb};{postcode};600;M;{day};{day};{price};"
        f"R2;{nature};RESIDENCE;{lot};;;{share};{dealing or f'AT{number}'};\r\n"
        f"D;001;{number};1;20240603 01:05;P;A PRIVATE NAME;;;;;\r\n"
    )


def nsw_week(sales, day="20240603"):
    return f"A;RTSALEDATA;001;{day} 01:05;VALNET;\r\n{''.join(sales)}Z;0;{len(sales)};0;{len(sales)};\r\n"


def nsw_sales_table(rows, period="October to December 2025"):
    header = ["Postcode", "Dwelling Type", "Median Sales Price\n$'000s", "Sales\nNo.", "Annual change in Median"]
    return workbook({"Notes": [], "Postcode": [["Table 4"], [f"Reporting period: {period}"], [], header, *rows]})


def wa_bonds(month, rents, suburb="BALDIVIS", postcode=6171):
    lines = [f'"0{day % 9 + 1}-{month}","{suburb}","{postcode}","{rent}"\n' for day, rent in enumerate(rents)]
    return '"LODGEMENT DATE","LOCALITY NAME","POSTCODE","WEEKLY RENT AMOUNT"\n' + "".join(lines)


def rba(series, *rows):
    return (
        f"\ufeffF1 RATES\nTitle,Rate,Other\nSource,RBA,ASX\n\nSeries ID,{series},FIRMMBAB30\n"
        + "\n".join(rows)
        + "\n\n\n"
    )
