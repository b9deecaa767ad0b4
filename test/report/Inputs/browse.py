"""Usage: browse.py [--firefox] FOLDER STEP...

Opens a report in headless Chromium, or in Firefox, and takes these steps:

  #ADDRESS      goes there
  key=A,B,...   presses the keys; Shift+A holds Shift
  type=TEXT     types into the focused field
  click=TEXT    clicks the section's first link or button that has this text
  focus=CSS     focuses the first such element
  back, reload  do as the browser's buttons do
  scheme=dark   sets the system's colour scheme, in Chromium
  text[=CSS]    prints the text of the section, or of the first such element
  focus         prints the focused element's text
  eval=SCRIPT   prints the expression's value
  cost=ADDRESS  loads the page afresh there, and prints Chromium's CPU seconds
  shot=FILE     saves a screenshot

An exception, a console error or a dialog in the page fails it.
"""

import json
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from browsers import Chromium, Firefox

# Waits until the page has nothing left to load, and gives what went wrong in it.
SETTLE = """new Promise(function check(done) {
  requestAnimationFrame(() => setTimeout(() => {
    if (document.querySelector("main[aria-busy=true]"))
      return check(done);
    done(document.querySelector(".failure")?.textContent ?? "");
  }));
})"""


class Reader:
    """A person at a browser."""

    def __init__(self, browser, folder):
        self.browser, self.evaluate = browser, browser.evaluate
        self.page = Path(folder, "index.html").resolve().as_uri()
        self.open("")

    def settle(self):
        if self.evaluate(SETTLE) or self.browser.faults:
            # The console may hear of a failure before the page has shown it.
            sys.exit(f"the page failed: {self.evaluate(SETTLE) or self.browser.faults}")

    def open(self, address):
        self.browser.open(self.page + address)
        self.settle()

    def cost(self, address):
        self.browser.open("about:blank")
        before = self.browser.cpu_seconds()
        self.open(address)
        return sum(used - before.get(pid, 0) for pid, used in self.browser.cpu_seconds().items())

    def click(self, text):
        target = f"""[...document.querySelectorAll("main a, main button, header button")]
            .find(each => each.textContent === {json.dumps(text)})"""
        url = self.evaluate(f"({target}).href")
        if url and "#" not in url:
            self.browser.open(url)
        else:
            self.evaluate(f"({target}).click()")

    def take(self, step):
        """Returns what the step prints, if anything."""
        verb, _, argument = step.partition("=")
        selected = f"document.querySelector({json.dumps(argument or 'main')})"
        printed = None
        if step.startswith("#"):
            self.evaluate(f"location.hash = {json.dumps(step)}")
        elif verb in ("key", "type"):
            for key in argument.split(",") if verb == "key" else argument:
                self.browser.press(key.removeprefix("Shift+"), key.startswith("Shift+"))
                if verb == "key":
                    self.settle()
        elif verb == "click":
            self.click(argument)
        elif verb in ("back", "reload"):
            # Timers fire in order, so this follows the one that writes the address.
            self.evaluate("new Promise(done => setTimeout(done, 200))")
            getattr(self.browser, verb)()
        elif verb == "scheme":
            self.browser.set_scheme(argument)
            while not self.evaluate(f"matchMedia('(prefers-color-scheme: {argument})').matches"):
                pass
        elif verb == "cost":
            printed = self.cost(argument)
        elif verb == "shot":
            Path(argument).write_bytes(self.browser.screenshot())
        elif verb == "focus" and argument:
            self.evaluate(f"{selected}.focus()")
        else:
            scripts = {
                "text": f"{selected}.innerText",
                "focus": "'focus: ' + document.activeElement.innerText",
                "eval": argument,
            }
            printed = self.evaluate(scripts[verb])
        self.settle()
        return printed


@contextmanager
def reading(folder, firefox=False):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = (Firefox if firefox else Chromium)(profile)
        try:
            yield Reader(browser, folder)
        finally:
            browser.close()


if __name__ == "__main__":
    folder, *steps = (word for word in sys.argv[1:] if word != "--firefox")
    with reading(folder, "--firefox" in sys.argv) as reader:
        for step in steps:
            if (printed := reader.take(step)) is not None:
                print(printed)
