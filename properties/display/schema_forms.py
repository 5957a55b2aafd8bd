"""A Django form for any tool's input, made from its schema. The Input model does all the validation.

    form = SchemaForm(CashFlowInput, request.POST or None, initial=request.GET)
    if form.is_valid():
        calculate(form.input)

A template shows it with `{{ form }}`, inside its own `<form>` element.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from django import forms
from django.forms.boundfield import BoundField
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from properties.display.form_values import has_rows, is_reference, nested, typed
from properties.display.labels import label, words, written
from properties.display.rewording import for_a_person
from properties.lib.errors import Problem
from properties.lib.schemas import Schema, flat_schema
from properties.shapes import Input

Given = TypeVar("Given", bound=Input)


@dataclass
class Entry:
    field: BoundField
    unit: str
    wide: bool
    template = "components/schema_field.html"

    @property
    def in_use(self) -> bool:
        return bool(self.field.errors or self.field.value())


@dataclass
class Group:
    id: str
    label: str
    everyday: list["Entry | Group | Rows"] = field(default_factory=list)
    advanced: list["Entry | Group | Rows"] = field(default_factory=list)
    template = "components/schema_object.html"

    @property
    def unfolded(self) -> bool:
        """Nothing that counts towards the result, or is wrong, stays out of sight."""
        return any(part.in_use for part in self.advanced)

    @property
    def in_use(self) -> bool:
        return any(part.in_use for part in self.everyday + self.advanced)


@dataclass
class Rows:
    label: str
    help: str
    rows: list[Group]
    blank: Group
    mark: str  # stands for the row's number in the blank row's names
    template = "components/schema_rows.html"

    @property
    def each(self) -> str:
        plural = re.split(r",| (?:when|by|with) ", self.label.lower())[0]
        if plural.endswith("people"):
            return "person"
        return plural[:-3] + "y" if plural.endswith("ies") else plural.removesuffix("s")

    @property
    def in_use(self) -> bool:
        return any(row.in_use for row in self.rows)


class SchemaForm(forms.Form, Generic[Given]):
    """`data` and `initial` may each be a nested dict, a posted form or a query string.

    `fixed` inputs are supplied by the view and `hide` ones left out; neither is shown. With `references`, a field may
    hold "{{step.field}}" in place of a value, and only `given` is to be used.
    """

    input: Given

    def __init__(
        self,
        model: type[Given],
        data: Mapping[str, Any] | None = None,
        *,
        initial: Mapping[str, Any] | None = None,
        fixed: Mapping[str, Any] | None = None,
        hide: Collection[str] = (),
        references: bool = False,
        auto_id: str = "id_%s",
    ) -> None:
        super().__init__(None if data is None else {}, auto_id=auto_id, use_required_attribute=False)
        self.model, self.fixed, self.references = model, dict(fixed or {}), references
        schema = flat_schema(model)
        shown = {name: about for name, about in schema["properties"].items() if name not in {*hide, *self.fixed}}
        schema = schema | {"properties": shown}
        self.values = nested((initial or {}) if data is None else data, schema)
        self.layout = self._group("", "", schema, self.values)

    @property
    def given(self) -> dict[str, Any]:
        """After validation, what was filled in, as JSON."""
        if hasattr(self, "input"):
            return self.input.model_dump(mode="json", exclude_unset=True)
        return self.values | self.fixed

    def clean(self) -> None:
        try:
            self.input = self.model.model_validate(self.values | self.fixed)
        except ValidationError as error:
            for item in error.errors(include_url=False):
                if not (self.references and is_reference(item["input"])):
                    self._complain(".".join(map(str, item["loc"])), _explained(item))

    def add_problem(self, problem: Problem) -> None:
        """Show a tool's refusal, beside the field if it begins with a field's name."""
        self._complain("", str(problem))

    def show_assumed(self, assumptions: list[dict[str, Any]] | None) -> None:
        """Put what a calculator took for each blank field in that field, as its placeholder."""
        for each in assumptions or ():
            if (blank := self.fields.get(each.get("field", ""))) and isinstance(blank.widget, forms.TextInput):
                blank.widget.attrs["placeholder"] = each["text"].replace("$", "").removesuffix("%")

    def _complain(self, path: str, message: str) -> None:
        named, _, rest = message.partition(": ")
        if rest and (within := f"{path}.{named}".lstrip(".")) in self.fields:
            path, message = within, rest
        name = next((name for name in self.fields if f"{path}.".startswith(f"{name}.")), None)
        if name is None and path:
            message = f"{path}: {message}"
        self.add_error(name, for_a_person(message, flat_schema(self.model)))

    def __str__(self) -> SafeString:
        return render_to_string("components/schema_form.html", {"form": self})

    __html__ = __str__

    def _group(self, prefix: str, title: str, schema: Schema, values: dict[str, Any]) -> Group:
        group = Group(str(self.auto_id) % prefix, title)
        for name, about in schema["properties"].items():
            part = self._part(
                prefix + name, label(name, about), about, values.get(name), name in schema.get("required", ())
            )
            (group.advanced if about.get("x-advanced") else group.everyday).append(part)
        return group

    def _part(self, name: str, title: str, schema: Schema, value: Any, required: bool) -> Entry | Group | Rows:
        if is_reference(value):
            schema = {"description": "The part in braces is filled in from an earlier step."}
        if "properties" in schema:
            return self._group(f"{name}.", title, schema, value or {})
        if has_rows(schema):
            filled = list(value or [])
            filled += [{}] * (schema.get("minItems", int(required)) * required - len(filled))
            rows = [self._group(f"{name}.{number}.", title, schema["items"], row) for number, row in enumerate(filled)]
            mark = f"__row{name.count('.')}__"
            blank = self._group(f"{name}.{mark}.", title, schema["items"], {})
            return Rows(title, for_a_person(schema.get("description", ""), flat_schema(self.model)), rows, blank, mark)
        widget = _widget(schema, value, required)
        help_text = for_a_person(schema.get("description", ""), flat_schema(self.model))
        self.fields[name] = forms.Field(label=title, required=False, widget=widget, help_text=help_text)
        shown = _choice(typed(value, schema), schema)
        (self.data if self.is_bound else self.initial)[name] = shown  # type: ignore[index]
        return Entry(self[name], schema.get("x-unit", ""), wide=is_reference(value))


def _choice(shown: str | list[str], schema: Schema) -> str | list[str]:
    """A link may spell a choice in another case, or a yes in another way."""
    if schema.get("type") == "boolean" and isinstance(shown, str):
        return {"1": "true", "yes": "true", "on": "true", "0": "false", "no": "false"}.get(shown.lower(), shown.lower())
    return next((str(each) for each in schema.get("enum", ()) if str(each).lower() == str(shown).lower()), shown)


def _widget(schema: Schema, value: Any, required: bool) -> forms.Widget:
    kind, default = schema.get("type"), schema.get("default")
    attrs = {"aria-required": "true"} if required else {}
    if kind == "boolean" or "enum" in schema:
        # A list and not a tick box, so that "left to the default" stays apart from "no".
        choices = {str(typed(each, {})): written(each, schema) for each in schema.get("enum", (True, False))}
        if (chosen := str(_choice(typed(value, schema), schema))) and chosen not in choices:
            choices[chosen] = chosen
        blank = "Choose…" if required else "Not set" if default is None else f"{written(default, schema)} (default)"
        return forms.Select(attrs, [("", schema.get("x-unset", blank)), *choices.items()])
    if "enum" in schema.get("items", {}):
        return forms.CheckboxSelectMultiple(choices=[(each, words(str(each))) for each in schema["items"]["enum"]])
    if required:
        attrs["placeholder"] = "Required"
    elif default not in (None, [], {}):
        attrs["placeholder"] = str(typed(default, schema))
    if kind == "array":
        return forms.Textarea(attrs | {"rows": 3, "placeholder": "One on each line"})
    if kind == "object" or schema.get("maxLength", 0) > 300 or len(str(value)) > 80 or "\n" in str(value):
        return forms.Textarea({"rows": 4} | attrs)
    if schema.get("format") == "date":
        return forms.DateInput(attrs | {"type": "date"})
    least: Any = schema.get("minimum", schema.get("exclusiveMinimum", -1))
    if kind in ("number", "integer") and least >= 0:
        attrs["inputmode"] = "decimal"  # A phone's number pad has no minus sign.
    return forms.TextInput(attrs | {"autocomplete": "off"})


def _explained(error: ErrorDetails) -> str:
    limits = {name: f"{value:,}" if isinstance(value, int) else value for name, value in error.get("ctx", {}).items()}
    wording = {
        "missing": "This is needed.",
        "decimal_parsing": "Enter a number.",
        "float_parsing": "Enter a number.",
        "finite_number": "Enter a number.",
        "int_parsing": "Enter a whole number.",
        "greater_than": "Must be more than {gt}.",
        "greater_than_equal": "Must be {ge} or more.",
        "less_than": "Must be less than {lt}.",
        "less_than_equal": "Must be {le} or less.",
        "too_short": "Give at least {min_length}.",
        "too_long": "Give at most {max_length}.",
    }.get(error["type"])
    return wording.format(**limits) if wording else error["msg"].removeprefix("Value error, ")
