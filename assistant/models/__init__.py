"""Language models, whichever backend serves them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assistant.settings import Settings
    from tools.runtime.loading import Report
    from tools.runtime.model import Model

# The backends are imported on first use: a command that needs no model should not pay for them.


def open_model(settings: "Settings", report: "Report", picked: str = "") -> "Model":
    """Download and start the model that the settings call for, or raise a `Problem`.

    Where they name none, the one `picked` earlier is preferred to the default.
    """
    from assistant.models import choice

    return choice.open_model(settings, report, picked)


def available_models(settings: "Settings") -> list[str]:
    from assistant.models import choice

    return choice.available_models(settings)
