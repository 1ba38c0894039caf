"""CPU time of the readers relative to the usual libraries, and of rejections at the limits."""

import email
import email.policy
import io
import json
import textwrap
import time
import tracemalloc
from collections.abc import Callable, Iterable
from functools import partial

import docx
import numpy as np
import pandas as pd
import pypdf
import rispy
from sklearn.feature_extraction.text import CountVectorizer

import ldaviz
from ldaviz import InputError, read_corpus, read_labelled, read_topics
from tests.support.files import build_docx, build_pdf, create_upload

type Reader = Callable[[io.BytesIO], object]

REPEAT_COUNT = 3


def measure_cpu_seconds(read: Reader, data: bytes, name: str) -> float:
    start = time.process_time()
    read(create_upload(data, name))
    return time.process_time() - start


def measure_peak_megabytes(read: Reader, data: bytes, name: str) -> float:
    """tracemalloc sees the memory of Python and NumPy, but not that of Arrow or lxml."""
    tracemalloc.start()
    read(create_upload(data, name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def compare_readers(
    title: str, read: Reader, content: str | bytes, name: str, peer_name: str, peer: Reader
) -> None:
    data = content.encode() if isinstance(content, str) else content
    timings = [
        [measure_cpu_seconds(reader, data, name) for reader in (read, peer)]
        for _ in range(REPEAT_COUNT)
    ]
    seconds, peer_seconds = np.min(timings, axis=0)
    print(
        f"{title}, {len(data) / 1e6:.1f} MB: {seconds:.2f} s of CPU, {seconds / peer_seconds:.2f}× "
        f"the time of {peer_name}; peak memory {measure_peak_megabytes(read, data, name):.0f} MB"
    )


def time_rejection(title: str, content: str | bytes) -> None:
    file, start = create_upload(content), time.process_time()
    try:
        read_corpus(file)
    except InputError as error:
        print(f"Rejecting {title}: {time.process_time() - start:.2f} s ({error})")
    else:
        raise SystemExit(f"{title} was not rejected")


def compare_format(
    title: str,
    content: str | bytes,
    name: str,
    library: str,
    extract_texts: Callable[[io.BytesIO], Iterable[str]],
) -> None:
    """The peer does the same job: it extracts the texts and counts their words."""

    def read_with_library(file: io.BytesIO) -> object:
        return CountVectorizer().fit_transform(extract_texts(file))

    peer_name = f"{library} and CountVectorizer"
    compare_readers(title, read_corpus, content, name, peer_name, read_with_library)


def extract_mailbox_texts(file: io.BytesIO) -> Iterable[str]:
    for data in file.read().split(b"\nFrom "):
        message = email.message_from_bytes(data.partition(b"\n")[2], policy=email.policy.default)
        yield message.get_content()


def compare_text_readers(lines: list[str]) -> None:
    vectorizer = ("CountVectorizer", CountVectorizer().fit_transform)
    text = "\n".join(lines)
    compare_readers("Lines of words", read_corpus, text, "", *vectorizer)
    table = pd.DataFrame({"text": lines}).to_csv()
    compare_readers("A CSV column of words", read_corpus, table, "a.csv", *vectorizer)
    read_stems = partial(read_corpus, language="en", phrases=True, stem=True)
    compare_readers("Lines, with phrases and stems", read_stems, text, "", *vectorizer)
    emoji = "\n".join(map("".join, ldaviz.generate(20_000, 20, 100, xi=100).documents()))
    any_symbol = CountVectorizer(token_pattern=r"\w+|\S").fit_transform
    compare_readers("Emoji with no spaces", read_corpus, emoji, "", "CountVectorizer", any_symbol)


def compare_format_readers(lines: list[str]) -> None:
    records = [{"id": n, "created": "2024-03-14", "text": text} for n, text in enumerate(lines)]
    compare_format(
        "JSON Lines",
        "\n".join(map(json.dumps, records)),
        "a.jsonl",
        "json",
        lambda file: [json.loads(line)["text"] for line in file],
    )
    ris = "TY  - JOUR\nAU  - Doe, A\nTI  - A title\nPY  - 2021\nAB  - {}\nER  - \n\n"
    compare_format(
        "RIS",
        "".join(map(ris.format, lines)),
        "a.ris",
        "rispy",
        lambda file: [entry["abstract"] for entry in rispy.loads(file.read().decode())],
    )
    message = "From ann Thu Mar 14 09:01:00 2024\nFrom: Ann\nSubject: A subject\n\n{}\n\n"
    mailbox = "".join(map(message.format, lines))
    compare_format("A mailbox", mailbox, "a.mbox", "email", extract_mailbox_texts)
    compare_format(
        "Word",
        build_docx(lines[:5000]),
        "a.docx",
        "python-docx",
        lambda file: [paragraph.text for paragraph in docx.Document(file).paragraphs],
    )
    pages = ["\n".join(textwrap.wrap(" ".join(lines[n : n + 5]))) for n in range(0, 1000, 5)]
    compare_format(
        "PDF of 200 pages",
        build_pdf(pages),
        "a.pdf",
        "pypdf",
        lambda file: [page.extract_text() for page in pypdf.PdfReader(file).pages],
    )


def compare_table_readers(corpus: ldaviz.Corpus) -> None:
    read_csv = ("pandas.read_csv", partial(pd.read_csv, keep_default_na=False))
    tokens = corpus.to_frame().drop(columns="position").to_csv(index=False)
    compare_readers("Labelled tokens", read_labelled, tokens, "a.csv", *read_csv)
    emoji = ldaviz.generate(20_000, 20, 100, xi=100).to_frame().to_csv(index=False)
    compare_readers("Labelled emoji with positions", read_labelled, emoji, "a.csv", *read_csv)
    weights = np.random.default_rng(0).random((100, len(corpus.vocabulary)))
    phi = pd.DataFrame(weights, [f"Topic {n}" for n in range(100)], list(corpus.vocabulary))
    for title, table in {"φ of 100 × 20,000": phi, "The same φ with words in rows": phi.T}.items():
        compare_readers(title, read_topics, table.to_csv(float_format="%.7f"), "a.csv", *read_csv)


def main() -> None:
    words = [f"word{number:05}" for number in range(20_000)]
    corpus = ldaviz.generate(20_000, 20, words, beta=0.05, xi=100)
    lines = [" ".join(document) for document in corpus.documents()]
    compare_text_readers(lines)
    compare_format_readers(lines)
    compare_table_readers(corpus)
    time_rejection("60 MB", "sea land " * 6_700_000)
    time_rejection("10 million tokens", ("sea land " * 50 + "\n") * 100_000)
    time_rejection("5 million distinct words", " ".join(map("w{}".format, range(5_000_000))))
    time_rejection("10 million JSON objects", '[{"a":1},' + "{}," * 10_000_000 + "{}]")
    time_rejection("a PDF that unpacks to 60 MB", build_pdf(["sea " * 1_500_000] * 10))


if __name__ == "__main__":
    main()
