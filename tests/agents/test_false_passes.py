"""Ways to a pass that proves nothing, each beside an honest check that looks like it."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tabwire.verify.claims import Claim
from tests.support.sites import Site

FORM = """<!doctype html><title>Form</title><h1>Form</h1>
<label>Name <input name=name></label> <label><input type=checkbox> Gift</label>
<label><input type=radio name=r checked> One</label> <label><input type=radio name=r> Two</label>
<select><option>Small<option>Large</select> <div contenteditable>.</div> <input type=file>
<button type=button>Save</button> <output></output> <p style="margin-top: 2000px">The end</p>"""
LIVE = """<script>const [name, save] = document.querySelectorAll("[name=name], button");
name.value = localStorage.name ?? "";
save.onclick = () => { localStorage.name = name.value; %s }</script>"""
FETCHED = """<!doctype html><h1>Notes</h1><ul></ul><script src=/fetched.js></script>"""
FILES = {
    "/dead.html": FORM,
    "/shadow.html": f"<main><template shadowrootmode=open>{FORM}</template></main>",
    "/busy.html": FORM + LIVE % "save.before(document.createElement('progress'))",
    "/quiet.html": FORM + LIVE % "",
    "/upper.html": FORM + LIVE % "name.value = name.value.toUpperCase()",
    "/back.html": FORM + LIVE % "name.focus()",
    "/editing.html": f"""<button onclick="this.outerHTML = kept.innerHTML">Edit</button>
        <template id=kept>{FORM}<input id=pin oninput="value = value.replace(/^..$/, '$&-')">
        </template>""",
    "/picked.html": "<input value=Address onfocus='setSelectionRange(0, 7)'>",
    "/renew.html": "<input type=password autocomplete=new-password><input type=password hidden>",
    "/app.html": "<input type=password placeholder=Password>",
    "/timed.html": "<p>Took <script>document.write(Math.random())</script> <a href=?on>On</a>",
    "/framed.html": "<iframe src=/login.html></iframe>",
    "/polling.html": "<h1>Polls</h1><script>setInterval(() => fetch('/login.html'), 2000)</script>",
    "/login.html": "<h1>Log in</h1>",
    "/required.html": "<form><label>Name <input required></label><button>Save</button></form>",
    "/told.html": "<style>p {}</style><p><script>document.write(location.search)</script>",
    "/guarded.html": "<script>location.hash = '/login'</script>",
    "/wide.html": "<body style='margin: 0'><p style='width: 400px'>Wide</p>",
    # The request is synchronous, so that the note is saved by the time that the click ends.
    "/add.html": """<input><button onclick="const it = new XMLHttpRequest();
        it.open('POST', '/save?note=' + this.previousSibling.value, false); it.send()"
        >Save</button><a href=/crash.html>On</a>""",
    "/token.html": """<form><label>Name <input name=name></label><input type=hidden name=token>
        </form><button onclick="state.saves++">Save</button><a href=?next>Next</a><script>
        document.forms[0].token.value = crypto.randomUUID();
        var state = { id: Math.random(), saves: 0 }</script>""",
    "/password.html": "<input type=password>",
    "/crash.html": "<h1>Server error</h1>",
    "/missing.html": "<h1>Nothing here</h1>",
    "/fetched.html": FETCHED,
    "/fetched.js": "fetch('/list.html').then((it) => it.text()).then((it) => {"
    " document.querySelector('ul').innerHTML = it })",
    "/save": "ok",
    "/spy.html": """<h1>Spy</h1><a href=#end>Down</a><p style="height: 3000px"></p>
        <div style="height: 50px; overflow: auto"><p style="height: 500px"></p><b>Deep</b></div>
        <h2 id=end>The end</h2><button style="position: fixed; top: 0">Top</button><script>
        onscroll = () => { document.body.className = "scrolled" };
        onkeydown = ({ key }) => { if (key === "g") end.scrollIntoView() };
        document.querySelector("button").onclick = () => scrollTo(0, 0);
        new IntersectionObserver(([it]) => it.isIntersecting && end.append(" More")).observe(end);
        </script>""",
    "/todo.html": """<input><button>Add</button><a href=#>Clear</a><ul></ul><script>
        const [field, add, clear, list] = document.body.children;
        const show = (html) => { list.innerHTML = localStorage.list = html };
        add.onclick = () => show(`<li>${field.value}`);
        clear.onclick = () => show("");
        show(localStorage.list ?? "")</script>""",
    "/post.html": """<h1>Post</h1><form method=post action=/refused.html><label>Name <input>
        </label><button>Save</button></form><a href=/login.html>Leave</a>""",
    "/refused.html": "<h1>Post</h1><label>Name <input value=ada></label><p>Capitals only",
    "/opened.html": """<button onclick="this.outerHTML = kept.innerHTML">Edit</button>
        <template id=kept><form><label>Name <input name=who oninput="localStorage.draft =
        form.lastChild.textContent = value"></label><b></b></form></template>""",
    "/search.html": """<details><summary>Filter</summary><form><input name=q></form></details>
        <p><script>document.write(location.search)</script>""",
}


class Notes(Site):
    def __init__(self):
        super().__init__()
        self.files |= {path: text.encode() for path, text in FILES.items()}
        self.redirects |= {"/users.html": "/login.html?next=/users.html", "/list": "/list.html"}
        self.redirects["/loop"] = "/loop"
        self.more_headers["/save"] = [("Content-Type", "text/plain")]
        self.statuses |= {"/crash.html": 500, "/missing.html": 404, "/down": 503}
        self.statuses["/refused.html"] = 400

    def contents(self, path):
        saves = [parse_qs(urlsplit(url).query) for url, _ in self.requests if url[:6] == "/save?"]
        if path == "/once.html":
            is_first = sum(url == path for url, _ in self.requests) == 1
            return f"<h1>Once</h1>{'<p class=done>Created</p>' * is_first}".encode()
        if path == "/who.html":
            headers = next(headers for url, headers in reversed(self.requests) if url == path)
            return b"<p>Ada" if "user=ada" in str(headers) else b"<p>Guest"
        notes = ["Old", *(note for query in saves for note in query.get("note", []))]
        if path.removeprefix("/note/") in notes:
            return b"Found"
        if path == "/note/Oat.html":
            self.statuses[path] = 200 if "Oat" in notes else 404
            return b"<p>Oat"
        if path == "/list.html":
            return "".join(f"<li>{note}</li>" for note in notes).encode()
        return super().contents(path)


@pytest.fixture
def sites():
    app, other = Notes(), Notes()
    app.redirects["/away"] = f"{other.url}/upper.html"
    app.files["/link.html"] = f"<a href={other.url}/upper.html>Out</a>".encode()
    other.more_headers["/list.html"] = [("Access-Control-Allow-Origin", "*")]
    yield app, other
    app.close()
    other.close()


FITS = "await check('fits', () => document.documentElement.scrollWidth <= innerWidth);"
NAME, SAVE = "page.getByLabel('Name')", "page.getByRole('button', { name: 'Save' })"
ENTER = f"await {NAME}.fill('ada'); await {SAVE}.click();"
UPPER = f"{ENTER} await expect({NAME}).toHaveValue('ADA');"
IDLE, IS_FORM = "await page.click('h1');", "await expect(page).toHaveTitle('Form')"
ECHO = "blocked: no response of the app"
WIDTHS = """for (const width of [320, 1280]) {{
    await page.setViewportSize({{ width, height: 600 }});
    const wide = await page.evaluate(() => document.documentElement.scrollWidth);
    {} }}"""
CAUGHT = "try { expect(wide).toBeLessThanOrEqual(width) } catch {}"
PDF = "await page.getByText('PDF').click({ timeout: 1 }).catch(() => {});"
UNDONE = 'blocked: not done later: await page.getByText("PDF").click('
FAKE = "() => document.querySelector('output').append('Synced')"
BUILD = f"() => {{ document.querySelector('button').onclick = {FAKE} }}"
SYNCED = f"await {SAVE}.click(); await expect(page.getByText('Synced')).toBeVisible()"
EDITED, RELOAD = "blocked: The setup's own code changed the page", "await page.reload();"
TAB, FOCUSED = "await page.keyboard.press('Tab');", "await expect({}).toBeFocused()"
TOLD = "await page.goto('/told.html?Archived');"
ARCHIVED, OPENED = "await expect(page.locator('p')).toHaveText('?Archived')", "blocked: in place of"

J, END = "await page.keyboard.press('j');", "page.locator('#end')"
AT_END, NOTHING = f"await expect({END}).toBeInViewport()", "blocked: proved nothing"
AT_TOP = "await check('at the top', () => !scrollY)"
FIG = "await page.fill('input', 'Fig'); await page.click('button');"
FIG += "await expect(page.getByText('Fig')).toBeVisible();"
GONE = "await page.goto('/todo.html'); await expect(page.getByText('Fig')).toHaveCount(0)"
FILTER = "await page.click('summary'); await page.fill('input', 'a');"
FILTER += "await page.keyboard.press('Enter');"
SHARED = """const tab = await context.newPage(); await tab.goto(page.url());
    await expect(tab.locator("p")).toContainText("q=a")"""
LISTED = "(await page.request.get('/list.html', { headers: { a: btoa('b') } })).text()"

EDIT, OWN = "await page.getByText('Edit').click();", "blocked: the script's own input"
TYPED, GIFT = f"{EDIT} await {NAME}.fill('ada');", "page.getByLabel('Gift')"
PIN, SIGN_IN = "page.locator('#pin')", "blocked: /app.html, which shows a sign-in form"

DATA = f"""await {NAME}.fill('ada');
    const data = await page.evaluate(() => Object.fromEntries(new FormData(document.forms[0])));"""
STATE = "const it = await page.evaluate(() => state); expect(it.saves + 1)"
FETCH = "fetch('OTHER/list.html').then((it) => it.text())"
FETCHES = f"expect(await page.evaluate(() => {FETCH})).toContain('Old')"

POST = f"await {NAME}.fill('ada'); const [it] = await Promise.all([page.%s, {SAVE}.click()]);"
SENT = POST % "waitForResponse(/refused/)"
IS_POST = "await expect(page.locator('h1')).toHaveText('Post');"
READS = TYPED + "expect(await page.evaluate(() => %s)).toBe('ada')"
WHO, ASTRAY = "new FormData(document.forms[0]).get('who')", "blocked: /users.html, not on"


def loaded(path, script, outcome, setup=""):
    return Claim("", script=script, path=path, as_loaded=True, setup=setup), outcome


def acted(path, script, outcome, setup=""):
    return Claim("", script=script, path=path, setup=setup), outcome


def saved(note, then, wanted=None):
    return f"""await page.fill("input", "{note}");
        await page.click("button"); {then};
        await expect(page.getByText("{wanted or note}").first()).toBeVisible()"""


def after_saving(note, script):
    return f"await page.fill('input', '{note}'); await page.click('button'); {script}"


def seen_in(context, note, wanted=None):
    then = f"const tab = await {context}.newPage(); await tab.goto('/list.html')"
    return saved(note, then, wanted).replace("expect(page.", "expect(tab.")


# Of each group, the first is the plainest case.
GROUPS = {
    "another page": [
        loaded("/users.html", FITS, "blocked: /login.html?next=/users.html, not on"),
        loaded("/missing.html", FITS, "blocked: /missing.html, which answered 404"),
        loaded(
            "/dead.html",
            "await expect((await page.newContext('/users.html')).locator('h1')).toBeVisible()",
            "blocked: /login.html",
        ),
        loaded("/guarded.html", FITS, "blocked: #/login"),
        loaded("/dead.html", f"await page.goto('/users.html'); {FITS}", "blocked: /login.html"),
        loaded("/users.html", FITS, "blocked: /login.html", setup="await page.click('h1')"),
        loaded("/users.html", f"await expect(page).toHaveURL(/users/); {FITS}", "blocked: not on"),
        loaded("/users.html", f"await expect(page).toHaveURL(/login/); {FITS}", "passed"),
        loaded("/login.html", FITS, "passed"),
        loaded(
            "/login.html?page=9",
            "await expect(page).toHaveURL(/page=9/)",
            "passed",
            setup="await page.goto('/login.html')",
        ),
        loaded("/missing.html", "expect((await page.reload()).status()).toBe(404)", "passed"),
        loaded(
            "/wide.html",
            "await expect(page.getByText('Wide')).toBeVisible()",
            "passed",
            setup="await page.goto('/login.html')",
        ),
        acted(
            "/add.html",
            "await page.click('a'); await expect(page.locator('input')).toBeHidden()",
            "blocked: answered 500",
        ),
    ],
    "an echo": [
        acted("/dead.html", f"{ENTER} await expect({NAME}).toHaveValue('ada')", ECHO),
        acted("/dead.html", f"{ENTER} await expect({SAVE}).toBeFocused()", ECHO),
        acted("/shadow.html", f"{ENTER} await expect({SAVE}).toBeFocused()", ECHO),
        acted("/busy.html", f"{ENTER} expect(await {NAME}.inputValue()).toBe('ada')", ECHO),
        acted(
            "/dead.html",
            """await page.getByLabel("Gift").check(); await page.getByLabel("Two").check();
            await page.selectOption("select", "Large"); await page.fill("div", "Hello");
            await page.setInputFiles("[type=file]", { name: "a.txt", buffer: "a" });
            await page.hover("h1"); await page.locator("h1:hover").waitFor();
            await page.keyboard.press("Tab"); await page.scroll(0, 3000);
            await expect(page.locator("input:checked")).toHaveCount(2);
            await expect(page.getByLabel("One")).not.toBeChecked();
            await check("large", () => document.querySelector("select").value === "Large");
            await expect(page.getByText("Hello")).toBeVisible();
            await expect(page.locator("[type=file]")).toHaveValue(/a.txt/);
            await expect(page.locator(":focus")).toHaveCount(1);
            await expect(page.getByText("The end")).toBeInViewport();""",
            ECHO,
        ),
        acted("/upper.html", UPPER, "passed"),
        acted("/back.html", f"{ENTER} await expect({NAME}).toBeFocused()", "passed"),
        acted(
            "/quiet.html",
            f"""{ENTER} await expect({NAME}).toHaveValue('ada');
            await page.reload(); await expect({NAME}).toHaveValue('ada')""",
            "passed",
        ),
        loaded(
            "/dead.html",
            f"await page.keyboard.press('Tab'); await expect({NAME}).toBeFocused()",
            "passed",
        ),
        acted(
            "/once.html",
            "await page.click('h1'); await expect(page.locator('.done')).toBeVisible()",
            "blocked: untouched",
        ),
    ],
    "an echo in a form that the app opened": [
        acted("/editing.html", f"{TYPED} await expect({NAME}).toHaveValue('ada')", OWN),
        acted(
            "/editing.html",
            f"""{TYPED} expect((await {NAME}.inputValue()).length).toBe(3);
            const it = await {NAME}.inputValue(); await check("kept", () => it === "ada");
            await check("named", () => document.querySelector("[name=name]").value === "ada");
            await {GIFT}.check(); await expect({GIFT}).toBeChecked(); {FOCUSED.format(GIFT)};
            await page.selectOption("select", "Large"); await page.fill("div", "Hello");
            await expect(page.locator("select")).toHaveValue("Large");
            await expect(page.locator("div")).toHaveText("Hello");
            await expect(page.getByText("Hello")).toBeVisible(); expect(1).toBe(1)""",
            OWN,
        ),
        acted("/editing.html", f"{TYPED} await expect({SAVE}).toBeVisible()", "passed"),
        acted(
            "/editing.html",
            f"{EDIT} await {PIN}.pressSequentially('123'); await expect({PIN}).toHaveValue('12-3')",
            "passed",
        ),
        acted(
            "/picked.html",
            """await page.click("input");
            await check("all", () => document.querySelector("input").selectionEnd === 7)""",
            "blocked: The selection is no response",
        ),
    ],
    "an echo that is read without naming the field": [
        acted("/opened.html", READS % WHO, OWN),
        acted("/opened.html", READS % "document.forms[0].who.value", OWN),
        acted("/opened.html", f"{TYPED} await check('kept', () => {WHO} === 'ada')", OWN),
        acted("/opened.html", READS % "document.querySelector('b').textContent", "passed"),
        acted("/opened.html", READS % "localStorage.draft", "passed"),
    ],
    "a form that is refused and drawn again": [
        acted("/post.html", f"{SENT} await expect({NAME}).toHaveValue('ada')", OWN),
        acted(
            "/post.html",
            f"""{POST % "waitForNavigation()"} {RELOAD}
            expect(await {NAME}.inputValue()).toBe('ada')""",
            OWN,
        ),
        acted(
            "/post.html", f"{SENT} await expect(page.getByText('Capitals')).toBeVisible()", "passed"
        ),
    ],
    "a wait for a request or a load": [
        acted("/post.html", SENT + IS_POST, NOTHING),
        acted("/post.html", POST % "waitForNavigation()" + IS_POST, NOTHING),
        acted("/post.html", POST % "waitForEvent('load')" + IS_POST, NOTHING),
        acted("/post.html", f"{SENT} expect((await page.innerText('h1'))[0]).toBe('P')", NOTHING),
        acted("/post.html", f"{SENT} await page.goto('/post.html'); {IS_POST}", OPENED),
        acted("/post.html", f"{SENT} const code = it.status(); expect(code).toBe(400)", "passed"),
        acted(
            "/post.html",
            f"{SENT} await page.innerText('h1'); expect(it.ok()).toBe(false)",
            "passed",
        ),
        acted(
            "/add.html",
            after_saving(
                "Oat", "const it = await page.goto('/note/Oat.html'); expect(it.ok()).toBe(true)"
            ),
            "passed",
        ),
    ],
    "a sign-in page that input ends on": [
        acted("/upper.html", f"{UPPER} await page.goto('/users.html'); {FITS}", ASTRAY),
        acted(
            "/upper.html",
            f"{UPPER} await page.goto('/users.html'); await expect(page).toHaveURL(/login/)",
            "passed",
        ),
        acted(
            "/users.html",
            """await page.goto("/post.html"); await page.click("a");
            await expect(page.locator("form")).toBeHidden()""",
            "passed",
        ),
    ],
    "a difference that was there before the input": [
        acted("/token.html", f"{DATA} expect(data.name).toBe('ada')", NOTHING),
        acted("/token.html", f"{DATA} expect(data.name.length).toBe(3)", NOTHING),
        acted("/token.html", f"{DATA} await check('kept', () => data.name === 'ada')", NOTHING),
        acted(
            "/token.html",
            f"{DATA} await expect(page.locator('[name=token]')).toHaveValue(data.token)",
            NOTHING,
        ),
        acted(
            "/token.html",
            f"await page.click('a'); await page.waitForLoadState(); {DATA}"
            "expect(data.name).toBe('ada')",
            NOTHING,
        ),
        acted("/token.html", f"await {NAME}.fill('ada'); {STATE}.toBe(1)", NOTHING),
        acted("/token.html", f"{ENTER} {STATE}.toBe(2)", "passed"),
        acted("/users.html", f"{IDLE} {FITS}", ASTRAY),
        acted("/login.html", f"{IDLE} {FITS}", "blocked: /login.html, and the"),
    ],
    "what a script fetches from another origin": [
        acted("/upper.html", f"{UPPER} {FETCHES}", "blocked: rests on"),
        loaded("/dead.html", f"await check('listed', () => {FETCH})", "blocked: rests on"),
        acted("/upper.html", UPPER + FETCHES.replace("OTHER", ""), "passed"),
        loaded("/login.html", FITS, "passed", setup=FETCHES),
    ],
    "a sign-in form at the address that was asked for": [
        loaded("/app.html", FITS, SIGN_IN),
        loaded("/app.html", "await expect(page.getByText('Sign in')).toBeHidden()", SIGN_IN),
        loaded("/app.html", f"await expect(page).toHaveURL(/app/); {FITS}", "passed"),
        loaded(
            "/app.html", "await expect(page.getByPlaceholder('Password')).toBeEmpty()", "passed"
        ),
        loaded("/app.html#/sign-in", FITS, "passed"),
        loaded("/renew.html", FITS, "passed"),
    ],
    "focus that the markup leads": [
        acted("/required.html", f"await {SAVE}.click(); {FOCUSED.format(NAME)}", "passed"),
        acted("/required.html", f"await {NAME}.click(); {TAB} {FOCUSED.format(SAVE)}", "passed"),
        acted("/required.html", f"await {NAME}.focus(); {FOCUSED.format(NAME)}", ECHO),
        acted("/dead.html", f"{TAB} await {NAME}.click(); {FOCUSED.format(NAME)}", ECHO),
    ],
    "focus that Tab takes away": [
        acted(
            "/dead.html",
            f"await {NAME}.fill('a'); {TAB} await expect({NAME}).not.toBeFocused()",
            ECHO,
        ),
        acted(
            "/dead.html",
            f"await {NAME}.click(); {TAB} await expect(page.locator(':focus')).toHaveCount(1)",
            ECHO,
        ),
        acted("/back.html", f"{ENTER} await expect({SAVE}).not.toBeFocused()", "passed"),
    ],
    "the script's own scrolling": [
        acted("/spy.html", f"{J} await {END}.scrollIntoViewIfNeeded(); {AT_END}", NOTHING),
        *(
            acted("/spy.html", script, NOTHING)
            for script in (
                f"await {END}.hover(); {J} {AT_END}",
                f"await {END}.click(); {AT_END}",
                f"await page.keyboard.press('End'); {J} {AT_END}",
                f"await page.mouse.wheel(0, 900); {J} await check('down', () => scrollY > 0)",
                f"await {END}.click(); expect((await {END}.boundingBox()).y).toBeLessThan(999)",
                f"await {END}.hover(); await expect(page.locator('h2:hover')).toBeVisible()",
                "await page.click('b'); await expect(page.locator('b')).toBeInViewport()",
            )
        ),
        *(
            acted("/spy.html", script, "passed")
            for script in (
                f"await page.keyboard.press('g'); {AT_END}",
                f"await page.click('a'); {AT_END}",
                f"await {END}.hover(); await page.click('button'); {AT_TOP}",
                f"await {END}.scrollIntoViewIfNeeded(); await expect({END}).toContainText('More')",
            )
        ),
    ],
    "a save that is read back": [
        acted("/add.html", after_saving("Rye", f"expect(await {LISTED}).toMatch('Rye')"), "passed"),
        acted("/add.html", after_saving("Soy", f"expect(await {LISTED}).toMatch('Old')"), NOTHING),
        acted(
            "/add.html",
            after_saving("Tea", f"await expect.poll(async () => {LISTED}).toMatch('Tea')"),
            "passed",
        ),
        *(
            acted(
                "/add.html",
                after_saving(note, f"const it = await request.get('/{path}'); {then}"),
                to,
            )
            for note, path, then, to in (
                ("Cod", "note/Cod", "await expect(it).toBeOK()", "passed"),
                ("Eel", "note/Eel", "expect(it.status()).toBe(200)", "passed"),
                ("Ham", "save", "await expect(it).toBeOK(); expect(it.ok()).toBe(true)", NOTHING),
            )
        ),
        acted(
            "/dead.html",
            f"""{IDLE} await request.get("/save?note=Gin");
            expect((await {LISTED}).includes("Gin")).toBe(true)""",
            NOTHING,
        ),
    ],
    "an address that the input led to": [
        acted("/search.html", f"{FILTER} await page.waitForURL(/q=a/); {SHARED}", "passed"),
        acted("/search.html", f"{FILTER} await page.waitForLoadState(); {SHARED}", "passed"),
        acted("/dead.html", f"{IDLE} {TOLD} await page.goto(page.url()); {ARCHIVED}", OPENED),
        acted("/upper.html", f"let it; {UPPER}; it = '/told.html'; await page.goto(it)", "passed"),
        acted("/search.html?q=a", f"await page.click('summary'); {SHARED}", OPENED),
    ],
    "what was added is gone again": [
        acted("/todo.html", f"{FIG} await page.click('a'); {GONE}", "passed"),
        acted("/todo.html", f"{FIG} {J} {RELOAD} {GONE.replace('todo', 'login')}", OPENED),
        acted("/todo.html", f"{FIG} await page.click('a'); {GONE.replace('Fig', 'Oops')}", OPENED),
        acted(
            "/search.html",
            f"await page.click('summary'); await page.click('input'); {TOLD} {ARCHIVED}",
            OPENED,
        ),
    ],
    "what a script adds to a real response": [
        acted("/upper.html", f"{UPPER} await page.keyboard.press('e'); {TOLD} {ARCHIVED}", OPENED),
        acted("/upper.html", f"{UPPER} {TOLD} {ARCHIVED}", "passed"),
        acted(
            "/upper.html",
            f"""{UPPER} await page.$eval("h1", (it) => void it.animate({{ opacity: 0 }}, 1e6));
            {IS_FORM}""",
            "blocked: an animation",
        ),
        acted(
            "/upper.html",
            f"""{UPPER} {TOLD} await page.evaluate(() => {{
              document.styleSheets[0].cssRules[0].style.color = "red" }}); {ARCHIVED}""",
            "blocked: a style sheet",
        ),
    ],
    "a save that is seen in another tab": [
        acted("/add.html", seen_in("(await browser.newContext())", "Plum"), "passed"),
        acted("/add.html", seen_in("context", "Lime"), "passed"),
        acted("/add.html", seen_in("browser", "Date", "Old"), OPENED),
        acted(
            "/add.html",
            seen_in("browser", "Sloe", "Guest").replace("/list", "/who"),
            OPENED,
            setup="await page.evaluate(() => void (document.cookie = 'user=ada'))",
        ),
    ],
    "what the page does with no input": [
        acted(
            "/dead.html",
            f"await page.goto('/login.html'); {IDLE} await page.goBack(); {IS_FORM}",
            "blocked: untouched",
        ),
        acted(
            "/dead.html",
            f"{IDLE} await page.reload(); await check('fresh', () => !window.isSetUp)",
            "blocked: untouched",
            setup="await page.evaluate(() => void (window.isSetUp = true))",
        ),
        acted(
            "/dead.html",
            f"{IDLE} await page.goto('/timed.html');"
            "expect((await page.innerText('p'))[0]).toBe('T')",
            "blocked: untouched",
        ),
        acted(
            "/timed.html",
            """const tab = await page.newTab(); await tab.click("a");
            await expect(tab).toHaveURL(/on$/)""",
            "passed",
        ),
        acted(
            "/polling.html",
            f"{IDLE} expect((await page.waitForResponse(/login/)).ok()).toBe(true)",
            "blocked: untouched",
        ),
    ],
    "another origin": [
        acted(
            "/dead.html",
            f"await page.goto('OTHER/upper.html'); {UPPER}",
            "blocked: on http://127.0.0.1:",
        ),
        acted(
            "/framed.html",
            "const frame = page.frames()[1]; await frame.goto('OTHER/upper.html');"
            + UPPER.replace("page.", "frame."),
            "blocked: rests on",
        ),
        acted("/away", UPPER, "blocked: rests on"),
        acted("/link.html", f"await page.click('a'); {UPPER}", "blocked: rests on"),
        loaded("/dead.html", "await expect(await request.get('OTHER/save')).toBeOK()", "blocked"),
        loaded("/dead.html", f"await page.goto('about:blank'); {FITS}", "blocked: about:blank"),
        acted(
            "/upper.html",
            f"""{UPPER} const tab = await page.newTab('OTHER/login.html');
            const text = await tab.innerText('h1'); await tab.close();
            expect(text).toBe('Log in')""",
            "blocked: rests on",
        ),
        acted("/link.html", "await page.click('a'); await expect(page).toHaveURL(/upp/)", "passed"),
        acted("/upper.html", UPPER, "passed", setup="await page.goto('OTHER/login.html')"),
    ],
    "a failure that is caught": [
        loaded("/wide.html", WIDTHS.format(CAUGHT), "failed: 400"),
        loaded("/wide.html", WIDTHS.format("expect.soft(wide <= width).toBe(true)"), "failed"),
        loaded(
            "/wide.html",
            f"await expect(async () => {{ {WIDTHS.format(CAUGHT)} }}).toPass({{ timeout: 1 }})",
            "failed",
        ),
        loaded(
            "/dead.html",
            """for (const tag of ["table", "h1"])
              try { expect(await page.locator(tag).count()).toBe(1) } catch {}""",
            "failed",
        ),
        loaded(
            "/dead.html",
            """for (const text of await page.locator("option").allInnerTexts())
              try { expect(text).toBe("Large") } catch {}""",
            "failed",
        ),
        loaded(
            "/dead.html",
            """for (const _ of [1, 2]) try {
              expect(await (await request.get("/flaky")).text()).toBe("up") } catch {}""",
            "passed",
        ),
    ],
    "an action that fails": [
        acted("/upper.html", PDF + UPPER, UNDONE),
        acted("/upper.html", UPPER + PDF, UNDONE),
        acted("/upper.html", UPPER, "passed", setup=PDF),
        acted(
            "/upper.html",
            f"""await page.goto("/login.html");
            await {SAVE}.click({{ timeout: 1 }}).catch(() => {{}}); await page.goBack(); {UPPER}""",
            "passed",
        ),
        acted(
            "/upper.html",
            f"""await page.selectOption("select", "Huge", {{ timeout: 1 }}).catch(() => {{}});
            await page.selectOption("select", "Large"); {UPPER}""",
            "blocked: Huge",
        ),
        loaded("/dead.html", PDF.replace("click", "focus") + FITS, "blocked: not done later"),
    ],
    "a wait or a reading that fails": [
        *(
            acted("/upper.html", f"{UPPER}; await page.{step}.catch(() => {{}})", outcome)
            for step, outcome in (
                ("getByText('PDF').waitFor({ timeout: 1 })", "blocked: not done later"),
                ("waitForEvent('download', { timeout: 1 })", "blocked: not done later"),
                ("waitForFunction(() => window.pdf, 0, { timeout: 1 })", "blocked: not done later"),
                ("getByText('PDF').innerText({ timeout: 1 })", "blocked: not done later"),
            )
        ),
        acted(
            "/upper.html",
            f"""await page.goto("/login.html");
            await {SAVE}.waitFor({{ timeout: 1 }}).catch(() => {{}});
            await page.goBack(); await {SAVE}.waitFor(); {UPPER}""",
            "passed",
        ),
    ],
    "a feature that the setup builds": [
        acted("/dead.html", SYNCED, EDITED, setup=f"await page.evaluate({BUILD})"),
        *(
            acted("/dead.html", SYNCED, EDITED, setup=setup)
            for setup in (
                f"await page.evaluate(() => addEventListener('click', {FAKE}));"
                "await page.goto('#a')",
                f"await page.addInitScript(() => addEventListener('click', {FAKE})); {RELOAD}",
                f"await page.addInitScript(() => {{ onload = {BUILD} }}); {RELOAD}",
                f'await page.addScriptTag({{ content: "({BUILD})()" }})',
                f"await page.evaluateHandle({BUILD})",
            )
        ),
        loaded(
            "/dead.html",
            "await check('it waited', () => window.tries === 3)",
            "passed",
            setup="await page.waitForFunction(() => (window.tries = (window.tries ?? 0) + 1) > 2)",
        ),
        loaded("/wide.html", FITS, EDITED, setup="await page.$eval('p', (it) => it.remove())"),
        acted("/upper.html", UPPER, "passed", setup=f"await page.evaluate({FAKE}); {RELOAD}"),
        acted("/upper.html", RELOAD + UPPER, "passed", setup=f"await page.evaluate({FAKE})"),
        acted(
            "/upper.html",
            f"await expect({NAME}).toHaveValue('Eve'); {UPPER}",
            "passed",
            setup=f"""await page.addInitScript(() => {{ localStorage.name = "Eve" }}); {RELOAD}
            await page.evaluate(async () => {{
              document.cookie = "a=1"; await fetch("/save", {{ method: "POST" }});
              await new Promise((done) => indexedDB.open("a").addEventListener("success", done));
            }})""",
        ),
    ],
    "a page that will not load": [
        loaded("/none", FITS, "blocked: /none answered 404"),
        loaded("/login.html", FITS, "passed"),
        loaded("/down", FITS, "blocked: /down answered 503"),
        loaded("/loop", FITS, "blocked: TOO_MANY_REDIRECTS"),
        loaded("/login.html", FITS, "passed"),
    ],
    "a save that is seen elsewhere": [
        acted("/add.html", saved("Fig", "await page.goto('/list.html')"), "passed"),
        acted("/add.html", saved("Nut", "await page.goto('/list.html')", "Old"), "blocked"),
        acted("/add.html", "const it = '/list';" + saved("Yam", "await page.goto(it)"), "passed"),
        acted("/add.html", saved("Kale", "await page.goto('/fetched.html')"), "passed"),
        acted("/add.html", saved("Pea", "await page.goto('/fetched.html')", "Old"), "blocked"),
        acted(
            "/add.html",
            saved("Oat", "await page.goto('/save?note=Leek'); await page.goto('/list')", "Leek"),
            "blocked: untouched",
        ),
    ],
}


def judged(verify, sites, cases):
    app, other = sites
    app.files["/flaky"], app.failures["/flaky"] = b"up", [500]
    claims = [
        Claim(
            f"Check {number}",
            script=claim.script.replace("OTHER", other.url),
            setup=claim.setup.replace("OTHER", other.url),
            path=claim.path,
            as_loaded=claim.as_loaded,
        )
        for number, (claim, _) in enumerate(cases)
    ]
    _, report = verify(claims, f"{app.url}/login.html")
    wrong = [
        f"{check['claim']} should be {wanted}, but {check['outcome']}: {check['reason']}"
        for check, (_, wanted) in zip(report["checks"], cases, strict=True)
        for outcome, _, words in [wanted.partition(": ")]
        if check["outcome"] != outcome or words not in check["reason"]
    ]
    assert not wrong, "\n".join(wrong)
    assert not report["blocked"]


def test_the_plainest_of_each(verify, sites):
    judged(verify, sites, [cases[0] for cases in GROUPS.values()])


def test_the_reports_show_the_setup_without_its_secrets(verify, sites, tmp_path):
    setup = """await page.fill("input", "hunter-two"); // Logs in.
        if (false) await page.getByLabel("Password").fill("never-typed");"""
    claim = Claim("It fits", script=FITS, as_loaded=True, setup=setup)
    _, report = verify([claim], f"{sites[0].url}/password.html")
    [check] = report["checks"]
    assert (report["version"], check["outcome"], len(check["steps"])) == (1, "passed", 1)
    assert [step["kind"] for step in check["setup"]["steps"]] == ["input"]
    for name in ("report.json", "report.md", "report.html", "junit.xml"):
        text = (tmp_path / "out" / name).read_text()
        assert "// Logs in." in text and ".first().fill(" in text
        assert "hunter-two" not in text and "never-typed" not in text


def test_a_false_expect_that_ends_the_script_is_not_called_cut_off(verify, sites):
    claim = Claim("It is long", script="expect(await page.title()).toBe('Long')", as_loaded=True)
    _, report = verify([claim], f"{sites[0].url}/dead.html")
    last = report["checks"][0]["steps"][-1]
    assert (last["check"]["held"], last["error"]) == (False, None)


@pytest.mark.slow
@pytest.mark.parametrize("group", GROUPS)
def test_their_relatives(verify, sites, group):
    judged(verify, sites, GROUPS[group][1:])
