from flask import Flask, redirect, request, session

app = Flask(__name__)
app.secret_key = "for tests"


@app.get("/login/<name>")
def login(name):
    session["user"] = name
    return redirect("/static/page.html")


@app.get("/title")
def title():
    from asgi import bridge

    page = bridge.page(request.args["page"], user=session["user"])
    return page.run_sync("return sheet.title").value
