"""`Classroom`: what a class asked, and answering it once for everybody."""

from dataclasses import replace

from quoth.classroom.answers import is_inside
from quoth.classroom.log import QuestionLog
from quoth.errors import UsageError
from quoth.language.terms import tokens
from quoth.scope import Folder, SourceRef, Visible
from quoth.store import Store
from quoth.store.lecturer_answers import LecturerAnswerStore
from quoth.types.classroom import ClassQuestions, LecturerAnswer
from quoth.types.transcript import text_of, words_of

MAX_ANSWER_CHARACTERS = 4000


class Classroom:
    """Get one as `Library.classroom`. That of a confined library has its own course's alone."""

    def __init__(self, store: Store, visible: Visible) -> None:
        self._store, self._visible, self._answers = store, visible, LecturerAnswerStore(store)
        self.log = QuestionLog(store.folder, visible.folder)
        """To `clear()` the questions, or to `keep_for(days)`."""

    def questions(self) -> ClassQuestions:
        """What the class asked through the server, with like questions grouped."""
        from quoth.classroom.summary import groups_of, moments_of

        entries, names = self.log.entries(), {source.id: source.name for source in self._visible.some()}
        return ClassQuestions(
            total=len(entries),
            kept_days=self.log.kept_days(),
            groups=tuple(groups_of(entries, self.answers())),
            moments=tuple(moments_of(entries, names)),
        )

    def answers(self) -> list[LecturerAnswer]:
        """The lecturer's answers, oldest first."""
        return [each for each in self._answers.all() if is_inside(each.folder, self._visible.folder)]

    def answer(
        self,
        question: str,
        text: str | None = None,
        *,
        source: SourceRef | None = None,
        words: range | None = None,
        folder: str | None = None,
        replacing: int | None = None,
    ) -> LecturerAnswer:
        """Answer a question for anyone who asks it or the like, by typing or by choosing a moment.

        Args:
            question: As a student would ask it.
            text: The typed answer. Without it, give `source` and `words`.
            source: The source of the moment. While a class cannot see that, it does not get the answer.
            words: The moment's positions in the source's transcript, as a quote has them.
            folder: The course that it is for, where the library holds several.
            replacing: The id of an earlier answer, which this one edits.
        """
        earlier = self._own(replacing) if replacing is not None else None
        folder = (folder or "").strip("/") or (earlier.folder if earlier else self._visible.folder)
        if folder and folder != self._visible.folder:
            self._visible.some(Folder(folder))  # It refuses a folder that is not in sight.
        if not is_inside(folder, self._visible.folder):
            raise UsageError("That folder is not in this course.")
        if (text is None) == (source is None) or (source is None) != (words is None):
            raise UsageError("Give either the answer's text, or its source and words.")
        source_id = None
        if source is not None and words is not None:
            source_id = self._visible.one(source).id
            said = words_of(self._store.words.sentences(source_id))
            if not 0 <= words.start < words.stop <= len(said):
                raise UsageError("The source has no such words.")
            text = text_of(said[words.start : words.stop])
        question, text = _checked(question, "question"), _checked(text or "", "answer")
        from quoth.classroom.likeness import most_like

        most_like(question, [question])  # The models are fetched now, and not while a student waits.
        answer = LecturerAnswer(
            id=replacing or 0, question=question, text=text, folder=folder, source_id=source_id, words=words
        )
        same = (
            each
            for each in self.answers()
            if (each.folder, tokens(each.question)) == (folder, tokens(question))
        )
        answer = answer if earlier else replace(answer, id=next((each.id for each in same), 0))
        return replace(answer, id=self._answers.put(answer))

    def withdraw(self, answer_id: int) -> None:
        """Take back the lecturer's answer that has this id."""
        self._answers.delete(self._own(answer_id).id)

    def move_to(self, folder: str) -> None:
        """Hand a confined library's answers and questions over to the folder that its course has become."""
        old = self._visible.folder
        if old is None:
            raise UsageError("Only one course can be moved: use `Library.confined(folder).classroom`.")
        with self._store.writing():
            for answer in self.answers():
                self._answers.put(replace(answer, folder=folder + (answer.folder or "").removeprefix(old)))
        self.log.move_to(folder)

    def _own(self, answer_id: int) -> LecturerAnswer:
        for answer in self.answers():
            if answer.id == answer_id:
                return answer
        raise UsageError(f"There is no answer {answer_id}.")


def _checked(text: str, what: str) -> str:
    text = text.replace("\0", " ").encode(errors="replace").decode().strip()
    if not tokens(text):
        raise UsageError(f"The {what} has no words.")
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise UsageError(f"The {what} is over the limit of {MAX_ANSWER_CHARACTERS:,} characters.")
    return text
