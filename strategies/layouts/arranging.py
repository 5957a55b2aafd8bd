"""Arranging one result. Whatever is given no place is still shown, so a new field can never be dropped."""

from collections.abc import Iterator
from typing import Any, Literal

from properties.formats import listed
from properties.lib.schemas import Schema
from strategies.layouts.cells import cell_of, is_rows, label_of, tables_of, within
from strategies.layouts.parts import Cell, Chart, Layout, Line, Table

# Pages and reports each have their own place for these.
NOTES = ("summary", "assumptions", "warnings", "sources", "from_household", "not_checked", "missing")
ASSUMED = {
    "taxable_income": "an assumed income of {}",
    "loan_balance": "an estimated loan of {}",
    "home_loan": "an assumed home loan",
    "home_interest_rate": "an assumed loan rate of {}",
}


class Arrangement:
    """A figure is named by its path in the result, such as "sale.price". One that an older result lacks is left out."""

    def __init__(self, values: dict[str, Any], schema: Schema) -> None:
        self.values, self.schema, self.layout = values, schema, Layout()
        self.labels: dict[str, str] = {}
        self.placed = set(NOTES)

    def __getitem__(self, path: str) -> Any:
        value: Any = self.values
        for name in path.split("."):
            value = (value or {}).get(name)
        return value

    def about(self, path: str) -> Schema:
        schema = self.schema
        for name in path.split("."):
            schema = schema["properties"][name]
        return schema

    def leave_out(self, *paths: str) -> None:
        """For what is shown in other words, or is there only for a program."""
        self.placed.update(paths)

    def line(self, path: str, note: str = "") -> Line:
        self.placed.add(path)
        about = self.about(path)
        return Line(label=label_of(path, about, self.labels), cell=cell_of(path, self[path], about), note=note)

    def text(self, path: str) -> str:
        """A figure for a note. It keeps its own place too."""
        return str(cell_of(path, self[path], self.about(path)))

    def headline(self, path: str, note: str = "", when: Any = True, otherwise: str | None = None) -> None:
        """`otherwise` is what a null means, where that is not "unknown"."""
        if when:
            self.layout.headlines.append(line := self.line(path, note))
            if self[path] is None and otherwise:
                line.cell = Cell(value=otherwise, field=path)

    def rests_on(self, *fields: str) -> None:
        """Beside the first headline, those of these inputs that it depends on and that were not given."""
        texts = {each["field"]: each["text"] for each in self["assumptions"] or () if each.get("value")}
        if (said := [ASSUMED[name].format(texts[name]) for name in fields if name in texts]) and self.layout.headlines:
            lead = self.layout.headlines[0]
            lead.note = "; ".join(filter(None, (lead.note, f"rests on {listed(said)}")))

    def terms(self, *paths: str) -> Iterator[list[Cell]]:
        """Rows of a sum, without those that are nil. A path that begins with a minus is taken off."""
        for path in paths:
            line = self.line(path.lstrip("-"))
            if isinstance(amount := line.cell.value, float) and amount:
                yield term(line.label, -amount if path.startswith("-") else amount)

    def add_up(self, title: str, rows: list[list[Cell]], total: str, folded: bool = False, note: str = "") -> None:
        if rows:
            line = self.line(total)
            rows = [*rows, [Cell(value=line.label), line.cell]]
            self.layout.tables.append(
                Table(title=title, headings=[], rows=rows, adds_up=True, folded=folded, note=note)
            )

    def table(self, path: str, title: str, folded: bool = True, without: tuple[str, ...] = (), note: str = "") -> None:
        self.placed.add(path)
        if rows := self[path]:
            columns = {
                name: each for name, each in self.about(path)["items"]["properties"].items() if name not in without
            }
            own, *inner = tables_of(title, path, rows, columns, self.labels)
            self.layout.tables.append(own.model_copy(update={"folded": folded, "note": note}))
            self.layout.tables += [each.model_copy(update={"folded": folded, "named_by": 2}) for each in inner]

    def chart(
        self, path: str, title: str, kind: Literal["columns", "lines", "bars"], across: str, *columns: str
    ) -> None:
        rows = self[path] or []
        if len(rows) > 1 and all(row.get(name) is not None for row in rows for name in columns):
            fields = self.about(path)["items"]["properties"]
            series = {
                label_of(f"{path}.{name}", fields[name], self.labels): [row[name] for row in rows] for name in columns
            }
            labels, unit = [str(row[across]) for row in rows], fields[columns[0]]["x-unit"]
            self.layout.charts.append(Chart(title=title, kind=kind, labels=labels, series=series, unit=unit))

    def finished(self) -> Layout:
        self._place_the_rest(self.schema, "", "")
        return self.layout

    def _place_the_rest(self, schema: Schema, prefix: str, group: str) -> None:
        for name, about in schema["properties"].items():
            if (path := prefix + name) in self.placed or self[path] in (None, []):
                continue
            title = self.labels.get(path) or within(group, label_of(path, about, self.labels))
            if "properties" in about:
                self._place_the_rest(about, f"{path}.", title)
            elif is_rows(self[path]):
                self.table(path, title)
            elif self[path] != 0 or isinstance(self[path], bool) or name in ("duty", "tax"):
                self.layout.figures.append(Line(label=title, cell=cell_of(path, self[path], about)))


def term(label: str, amount: float) -> list[Cell]:
    return [Cell(value=label), Cell(value=amount, unit="money")]
