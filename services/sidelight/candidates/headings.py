"""Headings that similar documents have and the draft lacks."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from sidelight.candidates.graph import Graph
from sidelight.documents.language import Language
from sidelight.documents.words import Keys, keys_of
from sidelight.index.arrays import among, best, columns
from sidelight.index.table import ABSENT
from sidelight.index.types import Floats, Ints

POOL = 40
VOTERS = 80
# Apparatus, which a writer has no need to be reminded of.
APPARATUS = {
    "english": "References, Notes, Footnotes, Sources, Citations, See also, Related, "
    "External links, Further reading, Bibliography, Notes and references",
    "german": "Einzelnachweise, Anmerkungen, Fußnoten, Quellen, Siehe auch, Weblinks, Literatur",
    "bulgarian": "Източници, Бележки, Вижте също, Външни препратки, Литература, Библиография",
    "chinese": "参考文献, 参考资料, 参见, 注释, 外部链接, 延伸阅读, "
    "參考文獻, 參考資料, 參見, 註釋, 外部連結",
    "japanese": "脚注, 注釈, 出典, 参考文献, 関連項目, 外部リンク",
    "french": "Références, Notes et références, Voir aussi, Liens externes, Bibliographie",
    "spanish": "Referencias, Notas, Véase también, Enlaces externos, Bibliografía",
    "russian": "Примечания, Источники, См. также, Ссылки, Литература",
}


@dataclass(frozen=True)
class HeadingPool:
    headings: Ints
    features: Floats
    voters: Ints
    places: Floats  # [voters, headings]: 0 where the voter lacks the heading


@cache
def apparatus(language: Language) -> Keys:
    """Of their folded texts, and of a heading with no word."""
    listed = f", {APPARATUS['english']}, {APPARATUS.get(language.name, '')}"
    return keys_of([language.fold(heading) for heading in listed.split(", ")])


def heading_pool(
    graph: Graph, documents: Ints, trust: Floats, present: Keys, source: int, language: Language
) -> HeadingPool:
    """`trust` is [documents, 2]: the share of each one's links, and headings, that will recur."""
    order = best(trust[:, 1] * np.sqrt(trust[:, 0]) * (graph.headings.sizes(documents) > 0), VOTERS)
    voters, (by_links, by_headings) = documents[order], trust[order].T
    ballots = np.stack([by_headings**2, by_headings**5, by_links, by_links**3])
    ballots /= ballots.sum(axis=1, keepdims=True) + 1e-12
    had = graph.heading_numbers.get(np.append(present, apparatus(language)))
    had = had[had != ABSENT]
    votes = graph.headings.sum(voters, ballots.sum(axis=0), binary=True)
    pool = votes.numbers[best(votes.weights * ~among(votes.numbers, had), POOL)]
    places = graph.headings.dense(voters, pool)
    uses = graph.heading_uses[pool] - (graph.headings.row_at(source, pool) > 0)
    has = (places > 0).astype(np.float32)
    shared = (graph.headings.dense(voters, np.unique(had)) > 0).sum(axis=1)
    ballots = np.vstack([ballots, ballots[0] * shared / (ballots[0] @ shared + 1e-9)])
    shares = ballots @ has
    features = {
        **{f"share_{number}": share for number, share in enumerate(shares)},
        **{f"log_share_{number}": np.log(share + 0.01) for number, share in enumerate(shares)},
        "voters": np.log1p(has.sum(axis=0)),
        "best_voter": (by_headings[:, None] * has).max(axis=0, initial=0),
        "place": ballots[0] @ places / (shares[0] + 1e-9),
        "uses": np.log1p(uses),
        "use_rate": np.log((uses + 0.5) / len(graph.headings)),
        "present": np.log1p(len(present)),
        "top_trust": by_headings.max(initial=0),
    }
    return HeadingPool(pool, columns(features, len(pool)), voters, places)
