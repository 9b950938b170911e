"""A GGUF chat model, run by llama.cpp."""
