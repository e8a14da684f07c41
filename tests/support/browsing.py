"""What a person does in a real browser."""

import io

import numpy as np
import soundfile
from playwright.sync_api import expect

# Our own clock of how long each track was playing, which shares nothing with the product's log.
STOPWATCH = """() => {
  const deck = document.getElementById("deck");
  let last = performance.now();
  setInterval(() => {
    const now = performance.now();
    if (!deck.paused && !deck.seeking && deck.readyState > 2) {
      const key = "played " + deck.src.split("/").at(-2);
      sessionStorage[key] = +(sessionStorage[key] ?? 0) + (now - last) / 1000;
    }
    last = now;
  }, 10);
}"""


def go_on(page, name="Continue"):
    with page.expect_navigation():
        page.get_by_role("button", name=name).click()


def noise_with_the_tone(wav):
    """The one of the three bursts in which the ears differ."""
    samples, _ = soundfile.read(io.BytesIO(wav))
    return int(np.diff(samples).reshape(3, -1).std(axis=1).argmax()) + 1


def tones_in(wav):
    samples, rate = soundfile.read(io.BytesIO(wav))
    loud = np.abs(samples).reshape(-1, rate // 50).max(axis=1) > 0.1
    return int(np.sum(loud[1:] & ~loud[:-1]))


def pass_sound_check(page):
    address = page.locator("audio").evaluate("audio => audio.src")
    page.get_by_label(str(tones_in(page.request.get(address).body())), exact=True).check()
    go_on(page)


def pick(page, count):
    for number in range(count):
        page.locator("#found").get_by_role("checkbox").nth(number).check()
    go_on(page)


def answer_all(scope, rng):
    """Clicks a random option of each question, and returns its number or else its label, by wording."""
    clicked = {}
    for question in scope.locator("fieldset:has([type=radio])").all():
        option = rng.choice(question.get_by_role("radio").all())
        option.check()
        wording = question.locator("legend").inner_text().removesuffix(" (optional)")
        clicked[wording] = option.evaluate("o => isNaN(o.value) ? o.labels[0].innerText.trim() : o.value")
    return clicked


def hear(track):
    track.get_by_role("button", name="Play").click()
    expect(track.get_by_text("Heard")).to_be_visible()
