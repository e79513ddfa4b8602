"""Haystack's extractive pipeline, printing what `quoth ask --batch` would.

    python haystack_peer.py DOCUMENTS.json QUESTIONS.jsonl

BM25's top five of 100-word splits that overlap by 20, read by roberta-base-squad2. It needs an environment
of its own: pip install haystack-ai transformers-haystack torch==2.13.0
"""

import json
import os
import sys
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"

from haystack import Document
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader


def main(documents, questions):
    words = json.loads(documents.read_bytes())
    offsets = {name: list(accumulate(len(text) + 1 for text, _ in said)) for name, said in words.items()}
    whole = [
        Document(content=" ".join(text for text, _ in said), meta={"name": name})
        for name, said in words.items()
    ]
    store = InMemoryDocumentStore()
    store.write_documents(DocumentSplitter("word", 100, 20).run(whole)["documents"])
    retriever = InMemoryBM25Retriever(store, top_k=5)
    reader = TransformersExtractiveReader("deepset/roberta-base-squad2", top_k=3)
    reader.warm_up()

    def quote(answer):
        name = answer.document.meta["name"]
        word = bisect_right(
            offsets[name], answer.document.meta["split_idx_start"] + answer.document_offset.start
        )
        return {
            "text": answer.data,
            "source": name,
            "start": words[name][word][1],
            "confidence": answer.score,
        }

    for row in map(json.loads, questions.read_text("utf-8").splitlines()):
        found = retriever.run(row["question"])["documents"]
        answers = reader.run(row["question"], found)["answers"]
        answered = bool(answers) and answers[0].data is not None
        quotes = [quote(answer) for answer in answers if answer.data is not None]
        print(json.dumps({"id": row["id"], "answered": answered, "answers": quotes}), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
