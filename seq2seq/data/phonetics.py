"""A segment's parts and phonetic classes, which let a rare `tʲ` learn from `t` and from `dʲ`."""

import unicodedata

CLASSES = {
    "vowel": "iyɨʉɯuɪʏʊeøɘɵɤoəɛœɜɞʌɔæɐaɶɑɒ",
    "high": "iyɨʉɯuɪʏʊjwɥ",
    "mid": "eøɘɵɤoəɛœɜɞʌɔ",
    "low": "æɐaɶɑɒ",
    "front": "iyɪʏeøɛœæɶjɥ",
    "back": "ɯuʊɤoʌɔɑɒw",
    "rounded": "yʉuʏʊøɵoœɞɔɶɒwɥ",
    "plosive": "pbtdʈɖcɟkɡgqɢʔɓɗʄɠ",
    "fricative": "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮɧ",
    "sibilant": "szʃʒʂʐɕʑʦʣʧʤʨʥ",
    "nasal": "mɱnɳɲȵŋɴ\u0303",
    "rhotic": "rɾɽɹɻʀʁ",
    "lateral": "lɫɭʎʟɬɮ",
    "glide": "jwɥʋɰ\u032f",
    "labial": "pbɓmɱɸβfvʋwɥʷ",
    "alveolar": "tdɗnθðszrɾɹlɫɬɮʦʣ",
    "postalveolar": "ʈɖɳʃʒʂʐɕʑɽɻɭɧʧʤʨʥ",
    "palatal": "cɟʄɲȵçʝjʎɕʑʨʥʲ",
    "dorsal": "kɡgɠŋxɣɰʟqɢɴχʁʀ",
    "guttural": "ʔħʕhɦʰ",
    "voiced": "bdɖɟɡgɢɓɗʄɠβvðzʒʐʑʝɣʁʕɦɮʣʤʥ",
    "voiceless": "ptʈckqʔɸfθsʃʂɕçxχħhɬɧʦʧʨ",
    "long": "ːˑ:",
    "tone": "⁰¹²³⁴⁵˥˦˧˨˩",
}


def features(segment: str) -> set[str]:
    """The segment's letters and marks, and the classes of those."""
    parts = set(unicodedata.normalize("NFD", segment))
    return parts | {name for name, members in CLASSES.items() if parts & set(members)}
