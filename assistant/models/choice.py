"""Which backend the settings call for."""

from contextlib import suppress
from dataclasses import replace

from assistant.models.embedded import EmbeddedModel
from assistant.models.failures import explained
from assistant.models.ollama_host import OllamaHost
from assistant.models.openai_compatible import endpoint_at, open_openai
from assistant.models.served import noting
from assistant.models.weights import REPOSITORY, downloaded, find_weights, is_file_name
from assistant.settings import Settings
from tools.runtime.loading import Report, Status
from tools.runtime.model import Model
from tools.runtime.translations import Phrase, Problem


def open_model(settings: Settings, report: Report) -> Model:
    if settings.backend == "none":
        raise Problem("models.switched_off")
    if settings.base_url:
        return open_openai(settings.base_url, settings.model)
    if not (host := _ollama_for(settings)):
        return _open_embedded(settings, report)
    # The client is slow to import, and most starts do not need it.
    from assistant.models.ollama import DEFAULT, NotPulled, open_ollama

    try:
        return open_ollama(host, settings.model, report)
    except NotPulled:
        if settings.model or settings.backend == "ollama":
            raise
    model = _open_embedded(settings, report)
    note = noting(model.info.note, Phrase("models.embedded_instead", default=DEFAULT))
    model.info = replace(model.info, note=note)
    return model


def available_models(settings: Settings) -> list[str]:
    """Models that need no download, each valid as `settings.model`. Cloud models are left out."""
    names = (
        [] if settings.base_url or settings.backend == "ollama" else downloaded(settings.cache_dir)
    )
    with suppress(Problem), explained(server="", revive="", model=""):
        if settings.base_url:
            return list(endpoint_at(settings.base_url).models())
        if settings.backend in ("auto", "ollama"):
            return OllamaHost().installed() + names
    return [] if settings.backend == "none" else names


def _ollama_for(settings: Settings) -> OllamaHost | None:
    if settings.backend == "embedded" or is_file_name(settings.model):
        return None
    host = OllamaHost()
    if settings.backend == "ollama":
        return host
    if not host.answers():
        return None
    if REPOSITORY.fullmatch(settings.model):
        # Ollama's names can have this form too; it means the hub unless Ollama holds the model.
        with explained(server=host.server, revive=host.revive, model=settings.model):
            if not {settings.model, f"{settings.model}:latest"} & set(host.installed()):
                return None
    return host


def _open_embedded(settings: Settings, report: Report) -> EmbeddedModel:
    weights = find_weights(settings.model, settings.cache_dir, report)
    report(Status("starting", weights.name))
    return EmbeddedModel(weights)
