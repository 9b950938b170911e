"""The chat model, embedder and reranker, and how they are obtained."""

import os

# llama.cpp's threads spin while they wait for each other. With GNU OpenMP's 300,000 spins, one
# other busy process slowed writing from 6.6 tokens/s to between 0.7 and 2.1; with 3,000 it kept
# 3.7, and an idle machine was as fast. OpenMP reads this once, when torch or llama.cpp loads it.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
