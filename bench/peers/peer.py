"""Run one peer over labelled files, and print its CPU seconds without start-up.

peer.py NAME PEERS_FOLDER TEXTS.jsonl PREDICTED.jsonl
"""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Span = tuple[int, int, str]
Finder = Callable[[str], list[Span]]

PRESIDIO_LABELS = {
    "PERSON": "NAME",
    "LOCATION": "ADDRESS",
    "ORGANIZATION": "FACILITY",
    "DATE_TIME": "DATE",
    "PHONE_NUMBER": "PHONE",
    "EMAIL_ADDRESS": "EMAIL",
    "URL": "URL",
    "IP_ADDRESS": "URL",
}
GINZA_ENTITIES = {
    "PERSON": "Person",
    "LOCATION": "City Province County GPE_Other Postal_Address Address_Other Location_Other Station",
    "ORGANIZATION": "Company Company_Group Corporation_Other Organization_Other School Public_Institution "
    "Research_Institute Facility_Other GOE_Other Government",
    "PHONE_NUMBER": "Phone_Number",
}
JAPANESE_PATTERNS = {
    "PHONE_NUMBER": r"(?<!\d)[0０]\d{1,4}[-－ー(（]?\d{1,4}[-－ー)）]?\d{4}(?!\d)",
    "DATE_TIME": r"(?:(?:明治|大正|昭和|平成|令和|[MTSHR])(?:\d{1,2}|元)|\d{4})[年./／-]\d{1,2}(?:[月./／-]\d{1,2}日?|月)"
    r"|\d{1,2}月\d{1,2}日|(?<![\d/])(?:1[0-2]|0?[1-9])/[0-3]?\d(?![\d/])",
    "LOCATION": r"(?<=〒)\d{3}[-－]\d{4}",
    "RECORD_NUMBER": r"(?<!\d)\d{7,12}(?!\d)",
}
# Below this, Presidio's weakest patterns take every number for a licence or an account.
PRESIDIO_THRESHOLD = 0.35


def presidio(language: str, nlp: Any, entities: dict[str, str]) -> Finder:
    import tldextract
    from presidio_analyzer import AnalyzerEngine, Pattern, PatternRecognizer
    from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine

    # The mail check would otherwise fetch the list of public suffixes.
    tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
    engine = SpacyNlpEngine(
        [{"lang_code": language, "model_name": "loaded"}],
        NerModelConfiguration(
            model_to_presidio_entity_mapping=entities,
            labels_to_ignore=[label for label in nlp.get_pipe("ner").labels if label not in entities],
            low_score_entity_names=[],
        ),
    )
    engine.nlp = {language: nlp}
    analyzer = AnalyzerEngine(nlp_engine=engine, supported_languages=[language])
    if language == "ja":
        for entity, regex in JAPANESE_PATTERNS.items():
            patterns = [Pattern(entity, regex, 0.6)]
            analyzer.registry.add_recognizer(PatternRecognizer(entity, supported_language="ja", patterns=patterns))
    return lambda text: [
        (found.start, found.end, PRESIDIO_LABELS.get(found.entity_type, "ID"))
        for found in analyzer.analyze(text, language, score_threshold=PRESIDIO_THRESHOLD)
    ]


def presidio_japanese(_: Path) -> Finder:
    import spacy

    entities = {label: entity for entity, labels in GINZA_ENTITIES.items() for label in labels.split()}
    return presidio("ja", spacy.load("ja_ginza", exclude=["compound_splitter"]), entities)


def presidio_english(peers: Path) -> Finder:
    import spacy

    folder = next(peers.glob("english/**/en_core_web_lg-*/config.cfg")).parent
    places = dict.fromkeys(["GPE", "LOC", "FAC"], "LOCATION")
    return presidio("en", spacy.load(folder), {"PERSON": "PERSON", "ORG": "ORGANIZATION", "DATE": "DATE_TIME"} | places)


def kuronuri_english(_: Path) -> Finder:
    import kuronuri

    labels = {"person": "NAME", "address": "ADDRESS", "date": "DATE", "email": "EMAIL", "phone": "PHONE", "url": "URL"}

    def find(text: str) -> list[Span]:
        spans: list[Span] = []

        def note(entity: dict[str, Any], _: dict[str, str]) -> str:
            kind = entity["entity_group"].removeprefix("private_")
            spans.append((entity["start"], entity["end"], labels.get(kind, "ID")))
            return ""

        kuronuri.mask(text, strategy=note)
        return spans

    return find


PEERS = {"presidio-ja": presidio_japanese, "presidio-en": presidio_english, "kuronuri-en": kuronuri_english}


def main() -> None:
    name, peers, texts, predicted = sys.argv[1:]
    os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")
    find = PEERS[name](Path(peers))
    documents = [json.loads(line) for line in Path(texts).read_text(encoding="utf-8").splitlines()]
    find(documents[0]["text"])
    start = time.process_time()
    lines = [json.dumps({"id": document["id"], "label": find(document["text"])}) for document in documents]
    print(time.process_time() - start)
    Path(predicted).write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
