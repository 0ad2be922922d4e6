"""Finds a name that was captioned in kana, as タナカ or たなかさん is for 田中 or Tanaka.

Names and kana are both reduced to their sound in Latin letters, and compared as that.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from hearhear.spelling import searchable

HONORIFICS = "さん", "様", "さま", "くん", "君", "ちゃん", "氏", "先生", "部長", "課長", "社長"

# Katakana stands apart from the words round it. Hiragana does not, so it needs an honorific.
_KATAKANA = re.compile("[ァ-ヶ][ァ-ヶー]*")
_HONORIFIC = re.compile("|".join(HONORIFICS))
_HIRAGANA_AT_THE_END = re.compile("[ぁ-ゖー]+$")
_ORDINARY_WORDS = "みなさん", "みなさま", "みな様", "たくさん", "おくさん"
_FEWEST_LETTERS, _MOST_KANA, _MOST_KANJI = 3, 8, 3  # in one part of a name
_VOICED = {"k": "g", "s": "z", "t": "d", "h": "b"}
# Unicode names the kana in Nihon-shiki, people write Hepburn, and few of them mark long vowels.
_RESPELLINGS = {
    "sh(?=i)": "s", "sh": "sy", "ch(?=i)": "t", "ch": "ty",
    "tsu": "tu", "fu": "hu", "j(?=i)": "z", "j": "zy", "d(?=[iu])": "z", "m(?=[bpm])": "n",
    "o(?:[ou]|h(?![aiueo]))+": "o", "uu+": "u",
}  # fmt: skip
# How the commonest kanji of family names are read there. A language model wrote this list.
_KANJI = """
    田ta 藤fuji,to 山yama 野no,ya 川kawa 河kawa,ko 木ki 井i 村mura 本moto,hon 中naka 小ko,o
    大o,dai 原hara,wara 島shima 嶋shima 高taka 髙taka 松matsu 佐sa 谷tani,ya,se 沢sawa 澤sawa
    岡oka 橋hashi 崎saki 﨑saki 石ishi 上ue,kami 西nishi 吉yoshi 内uchi,nai 林hayashi 森mori
    宮miya 口kuchi 渡wata 辺nabe,be 邊nabe,be 邉nabe,be 部be,nabe 鈴suzu 伊i 加ka 斎sai 斉sai
    齋sai 齊sai 水mizu 清shi,kiyo 池ike 阿a 安a,an,yasu 下shita,shimo 前mae 後go 長naga,ha,osa
    近kon,chika 坂saka 阪saka 遠en,to 青ao 福fuku 太o,ta 三mi 浦ura 竹take 武take,mu 金kane,kana
    子ko 和wa 柴shiba 酒saka 工ku 横yoko 丸maru 今ima 増masu 塚tsuka 平hira,taira 久ku,hisa 保bo,ho
    千chi 葉ha 岩iwa 桜sakura 櫻sakura 尾o 菊kiku 地chi 杉sugi 新ara,shin,nii 荒ara 菅suga,kan
    市ichi 古furu,ko 北kita 南minami 東higashi,azuma,to 浜hama 濱hama 熊kuma 永naga 秋aki 関seki
    土tsuchi,do 屋ya 矢ya 家ie,ya 樋hi 江e 星hoshi 黒kuro 白shira,shiro 赤aka 堀hori
    望mochi 月tsuki 須su 広hiro 廣hiro 瀬se 成nari 早haya 飯ii 篠shino 根ne 片kata 桐kiri 萩hagi
    荻ogi 辻tsuji 栗kuri 榎eno 伏fushi 見mi 馬ba,ma 場ba 多ta 浅asa 朝asa 富tomi 冨tomi 豊toyo
    奥oku 細hoso 宇u 若waka 植ue 神kami,kan,jin 戸to 倉kura 畑hata 畠hata,hatake 梅ume 深fuka
    足a 立tachi,tate 達tachi 泉izumi 出de,ide 越koshi 牧maki 児ko 玉tama 八ya 柳yanagi 沼numa
    稲ina 垣kaki 笠kasa 春haru 日hi 津tsu 間ma 賀ga 城shiro,jo,ki 比hi 嘉ka 徳toku 元moto 有ari
    米yone 相ai 町machi 岸kishi 塩shio 堤tsutsumi 亀kame 鶴tsuru 鎌kama 門kado 角kado,sumi,tsuno
    寺tera 丹tan,ni 羽ha,wa 花hana 草kusa 茂mo 重shige 末sue 国kuni 里sato 向mukai 手te
    堂do 条jo 波nami 海umi,mi 滝taki 瀧taki 柏kashiwa 桑kuwa 梶kaji 緒o 方kata 甲ka 斐i 志shi
    住sumi 友tomo 光mitsu 天ama 溝mizo 筒tsutsu 合ai 岐ki 名na
"""
_READINGS = {entry[0]: entry[1:].split(",") for entry in _KANJI.split()}
_IRREGULAR = {
    "井上": "inoue", "木下": "kinoshita", "服部": "hattori", "落合": "ochiai", "五十嵐": "igarashi",
}  # fmt: skip


def sounds_of(name: str) -> Iterator[str]:
    """How each part of a name may sound. Of a name in kanji, only the family name is read."""
    for part in re.findall("[a-z]+|[ぁ-ヶー]+", searchable(name)):
        yield from _long_enough(part if part.isascii() else _romanised(part))
    kanji = re.sub("(.)々", r"\1\1", name)
    for end in range(1, _MOST_KANJI + 1):
        if irregular := _IRREGULAR.get(kanji[:end]):
            yield _respelt(irregular)
        choices = [_READINGS.get(each, []) for each in kanji[:end]]
        # Inside a name, a consonant is often voiced: 山田 is Yamada.
        choices[1:] = [[*each, *map(_voiced, each)] for each in choices[1:]]
        for readings in product(*choices):
            yield from _long_enough("".join(readings))


def possible_names(text: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and sound of each stretch of kana that may be a name."""
    for word in _KATAKANA.finditer(text):
        yield *word.span(), _respelt(_romanised(word[0]))
    for honorific in _HONORIFIC.finditer(text):
        end = honorific.start()
        kana = _HIRAGANA_AT_THE_END.search(text, max(end - _MOST_KANA, 0), end)
        if kana and not text.endswith(_ORDINARY_WORDS, 0, honorific.end()):
            for start in range(kana.start(), end - 1):
                yield start, end, _respelt(_romanised(text[start:end]))


def _romanised(kana: str) -> str:
    syllables = (unicodedata.name(each, "").partition("LETTER ")[2].lower() or "-" for each in kana)
    text = re.sub("i?small y", "y", "".join(syllables))
    text = re.sub("small tu(.)", r"\1\1", text)
    return re.sub("(.)-", r"\1\1", text)


def _voiced(reading: str) -> str:
    sound = _respelt(reading)
    return _VOICED.get(sound[0], sound[0]) + sound[1:]


def _respelt(latin: str) -> str:
    for pattern, spelling in _RESPELLINGS.items():
        latin = re.sub(pattern, spelling, latin)
    return latin


def _long_enough(latin: str) -> Iterator[str]:
    if len(sound := _respelt(latin)) >= _FEWEST_LETTERS:
        yield sound
