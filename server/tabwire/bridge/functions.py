"""The app's own Python functions, which run code awaits as `server.name(...)`."""

import functools
import inspect
import json
import typing
from collections.abc import Callable, Iterable
from typing import Any, ParamSpec, TypeVar, cast

from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from ..protocol import ServerFunction
from .page import Page
from .signatures import declaration, written_docs

_Parameter = inspect.Parameter
_P = ParamSpec("_P")
_R = TypeVar("_R")
_READ_ONLY = "_tabwire_read_only"


def read_only(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Marks one of a bridge's functions as changing nothing, so that its calls are not asked about.

    Example:
        Bridge(functions=[refund, read_only(list_orders)])
    """

    def copy(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        return function(*args, **kwargs)

    async def async_copy(*args: _P.args, **kwargs: _P.kwargs) -> Any:
        return await cast(Any, function(*args, **kwargs))

    marked = functools.wraps(function)(
        async_copy if inspect.iscoroutinefunction(function) else copy
    )
    vars(marked)[_READ_ONLY] = True
    return cast(Callable[_P, _R], marked)


class CallError(Exception):
    """Its text goes to the code that called, and so to the model."""


class Function:
    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = getattr(function, "__name__", "")
        if not self.name.isidentifier():
            raise TypeError(f"{function!r} has no name to be called by. Define it with def.")
        self._function = function
        self._hints = typing.get_type_hints(function, include_extras=True)
        self._signature = inspect.signature(function)
        self._parameters: list[tuple[_Parameter, TypeAdapter[Any]]] = [
            (parameter, self._checker(parameter))
            for parameter in self._signature.parameters.values()
            if self._hints.get(parameter.name) is not Page
        ]
        self._declaration = declaration(self.name, self._parameters, self._result_schema())
        about = written_docs(inspect.getdoc(function))
        docs = f"/** {about} */\n{self._declaration}" if about else self._declaration
        self.offer = ServerFunction(
            name=self.name,
            docs=docs,
            summary=about and " ".join(about.partition("\n\n")[0].split()),
            parameters=[parameter.name for parameter, _ in self._parameters],
            read_only=hasattr(function, _READ_ONLY),
        )

    async def call(self, page: Page, arguments: list[Any]) -> Any:
        """Gives JSON. Raises CallError, or whatever the function does."""
        given = {name: page for name in self._signature.parameters if self._hints[name] is Page}
        bound = inspect.BoundArguments(self._signature, given | self._checked(arguments))
        bound.apply_defaults()
        try:
            result = await run_in_threadpool(self._function, *bound.args, **bound.kwargs)
            if inspect.isawaitable(result):
                result = await result
        except HTTPException as refusal:
            raise CallError(f"server.{self.name} refused: {refusal.detail}") from None
        return to_jsonable_python(result, inf_nan_mode="null")

    def _checked(self, arguments: list[Any]) -> dict[str, Any]:
        values, mistakes = {}, []
        if len(arguments) > len(self._parameters):
            mistakes.append(f"it got {len(arguments)} arguments")
        for index, (parameter, checker) in enumerate(self._parameters):
            try:
                if index < len(arguments):
                    values[parameter.name] = checker.validate_json(json.dumps(arguments[index]))
                elif parameter.default is _Parameter.empty:
                    mistakes.append(f"{parameter.name} is missing")
            except ValidationError as error:
                mistakes += [
                    f"{'.'.join(map(str, (parameter.name, *each['loc'])))}: {each['msg']}"
                    for each in error.errors()
                ]
        if mistakes:
            listed = "; ".join(mistakes[:5])
            raise CallError(f"Not called: {listed}. Call it as server.{self._declaration}")
        return values

    def _checker(self, parameter: _Parameter) -> TypeAdapter[Any]:
        place = f"The parameter {parameter.name} of {self.name}()"
        if parameter.kind in (_Parameter.VAR_POSITIONAL, _Parameter.VAR_KEYWORD):
            raise TypeError(f"{place} is starred. Take a list or a model in its place.")
        if parameter.name not in self._hints:
            raise TypeError(f"{place} has no type. Annotate it, so that it can be checked.")
        try:
            checker: TypeAdapter[Any] = TypeAdapter(self._hints[parameter.name])
            checker.json_schema()
        except PydanticUserError as error:
            raise TypeError(f"{place} has a type that cannot come from JSON.") from error
        return checker

    def _result_schema(self) -> dict[str, Any]:
        try:
            return TypeAdapter(self._hints.get("return", Any)).json_schema(mode="serialization")
        except PydanticUserError as error:
            raise TypeError(f"{self.name}() returns a type that cannot become JSON.") from error


def by_name(functions: Iterable[Callable[..., Any]]) -> dict[str, Function]:
    found: dict[str, Function] = {}
    for function in map(Function, functions):
        if found.setdefault(function.name, function) is not function:
            raise ValueError(f"Two functions are named {function.name}. Rename one.")
    return found
