"""How long finding a book's people and "Who is this?" take, and the twenty most mentioned.

python benchmarks/people.py BOOK...
"""

import sys
import time
from statistics import median
from tempfile import TemporaryDirectory

from desktop.app import Shuwen

if __name__ == "__main__":
    with TemporaryDirectory() as folder, Shuwen(folder) as shuwen:
        for added in shuwen.add(*sys.argv[1:], keyword_only=True):
            book, began = added.book_id, time.process_time()
            leading = shuwen.people(book)[:20]
            finding, length, times = time.process_time() - began, len(shuwen.text(book)), []
            for person in leading:
                for up_to in (None, length):
                    began = time.process_time()
                    shuwen.cast.who(book, person.first, person.first, up_to)
                    times.append(time.process_time() - began)
            print(f"{added.path.name}: found in {finding:.1f} CPU seconds;", end=" ")
            print(f"who in {median(times):.3f}, at most {max(times):.3f}")
            print(" ", ", ".join(person.name for person in leading))
