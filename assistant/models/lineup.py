"""The models that Granule chooses by itself, or offers."""

from dataclasses import dataclass

from tools.runtime.model import ModelInfo


@dataclass(frozen=True)
class Granite:
    """One model: Ollama's `tag`, the hub's `repository`, and the size of the download."""

    label: str
    tag: str
    repository: str
    parameters: float
    gigabytes: float

    def name_on(self, backend: str) -> str:
        return self.tag if backend == "ollama" else self.repository


DEFAULT = Granite(
    "Granite 4.0 H-350M", "granite4:350m-h", "ibm-granite/granite-4.0-h-350m-GGUF", 0.34e9, 0.4
)
TWIN = Granite("Granite 4.0 350M", "granite4:350m", "ibm-granite/granite-4.0-350m", 0.35e9, 0.7)
LAST_RESORT = "HuggingFaceTB/SmolLM2-360M-Instruct"
# The transformer 1B is left out: it writes nonsense as F16 and as Q4_K_M.
LARGER = (
    Granite(
        "Granite 4.0 H-1B", "granite4:1b-h", "ibm-granite/granite-4.0-h-1b-GGUF:Q8_0", 1.5e9, 1.6
    ),
    Granite(
        "Granite 4.0 Micro",
        "granite4:micro",
        "ibm-granite/granite-4.0-micro-GGUF:Q4_K_M",
        3.4e9,
        2.1,
    ),
    Granite(
        "Granite 4.0 H-Tiny",
        "granite4:tiny-h",
        "ibm-granite/granite-4.0-h-tiny-GGUF:Q4_K_M",
        6.9e9,
        4.2,
    ),
)
# A model with fewer parameters than this many times the present one's is not worth a download.
WORTHWHILE = 1.5


def next_larger(info: ModelInfo) -> Granite | None:
    """Nothing is offered in place of a model on a server that the user runs elsewhere."""
    if info.backend not in ("embedded", "ollama") or info.remote or not info.parameters:
        return None
    return next((it for it in LARGER if it.parameters > info.parameters * WORTHWHILE), None)
