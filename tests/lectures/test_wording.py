import pytest
from caption_files import srt

from quoth.language.detect import detect
from quoth.lectures.retrieve.framing import unframed
from quoth.lectures.retrieve.spelling import Speller
from quoth.store import Store
from quoth.store.corpus import Corpus


@pytest.mark.parametrize(
    ("question", "language"),
    [
        ("define de Morgan law", "en"),
        ("O(n) complexity", "en"),
        ("OS scheduler", "en"),
        ("von Neumann architecture", "en"),
        ("What is α, β, γ?", "en"),
        ("Was ist Aliasing?", "de"),
        ("cos'è l'aliasing", "it"),
        ("¿QUÉ ES UNA SEÑAL?", "es"),
        ("Что такое сигнал?", "und"),
    ],
)
def test_names_and_symbols_do_not_make_a_question_foreign(question, language):
    assert detect(question, ["en"]) == language


@pytest.mark.parametrize(
    ("typed", "reworded"),
    [
        ("what is an exothremic reaction", "what is an exothermic reaction"),
        ("what is an exotermic reaction", "what is an exothermic reaction"),
        ("what is an exothermic reacttion", "what is an exothermic reaction"),
        ("what is an areaction", "what is an areaction"),
        ("what is an endothermic reaction", "what is an endothermic reaction"),
        ("what is an alkyne", "what is an alkyne"),
        ("what does * mean", "what does * (asterisk) mean"),
    ],
)
def test_slips_are_corrected_but_other_terms_are_not(library, course, typed, reworded):
    (course / "talk.srt").write_text(srt("Burning an alkene is an exothermic reaction."))
    library.add(course)
    store = Store(library.folder)
    assert Speller(store).reworded(typed, "en", Corpus.of(store), is_common=lambda _: False) == reworded


def test_spanish_is_found_without_its_accents(library, course):
    (course / "clase.srt").write_text(srt("La energía es una teoría de la física."), "utf-8")
    library.add(course)
    assert library.search("energia teoria")


def test_a_dropped_letter_is_put_back_in_another_alphabet(library, course):
    (course / "урок.srt").write_text(srt("Хлорофилл поглощает свет."), "utf-8")
    library.add(course, language="ru")
    store = Store(library.folder)
    assert Speller(store).reworded("хлорофлл", "ru", Corpus.of(store), lambda _: False) == "хлорофилл"


@pytest.mark.parametrize(
    ("typed", "asked"),
    [
        ("what did the professor say about the wagon wheel?", "The wagon wheel?"),
        ("Hi, can you please explain why it aliases", "Why it aliases?"),
        ("did we ever talk about dither", "Dither?"),
        ("What is dither, according to Dr. Rossi?", "What is dither?"),
        ("¿Qué dijo la profesora sobre el aliasing?", "El aliasing?"),
        ("what does the professor drive", "What does the professor drive?"),
        ("explained variance", "Explained variance?"),
        ("explain", "Explain?"),
    ],
)
def test_the_frame_is_taken_off_a_question(typed, asked):
    assert unframed(typed) == asked
