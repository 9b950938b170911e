"""The chat model, embedder and reranker, and how they are obtained."""
