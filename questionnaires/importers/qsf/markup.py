"""Qualtrics's HTML as plain text."""

import re
from html.parser import HTMLParser

_BREAKS = {"br", "div", "p", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"}
_UNSEEN = {"script", "style"}
_LOST = {
    **dict.fromkeys(("img", "audio", "video", "iframe", "embed", "object", "svg"), "Pictures and media are left out."),
    **dict.fromkeys(("b", "strong", "i", "em", "u", "table"), "Its text is kept without the formatting."),
    "a": "Links are kept as text, without their addresses.",
    "script": "Its JavaScript is left out.",
}


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.losses: list[str] = []
        self.unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self.unseen = tag in _UNSEEN
        self.losses += [_LOST[tag]] if tag in _LOST else []

    def handle_endtag(self, tag: str) -> None:
        self.unseen = False
        self.parts.append("\n" if tag in _BREAKS else " " if tag in ("td", "th") else "")

    def handle_data(self, data: str) -> None:
        if not self.unseen:
            self.parts.append(re.sub(r"[\s\0\ud800-\udfff]+", " ", data))


def plain_text(html: str) -> tuple[str, list[str]]:
    """The text with a line for each paragraph, and what was lost."""
    reader = _Reader()
    reader.feed(html.replace("<![", "<!"))  # Word's <![if …]>, on which the parser may give up
    reader.close()
    text = "\n".join(filter(None, (" ".join(line.split()) for line in "".join(reader.parts).split("\n"))))
    piped = ["Piped text such as ${…} is shown as it is written. Reword it."] if "${" in text else []
    return text, reader.losses + piped


def as_markdown(text: str) -> str:
    """Markdown that shows these lines as they are, each as a paragraph."""
    escaped = re.sub(r"[\\`*_\[\]~|]|&(?=#?\w+;)|<(?=\S)|^[#>+=-]|(?<=\d)[.)](?= )", r"\\\g<0>", text, flags=re.M)
    return escaped.replace("\n", "\n\n")
