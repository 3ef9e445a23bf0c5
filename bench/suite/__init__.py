"""Requests as people type them, each graded by a program on what the app shows afterwards."""

from . import app_tasks, basemap_tasks, data_tasks
from .task import Task

TASKS: list[Task] = [*basemap_tasks.TASKS, *data_tasks.TASKS, *app_tasks.TASKS]

HELD_OUT = frozenset(task.id for task in TASKS[3::4])
"""Every fourth task. Their failures are not read when the hints or instructions are tuned."""
