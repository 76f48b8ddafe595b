"""What the schemas of users' files share: field types, and a failed check as a message."""

from typing import Annotated, Literal

from pydantic import Field, GetPydanticSchema, ValidationError

from cipherwatt.base.cores import CORES
from cipherwatt.base.names import NAME_PATTERN, RECORDING_PATTERN

Name = Annotated[str, Field(pattern=NAME_PATTERN)]
RecordingName = Annotated[str, Field(pattern=RECORDING_PATTERN)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
CoreName = Annotated[str, GetPydanticSchema(lambda _, schema: schema(Literal[*CORES]))]


def problems(error: ValidationError, *place: str) -> str:
    """Each key that is wrong and why, such as `targets.a.core: Field required`."""
    keys = (".".join(map(str, [*place, *problem["loc"]])) for problem in error.errors())
    causes = (problem["msg"] for problem in error.errors())
    return "; ".join(
        f"{key}: {cause}".removeprefix(": ") for key, cause in zip(keys, causes, strict=True)
    )
