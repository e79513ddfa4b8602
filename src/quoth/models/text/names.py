"""The text models that Quoth uses. The shipped weights were fitted on their outputs."""

ENGLISH_EMBEDDER = "intfloat/e5-small-v2"
ENGLISH_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENGLISH_READER = "deepset/tinyroberta-squad2"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
