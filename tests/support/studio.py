"""The studio in a real browser, as the tests drive it."""

import base64
import io

from PIL import Image
from playwright.sync_api import expect

from tests.support.server import eventually

expect.set_options(timeout=60_000)

VIEWPORT = {"width": 1200, "height": 600}

_FOLLOW_THE_MOUSE = """() => {
  const mouse = {};
  addEventListener("mousemove", ({x, y}) => Object.assign(mouse, {x, y}));
  return mouse;
}"""

_FILE_INPUT = """() =>
  document.head.appendChild(Object.assign(document.createElement("input"), {type: "file"}))"""


def reached(locator):
    """Gives it back once the mouse gets there. The browser routes the mouse by its last drawn
    frame, so a click on what has just appeared over the stage can go to the stage instead."""
    arrived = "(element) => element.matches(':hover')"
    eventually(lambda: locator.hover() or locator.evaluate(arrived))
    return locator


def _reach_new_dialogs(page):
    mark = "(dialog) => dialog.matches(':hover') && (dialog.dataset.reached = 'yes')"
    unreached = "dialog[open]:not([data-reached])"

    def arrives():
        for dialog in page.query_selector_all("dialog[open]")[-1:]:
            if box := dialog.bounding_box():
                page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 4)
                return dialog.evaluate(mark)
        return True

    page.add_locator_handler(
        page.locator("dialog[open]").last.and_(page.locator(unreached)),
        lambda: eventually(arrives),
        no_wait_after=True,
    )


class Studio:
    def __init__(self, page, server, path="/"):
        self.page, self.server = page, server
        self.chat = page.locator("tabwire-chat")
        self.errors = []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error))
        _reach_new_dialogs(page)
        page.goto(server.url + path)
        self.wait()

    def wait(self):
        self.page.wait_for_function("() => window.studio")
        self.page.evaluate("studio.ready")

    def reload(self):
        self.page.reload()
        self.wait()

    def shell(self, expression, argument=None):
        """Evaluates in the shell, with its `core` and `session`, and `argument`, in scope."""
        scope = "const {core} = studio, {session} = core"
        return self.page.evaluate(f"argument => {{ {scope}; return {expression} }}", argument)

    def run(self, code, timeout=None):
        """The report of a run over the real socket."""
        page_id = self.page.evaluate("studio.ready")
        link = eventually(lambda: [p for p in self.server.bridge.pages if p.id == page_id])[0]
        return self.server.call(link.run(code, timeout=timeout))

    def value(self, code):
        report = self.run(code)
        assert report.ok, report.error
        return report.value

    def style(self):
        """The whole style document, however large."""
        return self.shell("session.refresh().then(() => core.style)")

    def open(self, name, contents):
        """Opens a file as the commands do, which draws nothing."""
        data = contents.encode() if isinstance(contents, str) else contents
        chooser = self.page.evaluate_handle(_FILE_INPUT)
        chooser.set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
        chooser.evaluate("(input) => studio.open([...input.files]).finally(() => input.remove())")

    def pick(self, name, contents):
        data = contents.encode() if isinstance(contents, str) else contents
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": data})

    def say(self, prompt):
        box = self.chat.get_by_role("textbox", name="Message")
        box.fill(prompt)
        box.press("Enter")

    def idle(self):
        self.page.wait_for_function("() => !studio.core.session.conversation.active")

    def click_map(self, x, y):
        """One click, once the mouse gets there. Just after a resize it does not: until the browser
        has drawn the new layout, it gives the events to the shell's <iframe> element."""
        frame = self.page.locator("main iframe")
        mouse = frame.content_frame.locator("body").evaluate_handle(_FOLLOW_THE_MOUSE)
        arrived = f"({{x, y}}) => Math.hypot(x - {x}, y - {y}) < 2"
        eventually(lambda: frame.hover(position={"x": x, "y": y}) or mouse.evaluate(arrived))
        self.page.mouse.down()
        self.page.mouse.up()

    def pixels(self):
        """The map as it is on the screen."""
        return picture(self.page.locator("main iframe").screenshot())


def picture(data):
    """From PNG bytes or a data URL."""
    data = base64.b64decode(data.split(",")[1]) if isinstance(data, str) else data
    return Image.open(io.BytesIO(data)).convert("RGB")


def count(image, test):
    """How many pixels pass `test(red, green, blue)`."""
    return sum(n for n, color in image.getcolors(image.width * image.height) if test(*color))
