"""BERT-like text models: embedders, rerankers and readers."""
