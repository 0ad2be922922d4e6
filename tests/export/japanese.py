"""A small Japanese corpus, model-written and model-labelled, as ELAN files."""

import random
from xml.etree.ElementTree import Element, ElementTree, SubElement

PROPOSALS = [
    "発売日を来月に延ばしましょう。",
    "会場は駅前のホールにしませんか。",
    "予算を一割増やすべきだと思います。",
    "新しい担当者を二人採用しましょう。",
]
ANSWERS = {
    "賛成": ["賛成です。", "それがいいと思います。", "いい案ですね。"],
    "反対": ["反対です。", "それは無理だと思います。", "費用が高すぎます。"],
    "その他": ["いつからですか。", "もう一度お願いします。"],
}
PEOPLE = "佐藤", "鈴木"
TIER_MAP = """
source = "会議"
language = "ja"
dev = ["m4"]
test = ["m5"]
stances = { "賛成" = "support", "反対" = "oppose", "その他" = "neutral" }
acts = { "相槌" = "backchannel" }
""" + "".join(
    f'[people."{name}"]\nspeech = "{name}"\nstance = "{name}-態度"\nact = "{name}-行為"\n'
    f'importance = ["{name}-重要"]\n'
    for name in PEOPLE
)


def write_elan(folder):
    """Returns the .eaf files and their tier map."""
    (folder / "map.toml").write_text(TIER_MAP, encoding="utf-8")
    for number in range(6):
        document = ElementTree(_meeting(random.Random(number)))
        document.write(folder / f"m{number}.eaf", encoding="utf-8", xml_declaration=True)
    return sorted(folder.glob("*.eaf")), folder / "map.toml"


def _meeting(dice):
    root = Element("ANNOTATION_DOCUMENT")
    order = SubElement(root, "TIME_ORDER")
    tiers = {
        name + kind: SubElement(root, "TIER", TIER_ID=name + kind)
        for name in PEOPLE
        for kind in ("", "-態度", "-行為", "-重要")
    }

    def note(tier, tag, value, **attributes):
        id = f"a{len(root.findall('.//ANNOTATION'))}"
        element = SubElement(
            SubElement(tiers[tier], "ANNOTATION"), tag, attributes, ANNOTATION_ID=id
        )
        SubElement(element, "ANNOTATION_VALUE").text = value
        return id

    def say(name, text, start, end, kind, value):
        for time in start, end:
            SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"t{time}", TIME_VALUE=str(time))
        slots = {"TIME_SLOT_REF1": f"t{start}", "TIME_SLOT_REF2": f"t{end}"}
        said = note(name, "ALIGNABLE_ANNOTATION", text, **slots)
        note(name + kind, "REF_ANNOTATION", value, ANNOTATION_REF=said)

    for turn in range(15):
        speaker, listener = dice.sample(PEOPLE, 2)
        label, at = dice.choice(list(ANSWERS)), 8000 * turn
        say(speaker, dice.choice(PROPOSALS), at, at + 3000, "-重要", "x")
        say(listener, dice.choice(ANSWERS[label]), at + 3500, at + 5000, "-態度", label)
        say(speaker, "うん。", at + 5500, at + 6000, "-行為", "相槌")
    return root
