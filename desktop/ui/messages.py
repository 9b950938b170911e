"""Translates what the layers under the window say, which they say in English.

A message that is not listed here is shown as it is.
"""

import re
from functools import cache

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication

_LONGEST = 1000
TEMPLATES = (
    # Questions and searches
    QT_TRANSLATE_NOOP("Messages", "The question is empty. Type a few words."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The question is too long: keep it under {0} letters or {1} Chinese characters. Add a "
        "long text as a book instead.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The library is empty. Add a book first."),
    QT_TRANSLATE_NOOP("Messages", "No book has been read yet. Wait until one is searchable."),
    QT_TRANSLATE_NOOP("Messages", "There is no readable book to search. Add a book first."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The model's process ended unexpectedly, perhaps for lack of memory. Ask again to "
        "restart it.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The model's reply was empty. Ask again."),
    QT_TRANSLATE_NOOP("Messages", "This answer was not saved. {0}"),
    QT_TRANSLATE_NOOP("Messages", "Shuwen met an unexpected error: {0}"),
    QT_TRANSLATE_NOOP(
        "Messages",
        "A book that the answer drew on was removed meanwhile. Ask again.",
    ),
    # Files
    QT_TRANSLATE_NOOP("Messages", "There is no such file."),
    QT_TRANSLATE_NOOP("Messages", "The file does not exist."),
    QT_TRANSLATE_NOOP("Messages", "This is not an ordinary file."),
    QT_TRANSLATE_NOOP("Messages", "The folder holds no file that Shuwen reads."),
    QT_TRANSLATE_NOOP("Messages", "Its name or its folder's name is not valid text. Rename it."),
    QT_TRANSLATE_NOOP("Messages", "It cannot be listed: {0}."),
    QT_TRANSLATE_NOOP("Messages", "It cannot be copied in: {0}."),
    QT_TRANSLATE_NOOP("Messages", "The file cannot be opened: {0}."),
    QT_TRANSLATE_NOOP("Messages", "The file could not be read ({0})."),
    QT_TRANSLATE_NOOP("Messages", "The file is empty."),
    QT_TRANSLATE_NOOP("Messages", "The file holds no text."),
    QT_TRANSLATE_NOOP("Messages", "The file is damaged or cut short. Download or copy it again."),
    QT_TRANSLATE_NOOP("Messages", "The file crashed its reader. It may be damaged."),
    QT_TRANSLATE_NOOP("Messages", "The reader made no progress for {0} seconds."),
    QT_TRANSLATE_NOOP("Messages", "The file is too large or too deeply nested to read."),
    QT_TRANSLATE_NOOP("Messages", "{0} is larger than the limit of {1} MB. Split it up."),
    QT_TRANSLATE_NOOP("Messages", "The file is zipped with a password. Save a copy without one."),
    QT_TRANSLATE_NOOP("Messages", "This is not a kind of file that Shuwen reads."),
    QT_TRANSLATE_NOOP("Messages", "This is not a text file or a book that Shuwen reads."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This is not a text file, or its encoding is unknown. If it is text, choose its encoding.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This document is protected by a password. Open it and save a copy without one.",
    ),
    QT_TRANSLATE_NOOP("Messages", "This {0} is protected by DRM, so it cannot be read."),
    QT_TRANSLATE_NOOP("Messages", "The {0} is damaged or cut short. Download or copy it again."),
    QT_TRANSLATE_NOOP("Messages", "Kindle book"),
    QT_TRANSLATE_NOOP("Messages", "The EPUB holds no text. Its pages may be pictures."),
    QT_TRANSLATE_NOOP("Messages", "This PDF needs a password."),
    QT_TRANSLATE_NOOP("Messages", "That password does not open this PDF."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This PDF is a scan whose text OCR cannot make out. It reads printed Chinese and English.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This PDF's text layer decodes to nonsense, and OCR cannot make it out. It reads "
        "printed Chinese and English.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This EPUB is protected by DRM, so it cannot be read. Add a copy without DRM.",
    ),
    QT_TRANSLATE_NOOP("Messages", "This is {0}, which Shuwen does not read. {1}"),
    QT_TRANSLATE_NOOP("Messages", "Convert it to {0}."),
    QT_TRANSLATE_NOOP("Messages", "Save it as {0}."),
    QT_TRANSLATE_NOOP("Messages", "Unpack it and add the books inside."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This Word 97-2003 document needs LibreOffice, which is not installed. {0}",
    ),
    QT_TRANSLATE_NOOP("Messages", "LibreOffice could not convert the document. {0}"),
    QT_TRANSLATE_NOOP(
        "Messages",
        'Open it in Word or WPS, choose "Save As", save it as DOCX and add that.',
    ),
    QT_TRANSLATE_NOOP("Messages", "The workbook is damaged. Open it in Excel and save it again."),
    QT_TRANSLATE_NOOP("Messages", "The {0} is damaged: {1}."),
    QT_TRANSLATE_NOOP("Messages", "The file is cut short, so its end may be missing."),
    QT_TRANSLATE_NOOP("Messages", "The first row is read as data. Add a row of column names."),
    QT_TRANSLATE_NOOP("Messages", "{0} character(s) are not valid {1} and show as �."),
    QT_TRANSLATE_NOOP("Messages", "Left out, being pictures whose text OCR cannot make out: {0}."),
    QT_TRANSLATE_NOOP("Messages", "Left out, being damaged: {0}."),
    QT_TRANSLATE_NOOP("Messages", "This page is damaged."),
    QT_TRANSLATE_NOOP("Messages", "{0} cannot be saved: {1}."),
    # The library
    QT_TRANSLATE_NOOP(
        "Messages",
        "Indexing has stopped. {0} It resumes when you add a book or start Shuwen again.",
    ),
    QT_TRANSLATE_NOOP("Messages", "Its process ended unexpectedly."),
    QT_TRANSLATE_NOOP("Messages", "The model's process ended unexpectedly."),
    QT_TRANSLATE_NOOP("Messages", "The library in {0} cannot be opened: {1}"),
    QT_TRANSLATE_NOOP("Messages", "a newer version of Shuwen made it. Update Shuwen."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The disk that holds the library is full. Free some space and try again.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The library's disk could not be read or written. It may be full.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The library's folder is read-only."),
    QT_TRANSLATE_NOOP("Messages", "Another program is holding the library. Try again in a moment."),
    QT_TRANSLATE_NOOP("Messages", "Another Shuwen is indexing this library. Try when it is done."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The library's folder is read-only, or its file cannot be read.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The library's folder cannot be written: {0}"),
    QT_TRANSLATE_NOOP("Messages", "{0} is ignored, and the default settings are used: {1}"),
    QT_TRANSLATE_NOOP("Messages", "The library's own folder cannot be watched."),
    QT_TRANSLATE_NOOP("Messages", "{0} is not a folder."),
    QT_TRANSLATE_NOOP("Messages", "This book is no longer in the library."),
    QT_TRANSLATE_NOOP("Messages", "This passage is no longer in the library."),
    QT_TRANSLATE_NOOP("Messages", "{0} has no text: {1}"),
    QT_TRANSLATE_NOOP("Messages", "it has not been read yet."),
    QT_TRANSLATE_NOOP("Messages", "Shuwen is busy with an answer or a measurement. Try after it."),
    QT_TRANSLATE_NOOP("Messages", "The settings cannot be saved: {0}."),
    # Damage and backups
    QT_TRANSLATE_NOOP("Messages", "{0} is damaged. It was left as it is. {1}"),
    QT_TRANSLATE_NOOP("Messages", "{0} is missing or empty. Nothing was changed. {1}"),
    QT_TRANSLATE_NOOP(
        "Messages",
        "No backup is known. If you have one, use Restore a backup, or `shuwen restore FILE`.",
    ),
    QT_TRANSLATE_NOOP("Messages", "To go back to {0}, use Restore a backup, or `shuwen restore`."),
    QT_TRANSLATE_NOOP("Messages", "{0} is a part of the library. Save the backup elsewhere."),
    QT_TRANSLATE_NOOP("Messages", "{0} exists and is no backup. Choose another name."),
    QT_TRANSLATE_NOOP("Messages", "{0} is no Shuwen backup, or is cut short."),
    QT_TRANSLATE_NOOP("Messages", "{0} cannot be restored: {1}."),
    QT_TRANSLATE_NOOP("Messages", "{0} is damaged. The library was left as it is."),
    QT_TRANSLATE_NOOP("Messages", "The library's disk has too little room for {0}."),
    QT_TRANSLATE_NOOP("Messages", "The backup cannot be used: {0}"),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The copy came out damaged, so no backup was made. Try another disk.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "Another Shuwen has this library open. Close it, or restore from its File menu.",
    ),
    # The user's own server
    QT_TRANSLATE_NOOP("Messages", "The address must not hold a name, a password or a query."),
    QT_TRANSLATE_NOOP("Messages", "Give the server's address, such as {0}."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The key holds a space or a character that no key has. Copy it again.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The server at {0} did not answer as an OpenAI-compatible server does.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} broke off its reply. Ask again."),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} reported an error: {1}"),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} said nothing for {1} seconds."),
    QT_TRANSLATE_NOOP("Messages", "No secure connection to {0} could be made."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The server at {0} cannot be reached. Start it, or stop using it under Models.",
    ),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} refused the key."),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} needs a key."),
    QT_TRANSLATE_NOOP("Messages", "The server at {0} has no model."),
    QT_TRANSLATE_NOOP("Messages", "Name one of the server's models: {0}"),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The model at {0} used up its reply on thinking. Turn its thinking off on the server, "
        "or raise the context size.",
    ),
    # Models
    QT_TRANSLATE_NOOP(
        "Messages",
        "{0} needs at least {1} GB of memory, and this computer has {2} GB. Choose a smaller "
        "model.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "This processor lacks AVX2, which llama.cpp and LanceDB need. Books can be added, read "
        "and searched by keyword, and a chat model on a server of your own can answer.",
    ),
    QT_TRANSLATE_NOOP("Messages", "{0} could not be fetched: {1}."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "No {0} model could be fetched. Try again later, choose another source (on the command "
        "line, set HF_ENDPOINT), or copy a model into {1}.",
    ),
    QT_TRANSLATE_NOOP("Messages", "{0} could not be reached"),
    QT_TRANSLATE_NOOP("Messages", "no secure connection to {0} could be made"),
    QT_TRANSLATE_NOOP("Messages", "{0} did not answer as a model hub does"),
    QT_TRANSLATE_NOOP("Messages", "{0}; the next attempt resumes from there"),
    QT_TRANSLATE_NOOP("Messages", "the download was cut short"),
    QT_TRANSLATE_NOOP("Messages", "it needs {0} GB of free space in {1}, which has {2} GB"),
    QT_TRANSLATE_NOOP("Messages", "The download's process ended unexpectedly."),
    QT_TRANSLATE_NOOP("Messages", "{0} does not exist."),
    QT_TRANSLATE_NOOP("Messages", "{0} cannot be deleted: {1}."),
    QT_TRANSLATE_NOOP("Messages", "{0} is not a GGUF model file."),
    QT_TRANSLATE_NOOP(
        "Messages",
        "{0} is not a model folder: it needs config.json and the model's weights.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "{0} is one part of a split model. Choose a model in a single file.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "{0} is a GGUF file, but not a chat model. Choose an instruct or chat model, which "
        "includes a chat template.",
    ),
    QT_TRANSLATE_NOOP("Messages", "{0} is cut short or damaged. Download or copy it again."),
    QT_TRANSLATE_NOOP("Messages", "{0} is in a version of GGUF that Shuwen cannot read."),
    QT_TRANSLATE_NOOP("Messages", "{0} is a reranker, not an embedding model."),
    QT_TRANSLATE_NOOP("Messages", "{0} is an embedding model, not a reranker."),
    QT_TRANSLATE_NOOP("Messages", "{0} is a reranker, not a claim checker."),
    QT_TRANSLATE_NOOP("Messages", "{0} is a claim checker, not a reranker."),
    QT_TRANSLATE_NOOP("Messages", "{0} no longer holds {1}"),
    QT_TRANSLATE_NOOP("Messages", "{0} does not match the hub's checksum and was deleted"),
    QT_TRANSLATE_NOOP("Messages", "There is not enough memory for {0} with {1} tokens."),
    QT_TRANSLATE_NOOP("Messages", "The model failed (llama.cpp code {0}). Memory may be short."),
    QT_TRANSLATE_NOOP("Messages", "The model in {0} cannot be loaded: {1}"),
    # Evaluation
    QT_TRANSLATE_NOOP("Messages", "It was stopped, because the models or their settings changed."),
    QT_TRANSLATE_NOOP("Messages", "No chat model is installed. Download or import one first."),
    QT_TRANSLATE_NOOP("Messages", "{0} knows neither Chinese nor English."),
    QT_TRANSLATE_NOOP("Messages", "{0} cannot read the language of this book."),
    QT_TRANSLATE_NOOP("Messages", "This library has no questions yet. Save or draft some first."),
    QT_TRANSLATE_NOOP("Messages", "The set holds only drafts. Accept some first."),
    QT_TRANSLATE_NOOP("Messages", "This question is no longer in the set."),
    QT_TRANSLATE_NOOP("Messages", "{0} holds no question."),
    QT_TRANSLATE_NOOP("Messages", "{0}, line {1}: {2}"),
    QT_TRANSLATE_NOOP("Messages", "{0} cannot be read as UTF-8 text: {1}"),
    # Faults
    QT_TRANSLATE_NOOP(
        "Messages",
        "The files of {0} books are missing from {1}. It may be another drive, so nothing was"
        " changed. To remove them, open Watched folders.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "Its reader was killed, perhaps for lack of memory. Close other programs and try again.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "Some stored text is damaged. Run `shuwen doctor` to read it from its file again.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "A backup is being made. Try when it is done.",
    ),
    QT_TRANSLATE_NOOP(
        "Messages",
        "The model at {0} wrote no answer in {1} seconds. Turn its thinking off on the "
        "server, or raise the timeout.",
    ),
    # The trace
    QT_TRANSLATE_NOOP("Messages", "went on: {0} new, {1} calls left"),
    QT_TRANSLATE_NOOP("Messages", "sent back: a claim was not borne out"),
    QT_TRANSLATE_NOOP("Messages", "sent back: it gave up with calls left"),
    QT_TRANSLATE_NOOP("Messages", "answered"),
    QT_TRANSLATE_NOOP("Messages", "answered: {0}"),
    QT_TRANSLATE_NOOP("Messages", "found no answer"),
    QT_TRANSLATE_NOOP("Messages", "found no answer: {0}"),
    QT_TRANSLATE_NOOP("Messages", "no calls were left"),
    QT_TRANSLATE_NOOP("Messages", "the model kept repeating a call"),
    QT_TRANSLATE_NOOP("Messages", "time was up"),
    QT_TRANSLATE_NOOP("Messages", "stopped by the user"),
    QT_TRANSLATE_NOOP("Messages", "ended by an error"),
    QT_TRANSLATE_NOOP("Messages", "repeated"),
    QT_TRANSLATE_NOOP("Messages", "skipped: {0}"),
    QT_TRANSLATE_NOOP("Messages", "no embedding model"),
    QT_TRANSLATE_NOOP("Messages", "no rerank model"),
    QT_TRANSLATE_NOOP("Messages", "no vectors yet"),
    QT_TRANSLATE_NOOP("Messages", "no passage in the model's languages"),
    QT_TRANSLATE_NOOP("Messages", "nearly the same as a better hit"),
    QT_TRANSLATE_NOOP("Messages", "a table of contents"),
    QT_TRANSLATE_NOOP("Messages", "its section has a better hit"),
    QT_TRANSLATE_NOOP("Messages", "no room in the prompt"),
    QT_TRANSLATE_NOOP("Messages", "{0} of {1} passages read"),
    QT_TRANSLATE_NOOP("Messages", "below the top {0}"),
)


def localised(message: str) -> str:
    """What stands for a placeholder is translated too, if it is a message itself."""
    if len(message) <= _LONGEST:
        for template, pattern in _patterns():
            if match := pattern.fullmatch(message):
                parts = map(localised, match.groups())
                return QCoreApplication.translate("Messages", template).format(*parts)
    return message


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [
        (template, re.compile("(.+?)".join(map(re.escape, re.split(r"\{\d\}", template)))))
        for template in map(str, TEMPLATES)
    ]
