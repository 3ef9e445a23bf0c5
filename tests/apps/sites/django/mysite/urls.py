from django.contrib import auth
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.static import serve

from .asgi import bridge, chat


def login(request, name):
    auth.login(request, auth.get_user_model().objects.create(username=name))
    return redirect("/static/page.html")


def title(request):
    page = bridge.page(request.GET["page"], user=request.user)
    return HttpResponse(page.run_sync("return sheet.title").value)


urlpatterns = [
    path("chat", chat),
    path("title", title),
    path("login/<name>", login),
    path("static/<path>", serve, {"document_root": "static"}),
]
