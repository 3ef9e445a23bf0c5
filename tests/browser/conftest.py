import pytest

from tabwire.commands.site import build_site
from tests.support.projects import controller
from tests.support.server import Server
from tests.support.sites import Site
from tests.support.studio import VIEWPORT, Studio


@pytest.fixture
def site():
    site = Site()
    yield site
    site.close()


@pytest.fixture
def context(browser):
    context = browser.new_context(viewport=VIEWPORT)
    yield context
    context.close()


@pytest.fixture
def fresh(context, serve):
    """A studio of the test's own, whose server has a key for the scripted provider."""
    return Studio(context.new_page(), serve(api_key="sk-server"))


@pytest.fixture(scope="session")
def shared_studio(browser):
    server = Server(build_site(base_url="http://127.0.0.1:9/v1"))
    context = browser.new_context(viewport=VIEWPORT)
    studio = Studio(context.new_page(), server)
    studio.shell("void (window.pristine = session.save())")
    controller(studio).evaluate("(all) => void (window.projects = all)")
    yield studio
    context.close()
    server.stop()


@pytest.fixture
def studio(shared_studio):
    """One page for many tests, put back as it began, since loading one takes seconds. No model."""
    shared_studio.page.set_viewport_size(VIEWPORT)
    # A pointer that the last test left over the map would bring up tooltips.
    shared_studio.page.mouse.move(0, 0)
    shared_studio.shell(
        """(async () => {
          for (const dialog of document.querySelectorAll("dialog")) dialog.close();
          document.querySelector(".inspector [aria-label='Clear the selection']")?.click();
          for (const question of session.questions.open) question.answer(false);
          session.hosts.allowed.clear();
          projects.drafts = undefined;
          core.dispatchEvent(new CustomEvent("show", {detail: "data"}));
          await session.load(pristine);
          // A table of the last test may still be asking for rows, and its card still showing.
          while (core.datasets.length > 0) await new Promise((resolve) => setTimeout(resolve, 10));
          core.notices = [];
          core.changed();
        })()"""
    )
    return shared_studio
