"""A page in a browser that Selenium drives."""

import base64

from selenium.webdriver import Keys

from tests.support.server import eventually
from tests.support.studio import picture

_AWAITING = """const [argument, done] = arguments;
const chat = document.querySelector("tabwire-chat")?.shadowRoot;
const core = window.studio?.core, session = core?.session;
(async () => {{ return {} }})()
  .then((value) => done({{value}}), (e) => done({{error: String(e)}}));"""

# A download would open a dialog in WebKit, so the file is taken from the link that starts it.
_CATCH_DOWNLOADS = """void (HTMLAnchorElement.prototype.click = function () {
  window.saved = fetch(this.href).then((response) => response.blob()).then((blob) =>
    new Promise((onload) => Object.assign(new FileReader(), {onload}).readAsDataURL(blob)));
})"""


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def evaluate(self, expression, argument=None):
        """With the chat's shadow root as `chat`, and the studio's `core` and `session`."""
        answer = self.driver.execute_async_script(_AWAITING.format(expression), argument)
        assert "error" not in answer, answer["error"]
        return answer.get("value")

    def until(self, expression, argument=None):
        return eventually(lambda: self.evaluate(expression, argument))

    def open_studio(self, url):
        self.driver.get(url)
        self.until("Boolean(window.studio)")
        self.evaluate("studio.ready")

    def element(self, selector, text=""):
        return self.until(
            """[document, chat].flatMap((root) => [...root?.querySelectorAll(argument[0]) ?? []])
              .find((one) => !one.disabled && one.checkVisibility()
                && (one.ariaLabel ?? one.textContent).includes(argument[1]))""",
            [selector, text],
        )

    def press(self, name):
        button = self.element("button", name)
        self.evaluate("argument.scrollIntoView({block: 'center'})", button)
        button.click()

    def say(self, prompt):
        self.element("textarea").send_keys(prompt, Keys.ENTER)

    def run(self, code):
        return self.evaluate("session.run(argument, 'Test')", code)

    def value(self, code):
        report = self.run(code)
        assert report["ok"], report["error"]
        return report.get("value")

    def save(self, button):
        """The file that the button saves."""
        self.evaluate(f"(window.saved = undefined, {_CATCH_DOWNLOADS})")
        self.press(button)
        address = self.until("window.saved?.then(({target}) => target.result)")
        return base64.b64decode(address.split(",")[1])

    def pixels(self):
        return picture(self.driver.get_screenshot_as_png())
