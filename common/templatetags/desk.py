"""What the admin's templates need."""

from typing import Any

from django import template

from common.admin.pages import address
from common.admin.site import site
from common.forms.shapes import in_words

register = template.Library()
register.simple_tag(address)
register.simple_tag(lambda: site.sections(), name="sections")
register.filter(in_words)


@register.filter
def thousands(number: Any) -> str:
    return f"{number:,}" if isinstance(number, int) else ""


@register.filter
def duration(seconds: Any) -> str:
    if not isinstance(seconds, int | float):
        return "–"
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.1f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
