"""From one window to its words: voting on the language, finding where it changes, and writing each part."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from quoth.speech import language as languages
from quoth.speech.biasing.lexicon import Lexicon
from quoth.speech.decoding.decoder import Steps
from quoth.speech.decoding.greedy import Draft, Drafter
from quoth.speech.decoding.tidy import tidied
from quoth.speech.language import Vote
from quoth.speech.models import Decoders
from quoth.speech.resume import Heard
from quoth.speech.windows import Window
from quoth.types.transcript import Break, Word


@dataclass(frozen=True, slots=True)
class Decoding:
    """A window to be written down, and who is to get the words."""

    window: Window
    number: int
    """Among the windows of its recording."""
    vote: Vote
    lexicon: Lexicon | None
    deliver: Callable[[Heard], None]
    on_switch: Literal["follow", "report", "ignore"]
    """What is done about a stretch in another language. One that is followed is reported too."""

    def run(self, decoders: Decoders, row: int) -> Steps[None]:
        """Do the work in this row."""
        window, models = self.window, decoders.models
        language = yield from self._language(decoders, row)
        drafter, draft = Drafter(decoders.writing(language), row, language, self.lexicon), None
        if models.is_parakeets(language):
            draft = yield from drafter.draft(window)
            if languages.has_strayed(draft.words, language):
                drafter, draft = Drafter(decoders.whisper, row, language, self.lexicon), None
        found: list[tuple[Window, str]] = []
        if self.on_switch != "ignore" and (
            not draft or languages.may_switch(window, draft.words, language, models)
        ):
            found = yield from languages.stretches(decoders.whisper, row, window, language)

        words: list[Word] = []
        drafts: list[Draft] = []
        for part, spoken in found if found and self.on_switch == "follow" else [(window, language)]:
            writer = drafter if spoken == language else Drafter(decoders.whisper, row, spoken, self.lexicon)
            first = draft if draft and part is window else (yield from writer.draft(part))
            drafts += (mended := (yield from writer.mended(part, first)))
            words += tidied([word for each in mended for word in each.words], spoken)
        words[:1] = [word._replace(opens=Break.CUE) for word in words[:1]]
        missed = tuple(stretch for each in drafts for stretch in each.missed)
        switches = tuple((*part.stretch, spoken) for part, spoken in found if spoken != language)
        self.deliver(Heard(tuple(words), language, missed, switches))

    def _language(self, decoders: Decoders, row: int) -> Steps[str]:
        if not self.vote.winner:
            # Encoding cannot wait for the vote, which needs it. Most guesses are right.
            decoders.whisper.load([row], self.window, "en")
            self.vote.cast(self.number, (yield from decoders.whisper.languages(row)), self.window.speech_s)
        while not (language := self.vote.winner):
            yield None
        return language
