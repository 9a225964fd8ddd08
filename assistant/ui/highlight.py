"""Code as HTML whose text is exactly the code, so that copying it loses nothing."""

import re
from functools import lru_cache

from markupsafe import Markup, escape
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.lexers.special import TextLexer
from pygments.token import Token
from pygments.util import ClassNotFound

# More than this would slow the page. The rest is there to copy, but is not laid out.
SHOWN_CHARACTERS = 20_000

# The narrowest family that a token belongs to names its CSS class.
KINDS = {
    Token.Comment: "comment",
    Token.Keyword.Constant: "number",
    Token.Keyword: "keyword",
    Token.Operator.Word: "keyword",
    Token.Name.Tag: "keyword",
    Token.String: "string",
    Token.Number: "number",
    Token.Name.Function: "name",
    Token.Name.Class: "name",
    Token.Name.Decorator: "name",
    Token.Name.Builtin: "builtin",
    Token.Name.Exception: "builtin",
    Token.Generic.Inserted: "added",
    Token.Generic.Deleted: "removed",
    Token.Generic.Subheading: "comment",
}


def highlight(code: str, language: str = "") -> Markup:
    shown, rest = code[:SHOWN_CHARACTERS], code[SHOWN_CHARACTERS:]
    html = "\n".join(highlight_lines(shown, language))
    return Markup(f"{html}<span hidden>{_exact(rest)}</span>" if rest else html)


@lru_cache(maxsize=128)
def highlight_lines(code: str, language: str) -> tuple[Markup, ...]:
    """Each line is whole HTML, also inside a string or comment that spans several."""
    # `get_tokens` would change line ends, and lexers expect a final one.
    tokens = [token[1:] for token in _lexer(language).get_tokens_unprocessed(code + "\n")]
    if "".join(text for _, text in tokens) != code + "\n":
        tokens = [(Token.Text, code + "\n")]
    html = []
    for token, text in tokens:
        kind = next((KINDS[family] for family in reversed(token.split()) if family in KINDS), "")
        escaped = _exact(text)
        html.append(
            re.sub(".+", rf'<span class="t-{kind}">\g<0></span>', escaped) if kind else escaped
        )
    return tuple(map(Markup, "".join(html).split("\n")[:-1]))


def _exact(text: str) -> str:
    """A browser reads a bare carriage return as a line feed."""
    return str(escape(text)).replace("\r", "&#13;")


def _lexer(language: str) -> Lexer:
    try:
        return get_lexer_by_name(language, startinline=True) if language else TextLexer()
    except ClassNotFound:
        return TextLexer()
