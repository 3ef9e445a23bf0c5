from fastapi import FastAPI
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

app = FastAPI()
app.mount("/static", StaticFiles(directory="static"))


def user_of(request):
    return request.cookies.get("user")


@app.get("/login/{name}")
def login(name: str):
    return RedirectResponse("/static/page.html", headers={"Set-Cookie": f"user={name}; Path=/"})
