"""Prints the table of docs/unlinked.md: topics from a collection without its links, and with them.

    unlinked.py DATA WIKI_INDEX [{valid,test}]

WIKI_INDEX is built from DATA/wiki/train as it is. The same articles are built again without their
links, both indexes answer the split's tasks, and the answers are sought in the articles' own text.
Nothing here is imported from the product.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import smart_open

import score

SIDELIGHT = [sys.executable, "-m", "sidelight"]
TOP = 5
PLURAL = re.compile(r"(?:(?<=ch|sh|ss)e|(?<=x)e|(?<=\w\w[^\Ws]))s ")


def plain(text: str) -> str:
    """Words in one case and number, each between spaces, so that `in` finds whole words."""
    words = " ".join(re.findall(r"\w+", text.casefold()))
    return PLURAL.sub(" ", f" {words} ".replace("ies ", "y "))


def name_of(entity: str) -> str:
    return plain(re.sub(r"(?<=.) \([^()]*\)$", "", entity))


def articles(files: Iterable[Path]) -> Iterator[dict]:
    for file in files:
        with smart_open.open(file, "rt", encoding="utf-8", newline="\n") as lines:
            yield from map(json.loads, lines)


def text_of(article: dict) -> str:
    return plain(" ".join(paragraph["text"] for paragraph in article["paragraphs"]))


def targets_of(article: dict) -> set[str]:
    return {name_of(link[2]) for paragraph in article["paragraphs"] for link in paragraph["links"]}


@dataclass(frozen=True)
class Rule:
    """What counts as naming a topic, and each name's IDF by that same rule."""

    counts_links: bool
    holders: Counter[str]
    documents: int

    def idf(self, name: str) -> float:
        return math.log(self.documents / max(self.holders[name], 1))

    def hits(self, topics: list[str], task: dict, article: dict) -> list[str]:
        """The longest name goes first and uses up its words, so no mention is counted twice."""
        given, text, hits = plain(task["text"]), text_of(article), []
        early = set(map(name_of, task["mentioned"])) if self.counts_links else set()
        linked = targets_of(article) if self.counts_links else set()
        for name in sorted(set(map(name_of, topics[:TOP])), key=lambda name: (-len(name), name)):
            if name not in given and name not in early and (name in text or name in linked):
                hits.append(name)
            text = re.sub(re.escape(name[:-1]) + "(?= )", " |", text)
        return hits


def rules_for(names: set[str], training: Iterable[dict]) -> list[Rule]:
    by_word = defaultdict(list)
    for name in names:
        by_word[max(name.split(), key=len, default="")].append(name)
    naming, naming_or_linking, documents = Counter(), Counter(), 0
    for article in training:
        text = text_of(article)
        words = by_word.keys() & text.split()
        named = {name for word in words for name in by_word[word] if name in text}
        naming.update(named)
        naming_or_linking.update(named | names & targets_of(article))
        documents += 1
    return [Rule(False, naming, documents), Rule(True, naming_or_linking, documents)]


def build_unlinked(training: Iterable[dict], scratch: Path) -> Path:
    source, index = scratch / "unlinked.jsonl", scratch / "index"
    with source.open("w", encoding="utf-8") as lines:
        for article in training:
            paragraphs = [paragraph | {"links": []} for paragraph in article["paragraphs"]]
            print(json.dumps(article | {"paragraphs": paragraphs}), file=lines)
    subprocess.run([*SIDELIGHT, "build", source, "--index", index], check=True, stdout=sys.stderr)
    return index


def predict(tasks: list[dict], index: Path, scratch: Path) -> dict[str, list[str]]:
    asked = scratch / "tasks.jsonl"
    asked.write_text("".join(json.dumps({"id": t["id"], "text": t["text"]}) + "\n" for t in tasks))
    command = [*SIDELIGHT, "predict", "topics", asked, "--index", index]
    run = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return {row["id"]: row["topics"][:TOP] for row in map(json.loads, run.splitlines())}


def report(
    runs: dict[str, dict], tasks: list[dict], whole: dict[str, dict], rules: list[Rule]
) -> None:
    """The first run is the one that the others are compared with."""
    print(f"| {len(tasks):,} tasks | counted | of five | weighted by IDF | share |\n|{'---|' * 5}")
    for rule in rules:
        weighted = []
        for label, run in runs.items():
            hits = [n for t in tasks for n in rule.hits(run[t["id"]], t, whole[t["id"]])]
            weighted.append(sum(map(rule.idf, hits)) / len(tasks))
            cells = [label, "named or linked" if rule.counts_links else "named"]
            cells += [f"{len(hits) / len(tasks):.2f}", f"{weighted[-1]:.2f}"]
            print(f"| {' | '.join(cells)} | {weighted[-1] / weighted[0]:.0%} |")


def measure(data: Path, linked: Path, split: str = "test") -> None:
    training = sorted(data.glob("wiki/train/*.zst"))
    tasks = score.read(data / f"wiki/{split}/suggest.jsonl")
    whole = {each["id"]: each for each in articles([data / f"wiki/{split}/articles.jsonl.zst"])}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        runs = {"with links": predict(tasks, linked, scratch)}
        runs["links removed"] = predict(tasks, build_unlinked(articles(training), scratch), scratch)
    names = {name_of(topic) for run in runs.values() for each in run.values() for topic in each}
    report(runs, tasks, whole, rules_for(names, articles(training)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [data, index, *split] if split in ([], ["valid"], ["test"]):
            measure(Path(data), Path(index), *split)
        case _:
            sys.exit(__doc__)
