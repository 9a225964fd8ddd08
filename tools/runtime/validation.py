"""Why pydantic refused a value, in the user's language. Its own messages are English only."""

from collections.abc import Mapping
from typing import Any

from tools.runtime.translations import Phrase, phrases_of


def reason_for(fault: Mapping[str, Any]) -> Phrase:
    """`fault` is one of a `ValidationError`'s `errors()`."""
    # Such types as `int_type`, `int_parsing` and `int_from_float` all want the same thing.
    names = (fault["type"], fault["type"].partition("_")[0])
    name = next((it for it in names if it in phrases_of("validation")), "other")
    values = dict(fault.get("ctx", {}))
    if name == "literal_error":
        values["expected"] = values["expected"].replace("' or '", "', '")
    return Phrase(f"validation.{name}", **values)
