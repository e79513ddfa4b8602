"""Taking the frame off a question: "what did the professor say about aliasing" asks about aliasing."""

import re

_TEACHER = r"""(?:he|she|they|we|you|(?:the|our|my)\ (?:prof|professor|lecturer|teacher|instructor|speaker
    |tutor|lectures?|course|class|notes|slides?|syllabus|video)|(?:prof|professor|dr)\b\.?(?:\ \w+)?)"""
_OPENINGS = rf"""
    what\ (?:did|does|do|has|have)\ {_TEACHER}\ (?:(?:have\ to\ )?(?:say|said|tell\ us|told\ us|teach(?:\ us)?
        |learn|mention|explain|cover)\ (?:about|on|regarding))
    | what(?:\ was|\ is|'?s)\ (?:said|mentioned|taught)\ (?:about|on|regarding)
    | (?:(?:when|where)\ )?(?:did|does|do|has|have)\ {_TEACHER}\ (?:ever\ )?
        (?:(?:talk(?:ed)?|speak|say\ anything)\ about|mention(?:ed)?|discuss(?:ed)?|explain(?:ed)?|go\ over)
    | how\ (?:did|does)\ {_TEACHER}\ (?:explain|describe)
    | according\ to\ {_TEACHER},?
    | (?:(?:can|could|would)\ (?:you|u|someone)\ )?(?:please\ |pls\ )?
        (?:(?:tell|remind)\ me(?:\ about|\ of)?|explain(?:\ to\ me)?)
    | i(?:\ want|\ would\ like|'?d\ like|\ need)\ to\ know(?:\ about)? | (?:hi|hey|hello|sorry|please),
    | (?:che\ )?cosa\ (?:ha\ detto|dice)\ (?:il|la)\ (?:prof\w*|docente)\ (?:su\w{{0,3}}|di|del\w{{0,2}})
    | was\ sagte?\ (?:der|die)\ (?:prof|dozent)\w*\ (?:über|zu[mr]?)
    | qu[ée]\ (?:dijo|dice|ha\ dicho)\ (?:el|la)\ profe\w*\ (?:sobre|acerca\ del?|del?)"""
_FRAME = re.compile(
    rf"^[¿\s]*(?:(?:{_OPENINGS})\s+)+(?=\S)|,?\s+(?:according\ to\ {_TEACHER}|please)(?=[?.!\s]*$)",
    re.VERBOSE | re.IGNORECASE,
)


def unframed(question: str) -> str:
    """The question itself, in the one form that the models are fitted on: a capital first and a `?` last."""
    bare = _FRAME.sub("", " ".join(question.split())).strip("¿?.! ") or question
    return f"{bare[:1].upper()}{bare[1:]}?"
