"""The languages other than English, and where each gets its stop words and its stemmer."""

from functools import partial

import Stemmer

from sidelight.documents.language import ENGLISH, Language, snowball
from sidelight.documents.languages import bulgarian
from sidelight.errors import BadInputError

# By ISO 639-1 code.
# fmt: off
IN_LATIN_LETTERS = {
    "af": "afrikaans", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
    "eo": "esperanto", "es": "spanish", "et": "estonian", "eu": "basque", "fi": "finnish",
    "fr": "french", "ga": "irish", "hr": "croatian", "hu": "hungarian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "lv": "latvian", "nl": "dutch", "no": "norwegian",
    "pl": "polish", "pt": "portuguese", "ro": "romanian", "sk": "slovak", "sl": "slovenian",
    "sr": "serbian", "st": "sesotho", "sv": "swedish", "tr": "turkish", "vi": "vietnamese",
}
IN_OWN_SCRIPT = {
    "ar": "arabic", "bg": "bulgarian", "bn": "bengali", "el": "greek", "fa": "persian",
    "he": "hebrew", "hi": "hindi", "hy": "armenian", "ja": "japanese", "ko": "korean",
    "ne": "nepali", "ru": "russian", "ta": "tamil", "th": "thai", "uk": "ukrainian", "ur": "urdu",
    "yi": "yiddish", "zh": "chinese",
}
# fmt: on
NAMES = IN_LATIN_LETTERS | IN_OWN_SCRIPT
CODES = {name: code for code, name in NAMES.items()}
# What the libraries lack: four languages, and Chinese in traditional characters.
MORE_STOP_WORDS = {
    "nepali": "र को का की मा ले लाई छ छन् हो थियो यो त्यो पनि एक तथा वा तर भने लागि बाट नै हुन्छ",
    "serbian": "а али би био била да до за и из или их је као који која које на не о од па по "
    "са се су то у ће што",
    "tamil": "ஒரு மற்றும் இந்த அந்த இது அது என்று என என்ற உள்ள மேலும் அல்லது ஆனால் அவர் இவை ஆகும் "
    "அவர்கள் என்பது போது வரை பல தான்",
    "yiddish": "די דער דאס דעם און אין איז פון מיט צו א אן ער זי עס זיי ניט אויף פאר האט",
    "chinese": "這 這個 這些 這樣 那個 個 們 我們 你們 他們 她們 它們 為 因為 與 於 對 對於 從 會 "
    "還 還是 說 來 後 時 並 並且 將 讓 當 過 著 裡 沒有 没有 一個 一種 什麼 雖然 關於 由於 許多",
}


def load_language(name: str) -> Language:
    if name not in CODES:
        known = ", ".join(sorted([ENGLISH.name, *CODES]))
        raise BadInputError(f'"{name}" is not one of the languages: {known}')
    if name == "bulgarian":
        return Language(name, bulgarian.STOP_WORDS, bulgarian.stem, for_latin=ENGLISH)
    algorithm = "serbian" if name == "croatian" else name
    return Language(
        name,
        [*_stop_words(name), *MORE_STOP_WORDS.get(name, "").split()],
        partial(snowball, algorithm) if algorithm in Stemmer.algorithms() else str,
        lower=_turkish_lower if name == "turkish" else str.casefold,
        for_latin=ENGLISH if CODES[name] in IN_OWN_SCRIPT else None,
        capitalises_nouns=name == "german",
    )


def _stop_words(name: str) -> list[str]:
    """bm25s's lists are of function words. The others also have words such as "time" and "war"."""
    import stopwordsiso
    from bm25s import stopwords

    short = (
        () if name in ("chinese", "korean") else vars(stopwords).get(f"STOPWORDS_{name.upper()}")
    )
    return list(short or stopwordsiso.stopwords("hr" if name == "serbian" else CODES[name]))


def _turkish_lower(word: str) -> str:
    return word.replace("I", "ı").replace("İ", "i").casefold()
