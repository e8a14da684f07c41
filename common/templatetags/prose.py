from django import template
from django.utils.safestring import SafeString, mark_safe

from common import texts

register = template.Library()


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(texts.markdown(str(text)))


@register.filter
def clock(seconds: float) -> str:
    """90 gives 1:30."""
    return "{}:{:02}".format(*divmod(round(seconds), 60))
