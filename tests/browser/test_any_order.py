"""A person's doings in random order, against a simple model of what should exist."""

import random
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect

from tests.support.projects import controller
from tests.support.provider import runs, says
from tests.support.studio import Studio

TABLE = "name;lon;lat;value\na;1;2;1.500\nb;3;4;2.500\n"
DRAW = """const id = "{layer}", table = datasets.get("{table}").filter((row) => row.value > 0);
map.addLayer({{id, type: "circle", source: table.source(), "source-layer": "data", paint:
  {{"circle-color": geo.colors(table, "value", {{method: "equal", classes: 2}})}}}});"""
PLAIN = 'map.addLayer({{id: "{layer}", type: "background", paint: {{"background-opacity": 0}}}})'
# The limit between the two classes, by the decimal mark that the file is read with.
LIMITS = {".": 2, ",": 2000}

SEEN = """session.refresh().then(({map: {style}, datasets: {datasets}}) => ({
  layers: Object.fromEntries(style.layers.filter(({id}) => /^L\\d/.test(id))
    .map(({id, paint}) => [id, paint["circle-color"]?.[2][3] ?? null])),
  files: Object.fromEntries(datasets.filter(({origin}) => origin == "file")
    .map(({id, options}) => [id, options.decimal])),
}))"""
WHOLE = """session.refresh().then(async ({map: {style}}) => [style, await core.call("listDatasets"),
  session.history.position, session.conversation.turns.map(({id}) => id)])"""
PROMPTS = """(function all(turns) { return turns.flatMap(({entries, others = []}) =>
  [entries[0].text, ...others.flatMap(({turns}) => all(turns))]) })(session.conversation.turns)"""


@dataclass
class Project:
    """A state is the steps in force: ("layer", name, table) or ("file", name, decimal, number)."""

    id: str
    states: list = field(default_factory=lambda: [()])
    position: int = 0
    turns: list = field(default_factory=list)
    """The prompt of each, and the layer that it drew."""
    prompts: list = field(default_factory=list)
    ever: set = field(default_factory=set)

    @property
    def state(self):
        return self.states[self.position]

    def push(self, state):
        self.states[self.position + 1 :] = [state]
        self.position += 1
        self.ever.add(state)

    def take_back(self, layers):
        """By plain undo if that leads there, and otherwise as a step of its own."""
        wanted = tuple(step for step in self.state if step[1] not in layers)
        going = [step for step in self.state if step not in wanted]
        if going:
            before = next(at for at, state in enumerate(self.states) if going[0] in state) - 1
            if self.states[before] == wanted:
                self.position = before
            else:
                self.push(wanted)


def looks(state):
    files = {name: decimal for kind, name, decimal, *_ in state if kind == "file"}
    layers = {name: LIMITS.get(files.get(it)) for kind, name, it, *_ in state if kind == "layer"}
    return {"layers": layers, "files": files}


class Person:
    def __init__(self, studio, provider, seed):
        self.studio, self.provider, self.random = studio, provider, random.Random(seed)
        self.all = controller(studio)
        self.project = Project(self.all.evaluate("(all) => all.saver.id"))
        self.projects = [self.project]
        self.count = 0

    def answer(self, prompt, send):
        project, layer = self.project, f"L{self.count}"
        table = self.random.choice([None, *looks(project.state)["files"]])
        code = (DRAW if table else PLAIN).format(layer=layer, table=table)
        self.provider.script(runs(code), says(f"Drew {layer}."))
        send()
        expect(self.studio.chat.get_by_text(f"Drew {layer}.")).to_be_visible()
        self.studio.idle()
        project.push((*project.state, ("layer", layer, table)))
        project.turns.append((prompt, layer))
        project.prompts.append(prompt)

    def ask(self):
        prompt = f"prompt {self.count}"
        self.answer(prompt, lambda: self.studio.say(prompt))

    def retry(self, edits=False):
        project, chat = self.project, self.studio.chat
        if not project.turns:
            return self.ask()
        at = self.random.randrange(len(project.turns))
        project.turns, gone = project.turns[:at], project.turns[at:]
        project.take_back([layer for _, layer in gone])
        prompt = f"prompt {self.count}" if edits else gone[0][0]

        def send():
            name = "Edit this prompt" if edits else "Retry this turn"
            chat.locator(".turn", has_text=f"Drew {gone[0][1]}.").get_by_label(name).click()
            if edits:
                self.studio.say(prompt)
            question = chat.get_by_role("alertdialog")
            done = chat.get_by_text(f"Drew L{self.count}.")
            expect(question if gone[1:] else question.or_(done)).to_be_visible()
            if question.is_visible():
                question.get_by_role("button").first.click()

        return self.answer(prompt, send)

    def edit(self):
        self.retry(edits=True)

    def undo(self):
        self.studio.shell("session.undo()")
        self.project.position = max(0, self.project.position - 1)

    def redo(self):
        self.studio.shell("session.redo()")
        self.project.position = min(len(self.project.states) - 1, self.project.position + 1)

    def open(self):
        name = f"T{self.count}"
        opening = """core.edit({label: "Open", spared: true}, "openDataset",
          new Blob([argument[0]]), argument[1], {decimal: "."})"""
        self.studio.shell(opening, [TABLE, name])
        self.project.push((*self.project.state, ("file", name, ".", self.count)))

    def correct(self):
        files, page = looks(self.project.state)["files"], self.studio.page
        if not files:
            return self.open()
        name = self.random.choice(sorted(files))
        decimal = "," if files[name] == "." else "."
        page.get_by_role("region", name=name, exact=True).get_by_text("View table").click()
        newest = self.studio.shell("session.history.steps.at(-1).id")
        page.get_by_label("Numbers").select_option(decimal)
        page.wait_for_function(
            "id => studio.core.session.history.steps.at(-1).id != id", arg=newest
        )
        page.keyboard.press("Escape")
        return self.project.push((*self.project.state, ("file", name, decimal, self.count)))

    def switch(self):
        others = [it for it in self.projects if it is not self.project and it.ever]
        if others:
            self.project = self.random.choice(others)
            self.all.evaluate("(all, id) => all.open(id)", self.project.id)
        else:
            self.project = Project(
                self.all.evaluate("(all) => all.create().then(() => all.saver.id)")
            )
            self.projects.append(self.project)

    def reload(self):
        if self.project.ever:
            self.studio.reload()
            self.all = controller(self.studio)

    def assert_all_is_reachable(self, project):
        studio = self.studio
        self.all.evaluate("(all, id) => all.open(id)", project.id)
        assert sorted(studio.shell(PROMPTS)) == sorted(project.prompts)
        lines = "[session.history, ...session.history.branches]"
        ids = studio.shell(f"{lines}.flatMap(({{steps}}) => steps.map(({{id}}) => id))")
        reached = [studio.shell(f"session.goTo(argument).then(() => {SEEN})", id) for id in ids]
        assert [state for state in project.ever if looks(state) not in reached] == []


DOINGS = {"ask": 5, "retry": 2, "edit": 2, "undo": 3, "redo": 2, "open": 2, "correct": 3}
DOINGS |= {"switch": 1, "reload": 1}


def doings(seed, length):
    """Each of them at least once."""
    chance = random.Random(seed)
    more = chance.choices(list(DOINGS), list(DOINGS.values()), k=length - len(DOINGS) - 2)
    return ["open", "ask", *chance.sample([*DOINGS, *more], length - 2)]


@pytest.mark.parametrize(("seed", "length"), [(1, 14), *((seed, 40) for seed in range(2, 6))])
@pytest.mark.slow
def test_nothing_is_lost_and_the_map_is_as_saved(fresh, context, provider, seed, length):
    person = Person(fresh, provider, seed)
    second = Studio(context.new_page(), fresh.server)
    opener = controller(second)
    fresh.page.bring_to_front()
    for person.count, doing in enumerate(doings(seed, length)):
        getattr(person, doing)()
        project = person.project
        assert fresh.shell(SEEN) == looks(project.state), (person.count, doing)
        turns = fresh.shell("session.conversation.turns.map(({entries}) => entries[0].text)")
        assert turns == [prompt for prompt, _ in project.turns]
        if project.ever:
            fresh.shell("session.conversation.persist()")
            opener.evaluate("(all, id) => all.create().then(() => all.open(id))", project.id)
            assert second.shell(WHOLE) == fresh.shell(WHOLE), (person.count, doing)

    second.page.close()
    for project in person.projects:
        if project.ever:
            person.assert_all_is_reachable(project)
    assert fresh.errors == []
