"""Tool calls through a real Ollama: native, and through a schema, with the same weights.

    python -m benchmarks.tool_calls [--only native]

It starts its own Ollama and imports Granite-4.0-350M. To score another model, run
`granule doctor --model NAME`.
"""

import argparse
import os
import statistics
from dataclasses import replace

from assistant.build import build
from assistant.models.scoring import score_calls
from assistant.settings import Settings
from tests.ollama_server import OllamaServer
from tools.runtime.context import Context


def report(path, scores):
    tokens = [sum(r.prompt_tokens + r.reply_tokens for r in score.replies) for score in scores]
    print(
        f"{path}: of {len(scores)},"
        f" valid {sum(score.call is not None for score in scores)},"
        f" right tool {sum(score.right_tool for score in scores)},"
        f" right arguments too {sum(score.right for score in scores)};"
        f" parsed by Ollama {sum(any(r.calls for r in score.replies) for score in scores)},"
        f" retried {sum(len(score.replies) > 1 for score in scores)};"
        f" median {statistics.median(tokens):.0f} tokens,"
        f" {statistics.median(score.seconds for score in scores):.1f} s",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["native", "schema"])
    parser.add_argument("--threads", type=int, default=0, help="by default Ollama chooses")
    arguments = parser.parse_args()
    with OllamaServer() as server:
        os.environ["OLLAMA_HOST"] = server.host
        name = server.add_granite("granite4:350m-benchmark", arguments.threads)
        print(name)
        assistant = build(Settings(backend="ollama", model=name))
        context = Context(assistant.services)
        if not context.model.info.supports_tools:
            raise SystemExit("Ollama found no tools in the template")
        for path in [arguments.only] if arguments.only else ["native", "schema"]:
            context.model.info = replace(context.model.info, supports_tools=path == "native")
            scores = []
            for score in score_calls(context, assistant.tools):
                scores.append(score)
                print(f"  {'right' if score.right else 'wrong'} {score.call}", flush=True)
            report(path, scores)


if __name__ == "__main__":
    main()
