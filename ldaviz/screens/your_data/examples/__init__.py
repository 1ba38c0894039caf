"""The page's made-up examples: letters to a town's newspaper, and a few labelled tokens."""

import csv
import io
import random
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ldaviz.formats.read.sources import SourceFile
from ldaviz.model.exploring.numbering import compute_signature

_DIRECTORY = Path(__file__).parent
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_SENTENCE_COUNTS, _MAIN_TOPIC_PROBABILITY = (4, 5, 6), 0.7
# These fix the topic ids, so that a link to topic 2 means the floods on every computer.
_TOP_WORDS = (
    "herring harbour fishermen cod nets boats catch quay crews crab",
    "flood river water drains bank cellar storm sandbags rain kitchen",
    "school children teachers books reading pupils parents classroom maths lessons",
    "bus station late passengers train fares cancelled stop tickets coach",
    "match club fans goal striker team keeper final players penalty",
    "rent landlords homes house tenants deposit mortgage flat families builders",
    "phone broadband internet slow online cable emails laptop signal mast",
    "nurses patients clinic appointments doctors flu hospital vaccines fever staff",
)
SIGNATURES = tuple(compute_signature(words.split()) for words in _TOP_WORDS)


class _Topic(NamedTuple):
    sentences: list[str]
    words: dict[str, list[str]]  # by placeholder
    by_year: dict[str, float]
    by_district: dict[str, float]

    def compute_weight(self, year: int, district: str) -> float:
        year_weight = np.interp(year, list(map(int, self.by_year)), list(self.by_year.values()))
        return float(year_weight) * self.by_district.get(district, 1)

    def fill_template(self, sentence: str, rng: random.Random) -> str:
        used: list[str] = []

        def choose_word(placeholder: re.Match[str]) -> str:
            unused = [word for word in self.words[placeholder[1]] if word not in used]
            candidates = [word for word in unused if f" {word}" not in sentence]
            used.extend(
                rng.choices(candidates, [1 / (rank + 2) for rank in range(len(candidates))])
            )
            return used[-1]

        return re.sub(r"\b([Aa]) (?=[aeio]|un)", r"\1n ", _PLACEHOLDER.sub(choose_word, sentence))


@cache
def build_letters() -> SourceFile:
    """Return a deterministic CSV with the columns year, district and letter."""
    config = tomllib.loads((_DIRECTORY / "letters.toml").read_text("utf-8"))
    topics = [_Topic(t["sentences"], t, t["by_year"], t["by_district"]) for t in config["topics"]]
    rng, table = random.Random(0), io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(["year", "district", "letter"])
    for year in range(config["first_year"], config["last_year"] + 1):
        for district in rng.choices(config["districts"], k=config["letters_a_year"]):
            weights = [topic.compute_weight(year, district) for topic in topics]
            main, other = rng.choices(topics, weights, k=2)
            body = _compose_letter(main, other, rng)
            writer.writerow([year, district, rng.choices(config["greetings"])[0] + body])
    return SourceFile("letters.csv", table.getvalue().encode())


def _compose_letter(main: _Topic, other: _Topic, rng: random.Random) -> str:
    (length,) = rng.choices(_SENTENCE_COUNTS)
    main_count = sum(rng.random() < _MAIN_TOPIC_PROBABILITY for _ in range(length))
    sentences = []
    parts = (
        [(main, length)] if main is other else [(main, main_count), (other, length - main_count)]
    )
    for topic, count in parts:
        shuffled = sorted(topic.sentences, key=lambda _: rng.random())
        sentences += [topic.fill_template(sentence, rng) for sentence in shuffled[:count]]
    return " ".join(sentences)


@cache
def load_labelled_tokens() -> SourceFile:
    return SourceFile("labelled.csv", (_DIRECTORY / "labelled.csv").read_bytes())
