"""LLVM's formatter, for C, C++, Java and C#."""

from dataclasses import dataclass

from clang_format import get_executable

from tools.formatting.findings import Finding
from tools.formatting.programs import pipe
from tools.runtime.languages import extension

STYLES = {"c": "LLVM", "cpp": "LLVM", "java": "LLVM", "csharp": "Microsoft"}
# Includes and usings keep their order, which can matter.
OPTIONS = (
    "IndentWidth: 4, ColumnLimit: 100, AllowShortFunctionsOnASingleLine: Empty,"
    " SortIncludes: Never, SortUsingDeclarations: Never, BreakStringLiterals: false,"
    " FixNamespaceComments: false, ReflowComments: Never"
)


@dataclass(frozen=True)
class ClangFormat:
    language: str
    name = "clang-format"

    def format(self, code: str) -> str | None:
        style = f"--style={{BasedOnStyle: {STYLES[self.language]}, {OPTIONS}}}"
        name = f"--assume-filename=main.{extension(self.language)}"
        done = pipe([get_executable("clang-format"), style, name], code)
        return None if done.returncode else done.stdout.rstrip("\n") + "\n"

    def lint(self, code: str) -> list[Finding]:
        return []
