"""Questions as HTML. A blank one is rendered once and kept, which makes a long page ten times as fast."""

import json
from dataclasses import replace
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html, linebreaks
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from common.texts import markdown
from questionnaires.forms import Question
from questionnaires.rules import GROUPS, Rule

register = template.Library()
ANY_KEY = "\0"  # no text can hold it
ASSET_TAGS = {"css": '<link rel="stylesheet" href="{}">', "js": '<script type="module" src="{}"></script>'}


@register.simple_tag
def show_questions(questions: list[Question]) -> SafeString:
    shown = [question for question in questions if question.key]
    assets = {name for question in shown for name in (*question.item.assets, *(["items.js"] * bool(question.needs)))}
    parts: list[str] = [
        format_html(ASSET_TAGS[name.rpartition(".")[2]], static(f"earwitness/{name}")) for name in sorted(assets)
    ]
    lead = None
    for question in shown:
        parts += [f'<div class="intro">{markdown(intro)}</div>' for intro in question.intros]
        if question.needs:  # it may stay hidden, so it carries its own lead
            own_lead = question.item.lead if question.item.lead != lead else None
            parts.append(_render(question, lead=own_lead, when=json.dumps(_for_script(question.item.when, question))))
            continue
        if (above := question.item.lead) and above != lead:
            parts.append(f'<div class="intro">{linebreaks(above, autoescape=True)}</div>')
        lead = above
        parts.append(_render(question) if question.given or question.way_out or question.error else _blank(question))
    return mark_safe("\n".join(parts))


def _render(question: Question, **context: Any) -> str:
    return render_to_string("questionnaires/question.html", {"question": question, "item": question.item, **context})


def _blank(question: Question) -> str:
    kept, language = question.item.rendered, get_language()
    if language not in kept:
        kept[language] = _render(replace(question, key=ANY_KEY))
    return kept[language].replace(ANY_KEY, question.key)


def _for_script(rule: Rule | None, question: Question) -> dict[str, Any]:
    """The rule in terms of form fields, without names or earlier answers.

    The script knows only picked answers. A question that hangs on a typed one is added by the server.
    """
    parts: list[Any] = []
    for name, test in rule.root.items() if rule else ():
        if name in GROUPS:
            parts.append({name: [_for_script(each, question) for each in test]})
        elif other := question.needs.get(name):
            triggers = other.item.triggers(other.name, name, test)
            parts.append({"field": other.key, **(triggers._asdict() if triggers else {"typed": True})})
        elif not test.holds(question.known.get(name)):
            parts.append({"any": []})
    return {"all": parts}
