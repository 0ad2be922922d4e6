"""Makes English speech fit to read, by leaving words out. It never adds, changes or reorders one.

Japanese has its own rules, and text in any other language comes through as it is.
"""

import re
from functools import lru_cache

from hearhear.meeting import japanese

_REMEMBERED = 8192  # sentences, since an item is worded afresh whenever a line near it changes
_SLIGHT = frozenset(
    """
    a about actually after again agenda all alright also am an and any anybody anyone anything are
    aren as async at awesome back basically be because been before being bit both but by can
    comment comments cool could d decide did didn discuss do does doesn doing don done each either
    else even everybody everyone exactly fine few first for from get go going gonna good got great
    guess had has have having he hello her here hey hi him his how i if in into is isn it item
    items its itself just kind know last later let like little ll lot m make makes may maybe me mean
    meeting might minutes more move much my need next no nobody not now of offline oh ok okay on
    one ones or other otherwise our out over perfect please point pretty probably question
    questions quick quite re really right s said say second see sense she should so some someone
    something sorry sort sounds still stuff sure t than thank thanks that the their them then
    there these they thing things think this those though thoughts to today too topic topics up us
    ve very wanna want wanted was way we welcome well were what when where whether which who why
    will with won would yeah yep yes you your
    """.split()  # noqa: SIM905
)
_SLIGHT_ELSEWHERE = frozenset(
    """
    aber alles also auch dank danke dann das dem den der die doch ein eine einverstanden es für
    genau gern gerne gut ich ist ja kann klar machen mache mal mit nein nicht noch schon sie so und
    uns wir zu
    acuerdo al así bien bueno claro con de del el en entonces es eso está esto gracias hacemos hago
    la las lo los me muy no para perfecto por pues que se sí un una vale y ya yo
    accord alors bon c ça ce d des donc du en est et fait faire j je l le les m merci non nous
    occupe on ouais oui parfait pas pour très une voilà vous à
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+")
_ENGLISH = re.compile(r"\b(?:the|we|you|I|it|is|to|and|of|for|that|this|with|would|yeah)\b", re.I)
_BYTES_A_WORD = 6  # of a script that has no spaces

_PADDING = r"(?:like|you know|I mean|kind of|sort of|basically|yeah|okay|well|sorry)"
_LEAD_IN = (
    r"(?:okay|ok|yeah|yep|all right|alright|oh|and|also,|so(?! far| many| much)|then"
    r"|(?:yes|well|right|like|I mean|you know|great|good|cool|perfect|awesome|basically|sorry)"
    r"(?=[,.…]))"
)
_BINDS = (
    r"(?:to|of|on|for|with|from|at|about|the|a|an|my|our|their|some|and|or|but|if|whether|is|are"
    r"|was|be|have|has|should|would|could|can|will|we|I|just|regarding|with this|say|asking"
    r"|what|which|how|where)"
)
_OPENS_A_CLAUSE = r"(?:we|i|so|it|but|this|there|they|you|he|she)\b"
_EDITS = [
    (re.compile(pattern, re.IGNORECASE), put)
    for pattern, put in [
        (r"\.\.\.", "…"),
        (r"(?:, )?\b(?:u+m+|u+h+|erm)\b(?!-)[,.…]?", ""),
        (r"\s+", " "),
        (rf"^ ?(?:{_LEAD_IN}(?![\w'-])[,.…!]* )+", ""),
        (rf"\b([^\W\d]+)(?:[,…] {_PADDING})+, \1\b", r"\1"),
        (rf"(?:[,…] {_PADDING})+,", ""),
        (r"(?<![\w'])((?:[^\W\d]|')+(?: (?:[^\W\d]|')+){0,3})(?:[,…] \1(?![\w']))+", r"\1"),
        (r"\b(?:we|I|it|the|a|to)… (?=(?:we|I|it|the|when|whether|if)\b)", ""),
        (r"(?:[,…] (?:yeah|okay|so|like|so yeah))+(?=[.…]?$)", ""),
        (r"\b(?:I|we) (?:can|will|would)[,…]+ (?=(?:I|we)\b)", ""),
        (r"\b(\w{4,}) \w+… (?=\1\b)", ""),
        (r"\b(the|a|I|we|to|of|and|it|in|I \w+|we \w+)(?: \1\b(?!'))+", r"\1"),
        (rf"\b({_BINDS}),(?= )", r"\1"),
        (r"(?<!\d)…(?= \w)", ""),
        (rf"(?-i:\. (?={_OPENS_A_CLAUSE}))", ", "),
        (r"(?-i:(?<!\.\w)(?<!etc)\. (?=[a-z]))", " "),
    ]
]
_CAPITAL_INSIDE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?![\w-])(?! [A-Z\d])")
_NAMES_TOO = "Will", "May", "Don"
_COMMITS = re.compile(
    r"(?:'ll|\b(?:will|shall|should|won't|must|going to|gonna|let's|please|need to|plan (?:on|to)"
    r"|I (?:want|would like) to|decided|decision is|agreed|consensus|approved|carried|carries"
    r"|passes|adopted|rejected|propos(?:e|al is)|suggest|recommend|I move|motion|go with"
    r"|mov(?:e|ing) forward|defer|postpone|revisit|the (?:ask|plan) is))\b",
    re.IGNORECASE,
)
_OFFERS = re.compile(r"\b(?:(?:we|I|they|he|she) (?:can|could|may)|(?:can|could) you)\b", re.I)
_ANOTHER = re.compile(
    r"\b(?:[A-Z][a-z]+|you|he|she|they)(?:'ll| will| may| can| should)\b|[Pp]lease"
)
_FIRST_PERSON = re.compile(r"\b(?:I|me|my|we|us|let's)\b", re.IGNORECASE)
_ON_THE_SPOT = re.compile(
    r"\b(?:share my screen|(?:in|into|to) (?:the|our) chat"
    r"|I(?:'ll| will| can) (?:just )?(?:quickly|present|go next))\b",
    re.IGNORECASE,
)


@lru_cache(_REMEMBERED)
def substance(text: str) -> int:
    """How many of its words say what it is about."""
    if japanese.is_japanese(text):
        return japanese.substance(text)
    words = [word for word in _WORD.findall(text.lower()) if word not in _SLIGHT]
    if not _is_english(text):
        words = [word for word in words if word not in _SLIGHT_ELSEWHERE]
    return sum(
        1 if word.isascii() else max(1, len(word.encode()) // _BYTES_A_WORD) for word in words
    )


def is_thin(text: str) -> bool:
    """Such as "Sure, I can do that", which means nothing without the talk around it."""
    return substance(text) < 2


@lru_cache(_REMEMBERED)
def commitment(sentence: str) -> int:
    """2 if it says what will or should be done, 1 if only what could be, and otherwise 0."""
    if japanese.is_japanese(sentence):
        return japanese.commitment(sentence)
    if not _is_english(sentence):
        return 1
    return 2 if _COMMITS.search(sentence) else 1 if _OFFERS.search(sentence) else 0


def gives_to_another(sentence: str) -> bool:
    """Whether it gives the task to someone else, as "Maria will present it" does."""
    if japanese.is_japanese(sentence):
        return japanese.is_request(sentence)
    return bool(_ANOTHER.search(sentence)) and not _FIRST_PERSON.search(sentence)


def is_on_the_spot(sentence: str) -> bool:
    """What is done within the meeting is no action for its minutes."""
    return bool(_ON_THE_SPOT.search(sentence))


@lru_cache(_REMEMBERED)
def tidy(sentence: str) -> str:
    """Without fillers, repeats, and the marks that a recogniser leaves at each pause."""
    if japanese.is_japanese(sentence):
        return japanese.tidy(sentence)
    if not _is_english(text := sentence):  # "um" is a word in German and Portuguese
        return sentence
    for pattern, put in _EDITS:
        text = pattern.sub(put, text)
    if not (text := _CAPITAL_INSIDE.sub(_lowered, text).strip(" ,")):
        return sentence
    is_lower = text.split()[0].islower()  # "iPhone" stays as it is
    return text[0].upper() + text[1:] if is_lower and text != sentence else text


def _is_english(text: str) -> bool:
    words = _WORD.findall(text.lower())
    return bool(_ENGLISH.search(text)) and 4 * sum(word in _SLIGHT for word in words) >= len(words)


def _lowered(word: re.Match[str]) -> str:
    is_plain = word[0].lower() in _SLIGHT and word[0] not in _NAMES_TOO
    return word[0].lower() if is_plain else word[0]
