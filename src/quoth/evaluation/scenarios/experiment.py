"""The first paper's experiment from end to end: transcribe, train, read and select."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from quoth.errors import UsageError
from quoth.evaluation.courses import LabelledFolder
from quoth.evaluation.scenarios.default_reader import DefaultReader
from quoth.evaluation.scenarios.passages import cuttings
from quoth.evaluation.scenarios.recognised import Recognised, hear, recognised
from quoth.evaluation.scenarios.scores import Trial
from quoth.evaluation.scenarios.table import REFERENCE, Scenario, Table, tabulate
from quoth.ingest.discover import Item
from quoth.lectures.matchlstm.course import Course
from quoth.lectures.matchlstm.settings import Epoch, Length, Settings
from quoth.lectures.model_sets import model_set_for
from quoth.ocr import video
from quoth.types.transcript import Break, Seconds

PAIRINGS = (
    (Length.SHORT, Length.SHORT),
    (Length.SHORT, Length.LONG),
    (Length.LONG, Length.LONG),
    (Length.WINDOW, Length.WINDOW),
)
"""Training and test passages, in the order of the paper's rows."""


@dataclass(frozen=True, slots=True)
class Experiment:
    work: Path
    """Models and transcripts are kept here, so that a second run goes on where the first stopped."""
    recognisers: Sequence[str]
    training_recogniser: str
    settings: Settings
    adapt_epochs: int | None
    """With a number, the other readers start from the short one, and not from nothing."""
    on_epoch: Callable[[Epoch], None]


def run_scenarios(
    test: LabelledFolder, training: Sequence[LabelledFolder], plan: Experiment
) -> dict[str, Table]:
    """Without training folders there is no MatchLSTM, and without recordings only the reference."""
    recorded = test.recorded()
    course, items = (recorded.course, recorded.items) if recorded else (test.course, test.items)
    _refuse_overlap(test, training)
    folders = [str(PurePosixPath(item.name).parent) for item in items]
    cut = cuttings(course, folders, [_slide_changes(item) for item in items])
    trials = {
        REFERENCE: {
            size: Trial(course, c.windows(course, lambda at: at), c.searches) for size, c in cut.items()
        }
    }
    error_rates = {}
    for model in plan.recognisers if recorded else ():
        heard = _recognised(course, items, model, plan)
        error_rates[model] = heard.wer
        trials[model] = {
            size: Trial(heard.course, c.windows(heard.course, heard.carry), c.searches)
            for size, c in cut.items()
        }

    scenarios = _match_lstm_scenarios(training, plan) if training else []
    default = DefaultReader(model_set_for(course.language))
    # It is not trained here, so short-long would only repeat long-long.
    scenarios += [
        Scenario("default", f"{size}-{size}", default, size) for own, size in PAIRINGS if own is size
    ]
    tables = tabulate(scenarios, trials) | {"wer": {"recogniser": error_rates} if error_rates else {}}
    return {name: table for name, table in tables.items() if table}


def _match_lstm_scenarios(training: Sequence[LabelledFolder], plan: Experiment) -> list[Scenario]:
    from quoth.lectures.matchlstm.reader import Reader
    from quoth.lectures.matchlstm.training import Training

    def trained(name: str, courses: Sequence[Course], length: Length) -> Reader:
        settings, output = replace(plan.settings, length=length), plan.work / f"{name}.safetensors"
        if plan.adapt_epochs and name != Length.SHORT:
            short = output.with_stem(Length.SHORT)
            settings = replace(settings, epochs=plan.adapt_epochs, start_from=short)
        for epoch in Training(courses, output, settings).run():
            plan.on_epoch(epoch)
        return Reader.load(output)

    references = [folder.course for folder in training]
    readers = {length: trained(length, references, length) for length in Length}
    scenarios = [Scenario("MatchLSTM", f"{own}-{size}", readers[own], size) for own, size in PAIRINGS]
    heard = [
        _answered(_recognised(part.course, part.items, plan.training_recogniser, plan).course)
        for folder in training
        if (part := folder.recorded())
    ]
    if heard:
        # An adapted reader has learnt the references already.
        reader = trained("recognised", heard if plan.adapt_epochs else references + heard, Length.SHORT)
        scenarios.append(Scenario("MatchLSTM", "recognised-short", reader, Length.SHORT))
    return scenarios


def _recognised(course: Course, items: Sequence[Item], model: str, plan: Experiment) -> Recognised:
    return recognised(
        course, hear([item.path for item in items], model, course.language, plan.work / "heard")
    )


def _answered(course: Course) -> Course:
    """Without the labels whose words the recogniser dropped."""
    questions = [
        replace(question, answers=answers)
        for question in course.questions
        if (answers := tuple(answer for answer in question.answers if answer.words)) or not question.answers
    ]
    return replace(course, questions=questions)


def _slide_changes(item: Item) -> list[Seconds]:
    shown = video.read_screen(item.path).words if item.captions and video.available() else ()
    return [word.start or 0 for word in shown if word.opens is Break.SLIDE]


def _refuse_overlap(test: LabelledFolder, training: Sequence[LabelledFolder]) -> None:
    tested = {text.text for text in test.course.documents}
    for folder in training:
        for item, text in zip(folder.items, folder.course.documents, strict=True):
            if text.text in tested:
                raise UsageError(f"{item.content} is in the test course too. Train on other documents.")
