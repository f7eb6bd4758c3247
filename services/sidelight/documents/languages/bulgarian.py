"""Bulgarian, which Snowball lacks: its function words, and a stemmer for nouns and adjectives."""

import re

_STOP_WORDS = """а аз ако бе без беше би бил била били било бъдат бъде бяха в вас ваш ваша вече ви
вие все всеки всички всичко всяка всяко във въпреки върху г ги го да дали до докато дори друг друга
други друго е един една едни едно за зад заради затова защо защото и из или им има имат й ѝ как
каква какви какво както какъв като кога когато което кои които кой който колко която къде където
към ли ме между мен ми много могат може му н на над най нас наш наша не него негов негова неговата
неговите неговият неговото нещо нея неин нейната нейните нейният нейното ни ние нито но някои някой
няколко няма обаче около освен от още пак по повече повечето под поне поради после почти пред преди
през при пък с са само се себе си след сме според сред срещу сте своя своята своите своето съм със
също т тази така такива такъв там те тези техен техни техните ти то това тогава този той толкова
тук тъй тя тях тяхната у че чрез ще щом я"""
STOP_WORDS = _STOP_WORDS.split()
LONGEST_WORD = 40  # the steps take time in the square of the length

# Each step leaves at least three letters, and applies to the bare word as to its other forms, so
# that a word which only looks as if it had an article (резултат, лопата) still has one stem.
STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=...)(?:ото|ето|ите|ете|ът)$|(?<=..[втщ])та$", ""),  # the article
        (r"(?<=...)(?:[ая]т[аие]?)*[аеийоья]*$", ""),  # gender, number, and the other articles
        (r"(?<=...)[аеийоья]+$", ""),  # what stood before an article: историята
        (r"(?<=...)[ое]в$", ""),  # градове
        (r"(?<=[^аеиоуъюя])я(?=[^аеиоуъюя]+$|[^аеиоуъюя]ъ.$)", "е"),  # цвят, цветове
        (r"(?<=..)ъ(?=[клмр]$)|(?<=...)е(?=[нц]$)", ""),  # метър, метри; важен, важна
        (r"(?<=..и)ц$", "к"),  # ученик, ученици
        (r"(?<=..ло)з$", "г"),  # биолог, биолози
    )
]


def stem(word: str) -> str:
    if len(word) > LONGEST_WORD:
        return word
    for pattern, replacement in STEPS:
        word = pattern.sub(replacement, word, 1)
    return word
