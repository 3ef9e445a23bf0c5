"""Accessibility, small screens, Chinese, and what the message box takes."""

import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.editor import select, show
from tests.support.provider import runs, says
from tests.support.sites import ROOT
from tests.support.studio import VIEWPORT, picture

AXE = ROOT / "node_modules/axe-core/axe.min.js"

SERIOUS = """async (within) => {
  const options = {iframes: false, resultTypes: ["violations"]};
  const {violations} = await axe.run(within ?? document, options);
  return violations.filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html}) => `${id}: ${html.slice(0, 160)}`));
}"""

SPILLING = """() => [...document.querySelectorAll(".top, .rail, .panel, dialog, tabwire-chat")]
  .filter((box) => box.scrollWidth > box.clientWidth + 1
    || box.getBoundingClientRect().right > innerWidth)
  .map((box) => `too wide: ${box.className || box.localName}`)"""


@pytest.fixture
def audited(studio):
    page = studio.page
    page.evaluate(AXE.read_text())
    yield studio
    page.set_viewport_size(VIEWPORT)
    page.emulate_media(color_scheme="light")


@pytest.mark.parametrize(
    ("width", "scheme"), [pytest.param(1200, "light", marks=pytest.mark.slow), (360, "dark")]
)
def test_every_view_fits_and_has_no_serious_finding(audited, width, scheme):
    studio, page = audited, audited.page
    studio.open("wells.csv", "name,lon,lat\nA,0,28\n")
    style = studio.style()
    style["layers"].append({"id": "bad", "type": "line", "source": "none"})
    studio.open("style.json", json.dumps(style))
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    findings = []

    def audit(within="aside.panel"):
        expect(page.locator(".panel .spinner, dialog .spinner")).to_have_count(0)
        findings.extend(page.evaluate(SERIOUS, within) + page.evaluate(SPILLING))

    def audit_dialog(name):
        page.get_by_role("button", name=name).first.click()
        audit("dialog")
        page.keyboard.press("Escape")

    studio.click_map(30, 150)
    expect(page.locator(".inspector")).to_be_visible()
    panel = select(studio, "city-labels")
    panel.locator("summary").click()
    panel.get_by_role("button", name="Pick text-color").click()
    expect(panel.locator(".cm-editor")).to_have_count(2)
    audit(None)
    audit_dialog("Add a layer")
    show(studio, "Colours").locator(".palette button").first.click()
    audit()
    show(studio, "Style").locator("summary").click()
    expect(panel.locator(".cm-editor")).to_be_visible()
    audit()
    for name in ("Address or text", "Edit the style as JSON", "Add a source"):
        audit_dialog(name)
    show(studio, "History")
    audit()
    audit_dialog("Compare before and after")
    tabs = page.get_by_role("navigation").get_by_role("button").all_inner_texts()
    for name in sorted(set(tabs) - {"Layers", "Colours", "Style", "History"}):
        show(studio, name)
        audit("tabwire-chat" if name == "Chat" else "aside.panel")
    assert findings == []


def test_the_map_itself_works_by_keys_and_has_no_serious_finding(studio):
    stage = studio.page.frames[1]
    stage.evaluate(AXE.read_text())
    assert stage.evaluate(SERIOUS) == []
    stage.locator("canvas").first.press("Enter")
    expect(studio.page.locator(".inspector .chips")).to_contain_text("land")


def test_tab_reaches_every_control_of_the_layers_panel(studio):
    panel = select(studio, "coastline")
    expect(panel.get_by_role("button", name="Add a rule")).to_be_attached()
    controls = panel.locator("button:enabled, input, select, [role=listbox]").element_handles()
    panel.get_by_role("searchbox").focus()
    for control in controls:
        assert control.evaluate("(one) => one.matches(':focus-visible')"), control
        studio.page.keyboard.press("Tab")


def test_the_interface_turns_chinese(studio):
    panel = select(studio, "water")
    switch = studio.page.get_by_role("button", name="English / 中文")
    switch.click()
    try:
        expect(studio.page.locator("html")).to_have_attribute("lang", "zh-Hans")
        expect(studio.page.get_by_role("navigation")).not_to_contain_text(re.compile("[a-z]"))
        expect(panel.get_by_role("heading")).to_have_text(["绘制", "数据源", "筛选"])
        expect(panel.get_by_role("button", name="重置 fill-color")).to_be_visible()
        expect(studio.chat.get_by_placeholder("描述你想要的地图")).to_be_visible()
    finally:
        switch.click()


def test_composing_enter_does_not_send_and_a_pasted_picture_does(fresh, provider):
    page = fresh.page
    box = fresh.chat.get_by_role("textbox", name="Message")
    box.fill("像这样")
    ime = page.context.new_cdp_session(page)
    ime.send("Input.imeSetComposition", {"text": "hong", "selectionStart": 4, "selectionEnd": 4})
    enter = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13}
    ime.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **enter})
    ime.send("Input.insertText", {"text": "红"})
    expect(box).to_have_value("像这样红")
    assert fresh.shell("session.conversation.turns.length") == 0

    reference = io.BytesIO()
    Image.new("RGB", (2000, 1000), "red").save(reference, "PNG")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate(
        """(bytes) => navigator.clipboard.write([new ClipboardItem({
          "image/png": new Blob([new Uint8Array(bytes)], {type: "image/png"})})])""",
        list(reference.getvalue()),
    )
    box.press("Control+V")
    expect(fresh.chat.get_by_role("img", name="Attached picture")).to_be_visible()
    provider.script(runs("map.setPaintProperty('water', 'fill-color', 'red')"), says("好了。"))
    box.press("Enter")
    expect(fresh.chat.get_by_text("好了。")).to_be_visible()
    (sent,) = map(picture, provider.requests[0].pictures)
    assert sent.size == (1280, 640)
    assert sent.getpixel((9, 9))[0] > 240

    page.evaluate(AXE.read_text())
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(SERIOUS, "tabwire-chat") == []
