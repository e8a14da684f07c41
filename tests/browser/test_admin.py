"""A new researcher, with forms alone."""

import shutil

import pytest
from playwright.sync_api import expect

from questionnaires.importers import template
from tests.support.browsing import go_on

pytestmark = [pytest.mark.browser, pytest.mark.slow]
LONG = 180_000


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def part(page, place):
    return page.locator(f'[data-at="{place}"]')


def change(page, button):
    """Presses a button that changes the form's layout, and waits for the new form."""
    page.locator("[data-editor]").evaluate("form => form.dataset.old = ''")
    button.click()
    expect(page.locator("[data-old]")).to_have_count(0)


def add_from_menu(page, scope, menu, entry):
    scope.get_by_text(menu).last.click()
    change(page, scope.locator(".menu[open]").get_by_role("button", name=entry).first)


def test_from_an_empty_installation_to_the_report(site, demo_home, new_page, look, tmp_path):
    files, page = demo_home / "files", new_page()
    link = site.run("admin_link", "ada")["link"]
    site.serve()
    page.goto(link)
    go_on(page, "Sign in")
    look(page, "admin-empty")

    follow(page, "Upload music")
    table = tmp_path / "tracks.csv"
    table.write_text((files / "tracks.csv").read_text().replace("title", "Stück", 1))
    page.get_by_label("Name").fill("My music")
    page.get_by_label("Music", exact=True).set_input_files(
        [shutil.make_archive(tmp_path / "album", "zip", files, "audio"), table]
    )
    page.get_by_label("Listens").set_input_files(files / "listens.csv")
    look(page, "admin-upload")
    go_on(page, "Upload and import")
    page.get_by_label("Stück").select_option("title", timeout=LONG)
    look(page, "admin-columns")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("The catalog has 32 tracks, 32 with audio")).to_be_visible(timeout=LONG)
    look(page, "admin-imported")
    follow(page, "Evaluation")
    go_on(page, "Evaluate")
    for tab in ("Overview", "Tracks", "Playground"):
        follow(page, tab)
        look(page, f"admin-{tab}")
    page.locator("#lists audio").first.evaluate("audio => audio.play()")
    page.wait_for_function("() => document.querySelector('#lists audio').currentTime > 0")
    follow(page, "Evaluation")
    expect(page.get_by_role("img", name="Accuracy against diversity")).to_be_visible(timeout=LONG)
    look(page, "admin-evaluation")

    follow(page, "Instruments")
    look(page, "admin-instruments")
    follow(page, "perceived_diversity")
    expect(page.frame_locator("iframe").get_by_text("many different kinds")).to_be_visible()
    look(page, "admin-instrument")
    go_on(page, "Make a copy")
    look(page, "admin-instrument-edit")
    follow(page, "Instruments")
    follow(page, "Import a questionnaire")
    (tmp_path / "items.xlsx").write_bytes(template.workbook())
    page.get_by_label("File").set_input_files(tmp_path / "items.xlsx")
    go_on(page, "Import")
    expect(page.get_by_role("heading", name="Imported")).to_be_visible()

    follow(page, "Studies")
    follow(page, "New study")
    page.get_by_label("Name").fill("Variety and reasons")
    look(page, "admin-new")
    go_on(page, "Create the study")
    follow(page, "Design")
    look(page, "admin-basics")
    follow(page, "Factors and levels")
    change(page, page.get_by_role("button", name="Add a factor"))
    page.locator("[data-changed]").get_by_label("Name").first.fill("reasons")
    for level in ("hidden", "shown"):
        change(page, page.get_by_role("button", name="Add a level").last)
        page.locator("[data-changed]").get_by_label("Name").first.fill(level)
    add_from_menu(page, page.locator("[data-changed]"), "Change something in this level", "Display")
    add_from_menu(page, part(page, "factors/reasons/levels/shown/display"), "Add a setting", "Explanations")
    page.get_by_label("Explanations", exact=True).select_option("Yes")
    go_on(page, "Save")
    expect(page.get_by_text("3 × 2, which gives 6 conditions")).to_be_visible()
    look(page, "admin-factors")
    follow(page, "Steps")
    look(page, "admin-steps")

    follow(page, "Preview")
    with page.expect_navigation():
        page.get_by_label("Step").select_option(index=4)
    with page.expect_navigation():
        page.get_by_label("Condition").select_option(label="diversification=low, reasons=shown")
    expect(page.frame_locator("iframe").get_by_text("Similar to").first).to_be_visible()
    look(page, "admin-preview")
    assert site.sql("SELECT COUNT(*) FROM studies_participant") == [(0,)]

    follow(page, "Pilot")
    page.get_by_label("How many bots").fill("24")
    go_on(page, "Send bots")
    expect(page.get_by_text("24 bots finished")).to_be_visible(timeout=LONG)
    look(page, "admin-pilot")
    follow(page, "dashboard")
    look(page, "admin-dashboard")
    follow(page, "Participants")
    page.locator("tbody a").first.click()
    look(page, "admin-participant")

    follow(page, "Launch")
    expect(page.get_by_text("Passed")).to_be_visible(timeout=LONG)
    look(page, "admin-launch")
    go_on(page, "Launch the study")
    expect(page.get_by_text("Only this computer can open the link")).to_be_visible()
    participant = new_page()
    participant.goto(page.locator(".copy code").first.inner_text())
    expect(participant.get_by_role("button", name="I agree")).to_be_visible()
    look(page, "admin-launched")

    follow(page, "Data")
    page.get_by_role("link", name="Simulated").click()
    go_on(page, "Export the simulated data")
    page.get_by_role("link", name="Open the report").click(timeout=LONG)
    expect(page.get_by_text("Of 24 people who consented")).to_be_visible()
