"""The command line: settings from flags and variables, then one command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import get_args

from pydantic import ValidationError

from assistant.build import build
from assistant.settings import Settings
from tools.runtime.translations import Problem


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def variable_of(name: str) -> str:
    return f"GRANULE_{name.upper()}"


def make_parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    group = shared.add_argument_group("settings (each also a variable, such as GRANULE_DATA_DIR)")
    for name, field in Settings.model_fields.items():
        if field.annotation is bool:
            group.add_argument(flag_of(name), action="store_true", help=field.description)
        else:
            choices = [choice for choice in get_args(field.annotation) if isinstance(choice, str)]
            group.add_argument(flag_of(name), choices=choices or None, help=field.description)
    parser = argparse.ArgumentParser(
        "granule", parents=[shared], description="With no command, opens the web chat."
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, parents=[shared], help=summary, description=summary)

    command("chat", "chat in the terminal").add_argument(
        "--json", action="store_true", help="read and write JSON lines"
    )
    command("doctor", "check the model, encoder and sandbox")
    return parser


def read_settings(flags: Mapping[str, object], environment: Mapping[str, str]) -> Settings:
    given = {
        name: value
        for name in Settings.model_fields
        if (value := flags.get(name) or environment.get(variable_of(name)))
    }
    try:
        return Settings.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise Problem(
            "cli.bad_setting",
            flag=flag_of(name),
            variable=variable_of(name),
            value=fault["input"],
            fault=fault["msg"],
        ) from error


def run(arguments: argparse.Namespace) -> int:
    settings = read_settings(vars(arguments), os.environ)
    with closing(build(settings, wait_for_download=bool(arguments.command))) as assistant:
        match arguments.command:
            case "chat":
                from assistant.terminal.json_chat import chat_json

                return chat_json(assistant)
            case "doctor":
                from assistant.terminal.doctor import doctor

                return doctor(assistant)
            case _:
                from assistant.ui import serve

                serve(assistant)
                return 0


def main(argv: Sequence[str] | None = None) -> None:
    # The encoder's products are small, and idle BLAS threads would spin on the model's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(run(make_parser().parse_args(argv)))
    except Problem as problem:
        print(problem, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
