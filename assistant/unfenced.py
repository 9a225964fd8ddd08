"""Finds code that was typed or pasted without a fence, on its own lines or inside a sentence."""

import re

from tools.runtime.translations import HAN

# Only a line's start is examined, so time is linear in the paste however long its lines are.
WIDTH = 600

QUOTED = r""""(?:\\.|[^"\\])*"|(?<![a-z]{2})'(?:\\.|[^'\\])*'|`[^`]*`"""
COMMENT = re.compile(r"(^|\s)(#|//|/\*|-- |<!--).*")
COMMANDS = (
    "sudo|git|docker|kubectl|curl|wget|ssh|scp|rsync|tar|grep|rg|find|awk|sed|du|df|ls|cd|cat|echo"
    "|rm|mv|cp|mkdir|chmod|chown|ps|kill|lsof|pip3?|npm|npx|apt|apt-get|brew|sort|tail|head|wc|ln"
    "|ffmpeg|openssl|systemctl|journalctl|python3?|netstat|ss|xargs|jq|history|conda|cargo|uniq"
)
SHELL = rf"(?:{COMMANDS})(?: [!-~]+){{0,3}}? (?:--?[a-zA-Z0-9]|[|>\"'$*]|\.?/\w)"
SQL = (
    r"(?i:select (?:[\w.]*[*,(].{0,300}?|(?:distinct )?[\w.]+) from \w|insert into \w+ ?(?:\(|values)"
    r"|update \w+ set \w+ ?=|delete from \w+ where|create (?:table|index) [\w ]+\(|with \w+ as \()"
)
STATEMENT = (
    r"(?:async )?def \w+ ?\([^)]*\)(?: ?-> ?[\w\[\], ]+)?: ?(?:$|[ -~])|lambda[\w ,*]*:"
    r"|(?:const|let|var) [\w$\[{][\w$, \]}:<>\[]* ?=|(?:fn|func|function) ?\w* ?\([^)]*\)[^{]{0,30}\{"
    r"|(?:for|while|if) ?\(.{1,80}\) ?\{|for [\w, ]+ in [!-~][ -~]{0,60}?(?::|; ?do) "
    r"|(?:from [\w.]+ )?import [\w., ]+;|class \w+(?:\(\w*\))?:"
    r"|\w+(?:, ?\w+)* ?:?= ?(?:lambda|[\w.]*[(\[{].{0,200}?[)\]}][^ ,.?\u3000-\uffff]|[\w.]+[(\[]"
    r"|[(\[{].{0,100}?(?: for |=>)|[^;\u3000-\uffff]{1,60};|\w+(?:, ?\w+)+$)"
    r"|(?:print|sorted|list|dict|set|len|map|filter|zip|any|all|sum|max|min|reduce)\((?![\d ,.]*\))"
    r"|[\[{(][^\[{(]{1,60}(?:\(.{0,40}\))? for \w[\w, ]* in |\w+\[-?\w*:-?\w*:?-?\w*\]|\[\.\.\.\w"
    r"|(?:[a-zA-Z_$][\w$]*|\[[^\]]*\]|'[^']*'|\"[^\"]*\")(?:\.[a-zA-Z_]\w*)+\((?!\)(?![.;]))"
)
START = re.compile(rf"(?<![\w.$])(?:(?P<words>{SHELL}|{SQL})|{STATEMENT})", re.ASCII)
TOKEN = re.compile(rf"{QUOTED}|[\w$]+|\S", re.ASCII)

KEYWORDS = (
    "def|class|return|import|from|as|for|in|if|elif|else|while|with|not|and|or|is|lambda|yield|await"
    "|async|raise|assert|del|global|pass|break|continue|const|let|var|function|new|typeof|of|throw"
    "|export|default|public|private|static|final|void|int|long|unsigned|char|double|float|bool|fn"
    "|mut|pub|func|package|use|using|namespace|type|struct|interface|extends|implements|throws"
    "|end|do|done|fi|then|esac|echo|puts|print|require|case|try|range"
)
KEYWORD = re.compile(KEYWORDS)
BARE_CODE = re.compile(
    r"(?:end|fi|esac|pass|else|do|then|EOF|(?:package|puts|return|print) \w+|import \w+(?: as \w+)?"
    r"|(?:from \w+ )?import \w+(?:, ?\w+)*|from [\w.]+ import .*|import .* from .*)$"
    r"|(?:SELECT|FROM|WHERE|JOIN|LEFT|INNER|GROUP|ORDER|HAVING|LIMIT|AND|RUN|COPY|CMD|WORKDIR)\b"
    r"|(?:group by|order by|(?:left |inner )?join \w+(?: \w+)? on|limit \d|where [\w.]+ ?[<>=!]"
    r"|from \w+(?: \w{1,2})?$|select [\w.*]+(?:,|$)|(?:git|docker|kubectl|npm|pip) \w+(?: \S+)?$)"
)
# English words that a shell command or a query does not go on with.
SENTENCE = re.compile(
    r" (?:<-|←|—|- |-- [a-z]+ [a-z]|\.\.\. )|[?,.](?= [A-Za-z]+ [a-z]+(?: [a-z]+)?(?<! as)(?<! from)"
    r"(?<! desc)(?<! asc)(?: (?:this|it|that|you|me|do)\b))|\?(?: |$)"
    r"| (?:do(?:es|ing)?(?=\W*$| (?:here|exactly|again)\b)|mean|what|what's|why|how|this|that|it|i"
    r"|please|pls|plz|can|could|(?:\w+ ){1,2}?(?:this|it|that|me)|actually|tagged|to my|as a)\b(?![-./=])",
    re.I,
)


def find_code(text: str) -> tuple[int, int] | None:
    """Where the code in `text` starts and ends. Prose is peeled off only around it, never inside."""
    lines = [line for line in re.finditer(r"[^\r\n]+", text) if line[0].strip()]
    spans = (span for line in lines if (span := _code_in(line)))
    first = next(spans, None)
    if not first:
        return None
    last = next(span for line in reversed(lines) if (span := _code_in(line)))
    # `done` closes a shell loop, though alone it is an English word.
    closing = re.compile(r"\r?\ndone(?=\r?\n|$)").match(text, last[1])
    return first[0], closing.end() if closing else last[1]


def _code_in(line: re.Match[str]) -> tuple[int, int] | None:
    text = line[0][:WIDTH]
    found = START.search(text)
    if text[0] in " \t" and not _reads_as_prose(text):
        return line.span()
    if found and (not found.start() or _reads_as_prose(text)):
        end = _end_of_words(text, found) if found["words"] else _end_of_statement(text, found)
        # What follows the code must be a remark; otherwise the scanner merely lost its way.
        remark = COMMENT.sub("", text[end:])
        whole = len(text) == WIDTH or not (
            HAN.search(remark) or (_reads_as_prose(remark) and re.search(r"[A-Za-z?]", remark))
        )
        if whole and (not found.start() or not re.fullmatch(r"\W+", remark)):
            return line.start() + found.start(), line.end()
        return line.start() + found.start(), line.start() + len(text[:end].rstrip(" ,"))
    return None if _reads_as_prose(text) else line.span()


def _reads_as_prose(line: str) -> bool:
    bare = COMMENT.sub("", re.sub(QUOTED, '""', line)).strip()
    if not bare or line.lstrip().startswith(("<", "* ", "*/", '"""')) and "<-" not in line:
        return False
    if HAN.search(bare):
        return not re.match(r"\w+ ?=|(def|for|if|while|return|class) |[a-z.]+\(.*[)）]$", bare)
    if BARE_CODE.match(bare):
        return False
    if bare.endswith(("{", "}", ";")) and not re.match(r"([a-z']+ ){3}|[\w ]+: ", bare):
        return False
    if re.fullmatch(r"[\d\s.,+\-*/^%()=?x×÷!]+", bare) and re.search(r"\d", bare):
        return not re.match(r"x ?=", bare) and line[0] not in " \t"
    if re.match(r"(else|try|finally|except.*|(class|if|elif|while) \w+|for .* in \w+):$", bare):
        return False
    if not re.search(r"[=(){}\[\];|<>$@\\]|\w\.\w+\.|^[\w-]+: \S+$", bare):
        return line[0] not in " \t" or len(bare.split()) > 5
    # Code seldom sets two plain words side by side, unless one is a keyword.
    outside = re.sub(r"\([^()]*\)", "()", bare)
    pairs = re.findall(
        r"(?<![\w.$-])(?=([A-Za-z']+|(?<=\()\))[,:]? +([A-Za-z']+)(?![\w.]))", outside
    )
    plain = [pair for pair in pairs if not any(KEYWORD.fullmatch(word) for word in pair)]
    declares = re.match(r"[\w<>\[\], ]+ ?= |\w+: \w|[A-Z]\w* \w+ ?=", bare) and len(plain) < 2
    opens_plainly = re.match(r"([A-Za-z']+)[,:]? +[A-Za-z\d]", bare)
    opener = bool(opens_plainly and not KEYWORD.fullmatch(opens_plainly[1]))
    return (bool(plain) or opener) and not (
        declares and " = " in bare and bare.count(" ", 0, bare.index(" = ")) < 3
    )


def _end_of_words(text: str, found: re.Match[str]) -> int:
    """A shell command or a query runs until the sentence resumes."""
    masked = re.sub(QUOTED, lambda quoted: "0" * len(quoted[0]), text)
    foreign = re.compile(r"[^\x00-\x7f]|(?<=;) (?!do|then)").search(masked, found.end() - 1)
    resumed = SENTENCE.search(masked, found.end())
    while resumed and masked[resumed.start() - 1] in "|&":
        resumed = SENTENCE.search(masked, resumed.start() + 1)
    return min((stop.start() for stop in (foreign, resumed) if stop), default=len(text))


def _end_of_statement(text: str, found: re.Match[str]) -> int:
    """A statement runs until, outside brackets, a word follows a finished expression."""
    depth, end, finished = 0, found.start(), False
    for token in TOKEN.finditer(text, found.start()):
        word, rest = token[0], text[token.start() :]
        operand = word[-1].isalnum() or word[-1] in "_$\"'`"
        if depth <= 0:
            keyword = KEYWORD.fullmatch(word) and (not finished or re.search(r"[:(=]| else ", rest))
            spaced = token.start() > end
            if (
                not word[0].isascii()
                or re.match(r"<- |- [a-z]+ [a-z]|-- |[.?](?: [A-Za-z]+ [a-z]|$)|#|//", rest)
                or (
                    word in ",;"
                    and re.match(r". [A-Za-z']+ [a-z']+(?: [a-z]|\W*$)", rest)
                    and not KEYWORD.fullmatch(rest.split()[1])
                )
                or (finished and operand and spaced and not keyword)
            ):
                return token.end() if word == ";" else end
        depth += (word in "([{") - (word in ")]}")
        finished = (operand and not KEYWORD.fullmatch(word)) or word in ")]}"
        end = token.end()
    return end
