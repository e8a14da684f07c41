import re

import pytest
from playwright.sync_api import expect

from tests.support.browsing import go_on

pytestmark = [pytest.mark.browser, pytest.mark.slow]


def test_the_demo_leads_to_a_report_and_its_worker_makes_another(site, new_page, look):
    site.serve(command="demo")
    page = new_page()
    page.goto(re.search(r"Admin: +(\S+)", site.log.read_text())[1])
    look(page, "admin-enter")
    go_on(page, "Sign in")
    look(page, "admin-home")
    for name in ("Catalogs", "Tracks", "Participants", "Studies"):
        page.get_by_role("link", name=name, exact=True).last.click()
        look(page, f"admin-{name}")
    page.get_by_role("link", name="demo", exact=True).click()
    page.get_by_label("Cohort").select_option("simulated")
    go_on(page, "Prepare bundle and report")
    expect(page.get_by_role("link", name="report", exact=True)).to_have_count(2, timeout=120_000)
    look(page, "admin-study")
    page.get_by_role("link", name="report", exact=True).first.click()
    expect(page.get_by_text("Simulated data: not findings")).to_be_visible()
    expect(page.get_by_role("img", name="perceived diversity against measured diversity")).to_be_visible()
