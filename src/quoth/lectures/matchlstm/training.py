"""Training the pointer and the relevance scorer together, an epoch at a time."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from quoth import progress
from quoth.errors import ModelError, UsageError
from quoth.lectures.matchlstm import examples, saving
from quoth.lectures.matchlstm.course import Course
from quoth.lectures.matchlstm.examples import Asked, Example
from quoth.lectures.matchlstm.initial import initialise
from quoth.lectures.matchlstm.network import MatchLSTM
from quoth.lectures.matchlstm.reader import Reader
from quoth.lectures.matchlstm.settings import Epoch, Settings
from quoth.lectures.matchlstm.vectors import WordVectors
from quoth.lectures.model_sets import model_set_for

LEARNING_RATE = 1e-3
DECAY = 0.9
"""Of the learning rate, after each epoch."""
ADAPTING_RATE = 3e-4
"""For a reader that is trained already."""
MAX_GRADIENT = 5.0
RELEVANCE_WEIGHT = 4.0
"""Brings the scorer's loss, of under 1, to the size of the pointer's."""
HELD_BACK_SHARE = 0.08
MIN_HELD_BACK = 50
"""With fewer questions than this, which epoch scores best is chance, and the last one is kept."""


def loss(reader: Reader, batch: Sequence[Example]) -> Tensor:
    output = reader.run([(example.question, example.passage) for example in batch])
    holds = torch.tensor([example.answer is not None for example in batch])
    ends = torch.tensor([(e.answer[0], e.answer[-1]) if e.answer else (0, 0) for e in batch])
    pointing = -output.boundaries.gather(2, ends[..., None])[holds].sum() / len(batch)
    return pointing + RELEVANCE_WEIGHT * binary_cross_entropy_with_logits(output.relevance, holds.float())


class Training:
    """`output` always has the best epoch so far, and `output.resume` all that is needed to go on."""

    def __init__(self, courses: Sequence[Course], output: Path, settings: Settings) -> None:
        self._output, self._settings = output, settings
        self._resume = output.with_name(f"{output.name}.resume")
        if output.exists():
            try:
                saving.load(output)
            except ModelError:
                raise UsageError(f"{output} exists and is not a reader. Name another file.") from None
        if settings.start_from and settings.start_from.resolve() == output.resolve():
            raise UsageError(f"{output} cannot be both the reader to start from and the output.")

        torch.manual_seed(settings.seed)
        if settings.start_from:
            self._reader = Reader.load(settings.start_from)
        else:
            vectors = WordVectors(model_set_for(*(course.language for course in courses)))
            self._reader = Reader(MatchLSTM(vectors.width, settings.hidden), vectors)
            initialise(self._reader.network)
        self._optimiser = torch.optim.Adam(self._reader.network.parameters(), fused=True)
        self._questions, held_back = _divide(courses, Random(settings.seed))
        self.held_back = [
            examples.positive(asked, settings.length, Random(asked[1].text)) for asked in held_back
        ]
        self._job = _fingerprint(courses, settings)
        self.epochs: list[Epoch] = []
        """Those that are done, in this run or in an earlier one with the same data and settings."""
        self._restore()

    @property
    def best(self) -> Epoch:
        return max(self.epochs, key=lambda epoch: (epoch.f1 or 0, epoch.number))

    def run(self) -> Iterator[Epoch]:
        """Each epoch that is still to do, once it is saved."""
        for number in range(len(self.epochs) + 1, self._settings.epochs + 1):
            self.epochs.append(Epoch(number, self._train(number), self._held_back_f1()))
            self._save()
            yield self.epochs[-1]

    def _train(self, number: int) -> float:
        settings, network = self._settings, self._reader.network
        # Seeded by the epoch, so that a resumed run is the same as an unbroken one.
        random = Random(f"{settings.seed} {number}")
        torch.manual_seed(random.getrandbits(63))
        rate = ADAPTING_RATE if settings.start_from else LEARNING_RATE
        self._optimiser.param_groups[0]["lr"] = rate * DECAY ** (number - 1)
        drawn = examples.draw(self._questions, settings.length, random)
        batches = examples.batches(drawn, settings.length, settings.batch, random)
        track = progress.tracker("training", f"{self._output.name}, epoch {number} of {settings.epochs}")
        losses: list[float] = []
        network.train()
        # Gradients that fade over a long passage would otherwise take a slow path in the processor.
        torch.set_flush_denormal(True)
        try:
            for batch in batches:
                track(len(losses), len(batches))
                self._optimiser.zero_grad()
                total = loss(self._reader, batch)
                torch.autograd.backward(total)
                torch.nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT)
                self._optimiser.step()
                losses.append(total.item())
        finally:
            torch.set_flush_denormal(False)
            network.eval()
        track(len(batches), len(batches))
        return fmean(losses)

    def _held_back_f1(self) -> float | None:
        readings = self._reader.read([(example.question, example.passage) for example in self.held_back])
        scores = []
        for example, reading in zip(self.held_back, readings, strict=True):
            given = {word - example.passage.words.start for word in reading.answer.words}
            wanted = set(example.answer or ())
            scores.append(2 * len(given & wanted) / (len(given) + len(wanted)))
        return fmean(scores) if scores else None

    def _save(self) -> None:
        network = self._reader.network
        weights = dict(network.state_dict())
        if self.best is self.epochs[-1]:
            shape = {
                "suite": self._reader.vectors.model_set.name,
                "hidden": network.preprocessing.hidden_size,
            }
            saving.save(self._output, weights, shape | {"job": self._job, "epoch": self.best.number})
        moments = {
            f"{index} {name}": tensor
            for index, state in self._optimiser.state_dict()["state"].items()
            for name, tensor in state.items()
        }
        saving.save(
            self._resume, weights | moments, {"job": self._job, "epochs": list(map(asdict, self.epochs))}
        )

    def _restore(self) -> None:
        try:
            (tensors, record), (_, kept) = saving.load(self._resume), saving.load(self._output)
        except ModelError:
            return
        if not record["job"] == kept["job"] == self._job:
            return
        self.epochs = [Epoch(**epoch) for epoch in record["epochs"]]
        network, optimiser = self._reader.network, self._optimiser.state_dict()
        network.load_state_dict({name: tensors.pop(name) for name in network.state_dict()})
        for key, tensor in tensors.items():
            index, name = key.split()
            optimiser["state"].setdefault(int(index), {})[name] = tensor
        self._optimiser.load_state_dict(optimiser)


def _divide(courses: Sequence[Course], random: Random) -> tuple[list[Asked], list[Asked]]:
    """Questions to train on and to hold back. Those that share their answer stay together."""
    everything = [(course, question) for course in courses for question in course.questions]
    places = list(dict.fromkeys((id(course), q.answers[0]) for course, q in everything if q.answers))
    count = round(HELD_BACK_SHARE * len(places))
    held = set(random.sample(places, count)) if count >= MIN_HELD_BACK else set()
    training: list[Asked] = []
    held_back: list[Asked] = []
    for course, question in everything:
        is_held = question.answers and (id(course), question.answers[0]) in held
        (held_back if is_held else training).append((course, question))
    return training, held_back


def _fingerprint(courses: Sequence[Course], settings: Settings) -> str:
    """Of all that decides the weights, but for the number of epochs: a finished run may be extended."""
    digest = hashlib.sha256(repr(replace(settings, epochs=0, start_from=None)).encode())
    if settings.start_from:
        digest.update(settings.start_from.read_bytes())
    for course in courses:
        digest.update(repr(([text.text for text in course.documents], course.questions)).encode())
    return digest.hexdigest()
