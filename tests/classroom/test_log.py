from quoth import Reply
from quoth.classroom.database import FILE_NAME, transaction
from quoth.classroom.log import LogWriter, QuestionLog


def logged(folder, *questions, course=None):
    writer = LogWriter(folder)
    for question in questions:
        writer.note(Reply(question, False, ()), course)
    writer.close()


def test_addresses_and_student_numbers_are_not_kept(tmp_path):
    logged(tmp_path, "I am s1234567, sam@example.org: was it in 1789?")
    assert [entry.question for entry in QuestionLog(tmp_path).entries()] == ["I am …, …: was it in 1789?"]


def test_an_old_question_is_erased_from_the_file(tmp_path):
    logged(tmp_path, "ancient", "recent")
    with transaction(tmp_path) as database:
        database.execute("UPDATE questions SET day = date(day, '-90 days') WHERE question = 'ancient'")
    assert [entry.question for entry in QuestionLog(tmp_path).entries()] == ["recent"]
    assert b"ancient" not in (tmp_path / FILE_NAME).read_bytes()


def test_a_course_keeps_and_clears_its_own_questions_within_the_owners_limit(tmp_path):
    for course in ("art", "art2"):
        logged(tmp_path, f"about {course}", course=course)
    art = QuestionLog(tmp_path, "art")
    art.keep_for(365)
    assert (art.kept_days(), len(art.entries())) == (90, 1)
    art.clear()
    assert [entry.question for entry in QuestionLog(tmp_path).entries()] == ["about art2"]


def test_turning_a_folders_log_off_reaches_the_courses_in_it(tmp_path):
    QuestionLog(tmp_path, "campus").keep_for(0)
    logged(tmp_path, "why", course="campus/art")
    assert not QuestionLog(tmp_path).entries()
