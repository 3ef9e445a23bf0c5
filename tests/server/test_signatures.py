"""What the model is told of a Python function."""

import dataclasses
from typing import Annotated

import pydantic

from tabwire.bridge.functions import Function


@pydantic.dataclasses.dataclass
class Login:
    token: str = "sk-1"


@dataclasses.dataclass
class Account(Login):
    region: str = "sk-2"


class Options(pydantic.BaseModel):
    """How to sync."""

    key: str = pydantic.Field("sk-3", examples=["sk-4"])


def test_no_default_value_is_told():
    def sync(
        account: Account,
        options: Options,
        tag: Annotated[str, pydantic.Field(default="sk-5")],
        token: str = "sk-6",
    ) -> None:
        pass

    assert Function(sync).offer.docs == (
        "sync(account: {token?: string, region?: string}, options: {key?: string} "
        "/* How to sync. */, tag: string, token?: string): Promise<null>"
    )
