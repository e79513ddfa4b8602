import pytest

from quoth import Library

BEES = """# Keeping bees

## The hive

A super is a box above the brood chamber, in which the bees store their honey.

## Swarming

Swarming is when the old queen leaves the hive with half of the workers to found a new colony.
It happens because the hive has become too crowded in spring.
You can prevent swarming by giving the colony more room before May.

## Varroa

Varroa is a mite that feeds on the larvae and spreads viruses.
We treat varroa with oxalic acid in December, when there is no brood.

## Drones

A drone is a male bee, which has no sting and whose only task is to mate with a queen.

## Workers

A worker is an infertile female bee, which gathers nectar and nurses the young.
"""
CIDER = """# Making cider

## Pressing

The apples are milled into pomace, and the pomace is pressed in cloths.

## Fermenting

Wild yeast turns the sugar of the juice into alcohol over about three months.

## Racking

Racking means drawing the cider off its sediment into a clean vessel.
"""
TIMETABLE = """Week,Date,Topic,Room
1,2027-03-01,Swarming,Orchard Hall
2,2027-03-08,Racking,Press House
3,2027-03-15,Varroa,Orchard Hall
"""


@pytest.fixture(scope="package")
def orchard(tmp_path_factory):
    """Two lectures' notes, and a timetable that names their topics."""
    course = tmp_path_factory.mktemp("orchard")
    for name, text in {
        "01-bees/notes.md": BEES,
        "02-cider/notes.md": CIDER,
        "timetable.csv": TIMETABLE,
    }.items():
        (course / name).parent.mkdir(exist_ok=True)
        (course / name).write_text(text)
    with Library(tmp_path_factory.mktemp("library")) as library:
        assert not library.add(course).failed
        yield library
