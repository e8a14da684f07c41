"""A page's questions as a browser sees them, read from the HTML alone."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Fieldset:
    key: str
    hidden: bool
    legend: str = ""
    error: str = ""
    options: dict = field(default_factory=dict)
    """The field and the value behind each label of a radio button or checkbox."""
    menus: dict = field(default_factory=dict)
    """For each label of a menu, its field and the value behind each entry."""
    entered: list = field(default_factory=list)
    """The fields and values that it would send as it stands."""

    def pick(self, *labels):
        return [self.options[label] for label in labels]

    def type(self, text):
        return [(self.key, text)]

    def rank(self, *labels):
        return [(self.menus[label][0], self.menus[label][1][str(rank)]) for rank, label in enumerate(labels, start=1)]


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.found, self.current, self.on_text, self.label, self.menu = [], None, None, "", None

    def handle_starttag(self, tag, attrs):
        attrs, self.on_text = dict(attrs), None
        if tag == "fieldset":
            self.found.append(Fieldset(attrs["id"], "hidden" in attrs))
            self.current = self.found[-1]
        if not (question := self.current):
            return
        pair = (attrs.get("name"), attrs.get("value"))
        if tag in ("legend", "br") or attrs.get("class") == "error":
            part = "error" if tag == "p" else "legend"
            self.on_text = lambda text: setattr(question, part, text.strip())
        elif attrs.get("type") in ("radio", "checkbox"):
            question.entered += [pair] * ("checked" in attrs)
            self.on_text = lambda label: question.options.update({label: pair})
            if "aria-label" in attrs:
                self.on_text(attrs["aria-label"])
        elif attrs.get("type") == "text" and pair[1]:
            question.entered.append(pair)
        elif tag == "textarea":
            self.on_text = lambda text: question.entered.append((pair[0], text))
        elif tag == "span":
            self.on_text = lambda text: setattr(self, "label", text)
        elif tag == "select":
            self.menu = question.menus[self.label] = (pair[0], {})
        elif tag == "option" and pair[1]:
            question.entered += [(self.menu[0], pair[1])] * ("selected" in attrs)
            self.on_text = lambda text: self.menu[1].update({text: pair[1]})

    def handle_endtag(self, tag):
        self.on_text, self.current = None, None if tag == "fieldset" else self.current

    def handle_data(self, data):
        if self.on_text:
            self.on_text(data)


def questions_on(html):
    """By their wording, in the order of the page."""
    reader = _Reader()
    reader.feed(html)
    return {question.legend: question for question in reader.found}


def as_form(*answers):
    form = {}
    for name, value in (pair for answer in answers for pair in answer):
        form.setdefault(name, []).append(value)
    return form


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.fields, self.name, self.in_text = {}, None, False

    def handle_starttag(self, tag, attrs):
        attrs, self.in_text = dict(attrs), tag == "textarea"
        if tag in ("input", "select", "textarea") and "name" in attrs:
            self.name = attrs["name"]
            self.fields[self.name] = attrs.get("value", "")
        elif tag == "option" and "selected" in attrs:
            self.fields[self.name] = attrs["value"]

    def handle_endtag(self, tag):
        self.in_text = False

    def handle_data(self, data):
        if self.in_text:
            self.fields[self.name] += data.removeprefix("\n")


def fields_of(html):
    """What a browser would send of an admin form that has only text and menus."""
    reader = _Fields()
    reader.feed(html)
    return reader.fields
