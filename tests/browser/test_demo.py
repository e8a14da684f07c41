import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import go_on

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_demo_leads_to_a_study_and_its_report(site, new_page):
    site.serve(command="demo")
    page = new_page()
    page.goto(re.search(r"Take part: +(\S+)", site.log.read_text())[1])
    expect(page.get_by_role("button", name="I agree")).to_be_visible()

    page.goto(re.search(r"Admin: +(\S+)", site.log.read_text())[1])
    go_on(page, "Sign in")
    for name in ("demo", "Data", "Open the report"):
        page.get_by_role("link", name=name, exact=True).click()
    expect(page.get_by_text("Simulated data: not findings")).to_be_visible()
    expect(page.get_by_role("img", name="perceived diversity against measured diversity")).to_be_visible()
