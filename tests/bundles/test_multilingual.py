"""The multilingual model on everyday replies, which were written apart from its training data.

In replies/, a statement is followed by replies that support (+), oppose (-) or do neither (=).
"""

from pathlib import Path

import pytest

from hearhear.bundles import load_bundle
from tests.meeting.talk import Talk

LABELS = {"+": "support", "-": "oppose", "=": "neutral"}


@pytest.fixture(scope="module")
def bundle():
    return load_bundle()


@pytest.mark.parametrize("language", ["de", "es", "fr", "ja"])
def test_plain_replies_come_out_as_people_mean_them(bundle, language):
    file, right, wrong = Path(__file__).parent / "replies" / f"{language}.txt", [], []
    for exchange in file.read_text(encoding="utf-8").split("\n\n"):
        statement, *replies = exchange.splitlines()
        for reply in replies:
            talk = Talk(bundle, language=language)
            talk.say("Ana", statement)
            response = talk.say("Ben", reply[2:])
            label = talk.last("stance").get(response, {"label": "neutral"})["label"]
            (right if label == LABELS[reply[0]] else wrong).append(f"{reply}: {label}")
    assert len(right) >= 0.85 * (len(right) + len(wrong)), wrong


def test_a_japanese_action_has_its_owner_and_date(bundle):
    talk = Talk(bundle, people=("山田", "佐藤 花子", "鈴木"), language="ja")
    talk.say("鈴木", "屋根の修理は見積もりがまだ来ていません。")
    action = talk.say("山田", "では佐藤さん、来週の金曜日までに見積もりを取ってください。")
    talk.say("佐藤 花子", "はい、承知しました。")
    talk.finish()
    row = talk.last("importance")[action]
    assert (row["tag"], row["owner"], row["due"]) == ("action", "佐藤 花子", "来週の金曜日まで")


@pytest.mark.parametrize("sound", ["はい。", "うん。", "ええ。", "なるほど。", "うん、はい。"])
def test_a_listening_sound_is_not_support(bundle, sound):
    talk = Talk(bundle, language="ja")
    talk.say("Ana", "会議を金曜日に移しましょう。")
    response = talk.say("Ben", sound)
    assert talk.last("stance").get(response, {"label": "neutral"})["label"] == "neutral"


@pytest.mark.parametrize(
    ("words", "outcome"),
    [
        ("では、それで行きましょう。", "accepted"),
        ("では、今回は見送ることにします。", "refused"),
        ("では、来週あらためて決めましょう。", "deferred"),
    ],
)
def test_a_japanese_decision_has_its_outcome(bundle, words, outcome):
    talk = Talk(bundle, language="ja")
    talk.say("Ana", "冬の前にボイラーを交換しましょう。")
    talk.say("Ben", "費用がちょっと難しいですね。")
    said = talk.say("Cy", words)
    talk.say("Ana", "わかりました。")
    talk.finish()
    assert talk.last("importance")[said]["outcome"] == outcome
