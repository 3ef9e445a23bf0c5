"""Requests as people type them, each graded by a program on what the app shows afterwards."""

from . import analyst_tasks, app_tasks, basemap_tasks, data_tasks, library_tasks, newsroom_tasks
from .task import Task

EVERYDAY: list[Task] = [*basemap_tasks.TASKS, *data_tasks.TASKS, *app_tasks.TASKS]
HARD: list[Task] = [*newsroom_tasks.TASKS, *analyst_tasks.TASKS, *library_tasks.TASKS]
TASKS = [*EVERYDAY, *HARD]

HELD_OUT = frozenset(task.id for task in EVERYDAY[3::4])
"""Every fourth task. Their failures are not read when the hints or instructions are tuned."""
