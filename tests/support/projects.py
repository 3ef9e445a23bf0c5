"""The studio's projects, as the tests drive them."""

from playwright.sync_api import expect


def saved(studio):
    studio.shell("session.conversation.persist()")
    expect(studio.page.locator(".saving")).to_have_text("Saved")


def projects(studio):
    studio.page.get_by_title("Projects").click()
    return studio.page.get_by_role("dialog")


def controller(studio):
    """The object behind the list of projects, whose methods can be awaited."""
    handle = projects(studio).locator("project-list").evaluate_handle("(list) => list.projects")
    studio.page.keyboard.press("Escape")
    return handle
