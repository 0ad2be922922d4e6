import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearhear.report.mentions import Mentions
from hearhear.spelling import searchable, unaccented

PEOPLE = "May Chen", "José", "Rene Müller", "Will", "Don McKay", "Łukasz", "June", "田中"
MENTIONS = Mentions({name: f"P{n}" for n, name in enumerate(PEOPLE, start=1)})


@pytest.mark.parametrize(
    "text",
    [
        "We launch on the twelfth of May.",
        "On 12 May, May 13th, May the first or in June.",
        "By the end of May, or mid-June 2027.",
        "Let us move the launch to June.",
        "March or May. May twenty-first.",
        "May I add that it will do? Will you check?",
        "Don't do that. Don\u2019t.",
    ],
)
def test_a_date_or_a_verb_is_no_name(text):
    assert MENTIONS.replace(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("May said the twelfth of May suits June.", "P1 said the twelfth of May suits P7."),
        (
            "As proposed by May. I second May. Ask May first.",
            "As proposed by P1. I second P1. Ask P1 first.",
        ),
        ("It is in May's report, in May Chen's words.", "It is in P1's report, in P1's words."),
        ("May, I agree. Will thinks so.", "P1, I agree. P4 thinks so."),
        ("Jose, JOSÉ and Jose\u0301 at the café.", "P2, P2 and P2 at the café."),
        ("René, Muller, Mueller and Lukasz.", "P3, P3, P3 and P6."),
        ("Don's point, McKay.", "P5's point, P5."),
        ("田中さんに賛成です", "P8さんに賛成です"),
    ],
)
def test_a_name_is_found_however_it_is_spelt(text, expected):
    assert MENTIONS.replace(text) == expected


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("田中太郎", "タナカです。では、たなかさんに", "Pです。では、Pさんに"),
        ("山田 花子", "それはやまだ部長が", "それはP部長が"),
        ("佐々木", "ササキさん", "Pさん"),
        ("齋藤", "サイトウさんとサイトーさん", "PさんとPさん"),
        ("長谷川", "はせがわくん", "Pくん"),
        ("井上", "イノウエさん", "Pさん"),
        ("Shōji Hattori", "ハットリさん、しょうじさん", "Pさん、Pさん"),
        ("Jun Ohno", "オオノさんとジュンくん", "PさんとPくん"),
        ("すずき", "スズキさん", "Pさん"),
    ],
)
def test_a_name_is_found_by_its_sound_in_kana(name, text, expected):
    assert Mentions({name: "P"}).replace(text) == expected


def test_an_ordinary_word_that_holds_the_sound_of_a_name_is_left():
    mentions = Mentions({"森": "P1", "Mina Kato": "P2", "Taku": "P3"})
    text = "みなさん、カートのメモリをたくさん使うつもりです。ユーザーさんも。"
    assert mentions.replace(text) == text


def test_names_that_differ_by_an_accent_stay_two_people():
    mentions = Mentions({"José": "P1", "Jose": "P2"})
    assert mentions.replace("José, Jose, JOSE") == "P1, P2, someone"


@given(st.text())
def test_taking_accents_off_moves_no_character(text):
    assert len(unaccented(text)) == len(unicodedata.normalize("NFC", text))


def test_a_search_ignores_accents_case_and_the_kind_of_quote_but_not_another_letter():
    assert searchable("María, DON\u2019T, Straße") == searchable("maria, don't, strasse")
    assert searchable("が") != searchable("か")
