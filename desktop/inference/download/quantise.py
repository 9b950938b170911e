"""Quantises a GGUF file to Q4_K_M: `python quantise.py SOURCE TARGET`.

It is a program of its own because llama.cpp's one long call cannot be cancelled.
"""

import ctypes
import os
import sys
import threading

import llama_cpp


def _exit_with_parent() -> None:
    # The parent holds the other end of standard input and never writes to it.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main(source: str, target: str) -> int:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    parameters = llama_cpp.llama_model_quantize_default_params()
    parameters.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_K_M
    status: int = llama_cpp.llama_model_quantize(
        source.encode(), target.encode(), ctypes.byref(parameters)
    )
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
