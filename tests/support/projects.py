"""The studio's projects, as the tests drive them."""

import io
import zipfile

from playwright.sync_api import expect

from tests.support.studio import reached


def saved(studio):
    studio.shell("session.conversation.persist()")
    expect(studio.page.locator(".saving")).to_have_text("Saved")


def projects(studio):
    studio.page.get_by_title("Projects").click()
    return studio.page.get_by_role("dialog")


def exported(page, button):
    with page.expect_download() as download:
        reached(button).click()
    return download.value.path().read_bytes()


def contents(data):
    """All that a project file holds, unpacked."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def controller(studio):
    """The object behind the list of projects, whose methods can be awaited."""
    handle = projects(studio).locator("project-list").evaluate_handle("(list) => list.projects")
    studio.page.keyboard.press("Escape")
    return handle
