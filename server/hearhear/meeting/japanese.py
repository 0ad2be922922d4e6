"""How Japanese is phrased. It has no spaces or capitals, and its subject comes before its cue."""
# ruff: noqa: RUF001

import re
from collections.abc import Iterator

_KANA = re.compile("[ぁ-ヿ]")
# Hiragana is mostly grammar, so what a sentence is about is in the other scripts.
_TERM = re.compile(r"[一-鿿々]{1,2}|[ァ-ヿ]{2,}|[A-Za-z\d]+")
_SLIGHT = re.compile(
    "私|僕|皆|今日|本日|議題|話題|質問|意見|大丈夫|了解|承知|以上|最初|最後|一旦|本当|オーケー"
    r"|(?<![一-鿿])[思分願次他何言方件話良感今移続](?![一-鿿])"
)
_FILLER = re.compile(
    r"(?:えー+っ?と*|ええと|えっと|あのー+|うーん)[、…]?|(?:^|(?<=、))(?:あの|まあ|なんか)、"
)
_LEAD_IN = re.compile(r"^(?:(?:はい|うん|ええ)、|(?:それでは|じゃあ|では)(?!な|あり)、?)+")
_COMMITS = re.compile(
    "ましょう|ください|お願い|べき|こと[にと]|決定|決まり|決め|承認|可決|否決|提案|見送|保留|延期"
    r"|予定|(?<!思い)(?<!あり)(?<!ござい)(?<![てで]い)(?<!分かり)(?<!わかり)ます(?!か)"
)
_OFFERS = re.compile("どうで|いかがで|ませんか|ましょうか|でき|ほうが|方が|たいと|もらえ|いただけ")
_QUESTION = re.compile(r"(?:？|(?:です|ます|ません|ょう)か。?)$")
_ANNOUNCES = re.compile(
    r"^(?:(?:次|つぎ|続いて|続きまして|最初|最後|まず|[一二三四五\d]+(?:つ|点|番)目)"
    r"(?:の(?:議題|話題|テーマ))?(?:です[がね]|に|は)?、?)?"
    r"(.+?)(?:の(?:件|話)|について|に関して|に(?:移|入|進))"
)
_IS_NEXT = re.compile(r"^(?:次|最初|最後)(?:の(?:議題|話題|テーマ))?は、?(.+?)です")
_REQUEST = re.compile("(?<!せ)[てで](?:ください|下さい|もらえ|いただけ)|お願い")


def is_japanese(text: str) -> bool:
    return bool(_KANA.search(text))


def substance(text: str) -> int:
    return len(_TERM.findall(_SLIGHT.sub(" ", text)))


def commitment(sentence: str) -> int:
    if _OFFERS.search(sentence) and is_question(sentence):
        return 1
    return 2 if _COMMITS.search(sentence) else 1 if _OFFERS.search(sentence) else 0


def is_request(sentence: str) -> bool:
    return bool(_REQUEST.search(sentence))


def is_question(sentence: str) -> bool:
    return bool(_QUESTION.search(sentence))


def tidy(sentence: str) -> str:
    text = _LEAD_IN.sub("", _FILLER.sub("", sentence)).strip("、 ")
    return text if text.strip("。") else sentence


def subjects(sentence: str) -> Iterator[str]:
    """Yields the subjects that the sentence announces for discussion."""
    if found := _ANNOUNCES.match(sentence) or _IS_NEXT.match(sentence):
        yield found[1]
