"""Finding the snippet tools' arguments in a request. Explicit syntax outranks marked words."""

import re
import unicodedata
from typing import Any

from tools.arithmetic.numerals import ORDINALS, with_digits
from tools.library.words import keywords
from tools.runtime import languages
from tools.runtime.request import Request, code_arguments, trimmed

LONGEST_READ = 2000
QUOTED = r"""["“「『《`]([^"”」』》`\n]+)["”」』》`]|(?<![a-z])['‘]([^'’\n]+)['’](?![a-z])"""
SAYS = r"\s*(?:[:：=]|就?(?:设为|设成|写上|打上|叫做|[是为用写打叫填]))\s*"
INTRODUCERS = {
    "tags": rf"\btags?{SAYS}|标签{SAYS}",
    "title": rf"\b(?:title|name){SAYS}|(?:标题|名字|名称){SAYS}|命名为|[取起]名[叫为]?",
    "category": rf"\bcategory{SAYS}|(?:分类|类别){SAYS}",
}
LOOSE_INTRODUCERS = {
    "tags": r"\btag(?:s|ged)?(?: it| this| that)?(?: as| with)? |标签 ",
    "title": r"\b(?:call it|name it|title it|called|named|titled|title) |标题 ",
    "category": r"\bcategory |分类 ",
}
LABEL_END = r"(?=[,，]?\s*(?:and |with )?(?:\b(?:tag|title|name|call|category)|标签|标题|分类)|[。;；!！?？\n]|\.(?!\w)|$)"
COURTESY = re.compile(
    r"[\s,，]*(?:\b(?:please|pls|plz|thanks|thx|for me)|谢谢|就行|就好|[吧啊哈呀])\W*$", re.I
)
HASHTAG = re.compile(r"(?<![\x21-\x7e])#([^\W\d][\w+.-]*)")
SAME_TAG = re.compile(
    r"\b(?:that|this|the same|those|these) tags?\b|(?:[这那][个些]|(?:同样|相同|刚才|同一个)的?)标签",
    re.I,
)

NUMBER = r"(?<![\w.])(\d{1,18})(?!\w|\.\d)"
NUMBERED = re.compile(
    rf"(?:#|\bno\.?|\bnumber|\bid|\bsnip+ets?|\bentry|\bitem|片段|编号|序号|第)[ :#是为]*{NUMBER}|{NUMBER} ?号",
    re.A,
)
POSITION = re.compile(
    rf"\b({'|'.join(ORDINALS)})\b|(\d+)(?:st|nd|rd|th)\b|第 ?(\d+)(?! ?[号\d])", re.A
)
COUNTED = re.compile(
    r"(?:\b(?:last|first|all|top|oldest|newest)|[前后近]) ?\d|(?<![第\d ]) ?\d+ ?(?:[个条段天]|snippets|days)"
)
SPARES = re.compile(
    r"\b(?:except|all but|all of|everything|other than|(?:don.?t|do not|never) (?:delete|remove))\b"
    r"|除了[^，,]*[都全外]|全部|(?:别|不要)删",
    re.I,
)
POINTS_BACK = re.compile(
    r"\b(?:it|that|this|last|latest|just|previous)\b|[这那它刚]|上一|最后", re.I
)


def saving(request: Request) -> dict[str, Any]:
    if not (arguments := code_arguments(request)):
        return {}
    labels = {name: _label(request, name) for name in ("title", "category")}
    return arguments | _given(tags=_tags(request), **labels)


def searching(request: Request) -> dict[str, Any]:
    query = _description(request) or " ".join(_tags(request))
    # In "code that connects to MySQL" the language is the subject, and no filter.
    language = languages.named_in(_prose(request).replace(query, " ")) if query else ""
    return _given(query=query or " ".join(keywords(_prose(request))), language=language)


def listing(request: Request) -> dict[str, Any]:
    tag, category = next(iter(_tags(request)), ""), _label(request, "category")
    rest = _prose(request).replace(tag, "").replace(category, "")
    return _given(tag=tag, category=category, language=languages.named_in(rest))


def deleting(request: Request) -> dict[str, Any]:
    """An `id` only where the request leaves no doubt; anything else is a `query` to choose from."""
    if SPARES.search(_prose(request)):
        return {}
    ids = _ids(request)
    if len(ids) == 1:
        return {"id": ids[0]}
    if ids:
        return {"query": " ".join(f"#{id}" for id in ids)}
    prose = _prose(request)
    described = " ".join(keywords(prose.replace("second thought", "")))
    description, last = _description(request), request.focus.snippet_id
    if last is not None and not description and POINTS_BACK.search(prose):
        # Words that are left over may describe another snippet, so the user chooses.
        return {"query": f"#{last} {described}"} if described else {"id": last}
    return _given(query=description or described)


def restoring(request: Request) -> dict[str, Any]:
    return _given(id=next(iter(_ids(request)), None))


def _prose(request: Request) -> str:
    return request.prose[:LONGEST_READ]


def _given(**arguments: object) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value}


def _stated(prose: str, introducer: str) -> str:
    found = re.search(rf"(?:{introducer})\s*(.+?){LABEL_END}", prose, re.I | re.A)
    return COURTESY.sub("", found[1]) if found else ""


def _label(request: Request, name: str) -> str:
    prose = _prose(request)
    stated = _stated(prose, INTRODUCERS[name])
    loose = _stated(prose, LOOSE_INTRODUCERS[name])
    if quoted := re.match(QUOTED, stated or loose):
        return quoted[1] or quoted[2]
    return trimmed(
        re.split("[,，]", stated)[0] or request.span(name) or re.split("[,，]", loose)[0]
    )


def _tags(request: Request) -> list[str]:
    prose = _prose(request)
    if SAME_TAG.search(prose):
        return request.focus.tags
    marked = [tag for span in request.spans.get("tags", ()) for tag in _listed(span)]
    stated = _listed(_stated(prose, INTRODUCERS["tags"]))
    tags = HASHTAG.findall(prose) or stated or marked
    tags = tags or _listed(_stated(prose, LOOSE_INTRODUCERS["tags"]))
    if not tags and (
        before := re.search(r"(?:打上?个?|加上?个?|带有?) ?([^，,。]+?) ?的?标签", prose)
    ):
        tags = _listed(before[1])
    return list(dict.fromkeys(filter(None, map(trimmed, tags))))


def _listed(text: str) -> list[str]:
    """The items of a list, up to the first that reads as a new clause."""
    if quoted := re.findall(QUOTED, text):
        return ["".join(groups) for groups in quoted]
    text = re.sub("(?<=[^目])的.*", "", text)
    separators = r"\s*(?:[,，、/]|\band\b|&| \+ |[和跟](?=.))\s*"
    items = [item for item in re.split(separators, text.strip()) if item]
    if len(items) == 1 and not re.search(r"\b(?:for|so|in|to|and)\b", text):
        return text.split()
    tags = []
    for item in items:
        words = re.split(r" (?:for|so|in|to|because) ", item)[0]
        if tags and (
            len(words.split()) > 2
            or " ".join(keywords(words)) != " ".join(re.findall(r"[^\W_]+", words))
        ):
            break
        tags.append(words)
    return tags


def _description(request: Request) -> str:
    prose = _prose(request)
    if SAME_TAG.search(prose):
        return " ".join(request.focus.tags)
    if quoted := re.search(QUOTED, prose):
        return quoted[1] or quoted[2]
    marked = " ".join(map(trimmed, request.spans.get("query", ())))
    return marked if keywords(marked) else ""


def _ids(request: Request) -> list[int]:
    """The snippets named by number. A count ("the last 3") or a subject ("HTTP 404") names none."""
    prose = unicodedata.normalize("NFKC", _prose(request)).lower()
    # "One" is nearly always a pronoun here, and 一 part of 一下 or 一个.
    prose = re.sub(
        r"(?<!snippet )(?<!number )(?<!ty[ -])\bone\b(?! hundred)|(?<![第十百零号段])一(?![号十百千])",
        " ",
        prose,
    )
    prose = with_digits(prose)
    if position := POSITION.search(prose):
        place = ORDINALS.get(position[1]) or int((position[2] or position[3])[:18])
        meant = position[3] or request.span("id") or not keywords(POSITION.sub(" ", prose))
        if not meant or _description(request) or len(POSITION.findall(prose)) > 1:
            return []
        shown = request.focus.snippets_shown
        return shown[place - 1 : place] if shown else [place]
    numbers = [int(number) for number in re.findall(NUMBER, prose, re.A)]
    named = [int(found[1] or found[2]) for found in NUMBERED.finditer(prose)]
    if not named and COUNTED.search(prose):
        return []
    marked = with_digits(" ".join(request.spans.get("id", ())).lower())
    bare = all(word.isdigit() for word in keywords(prose))
    if named or bare or any(str(number) in re.findall(r"\d+", marked) for number in numbers):
        listed = re.search(r"\d ?号?(?:,|、|-|and|to|[ 和跟到])+(?:#|snippet )?\d", prose)
        return list(dict.fromkeys(numbers if listed or not named else named))
    return []
