"""How large a recording may be. Each limit is checked before the work that it guards."""

from hearhear.errors import UserError

MOST_HOURS = 12
MOST_NAMED_SPEAKERS = 100  # in a transcript, where a person costs no model
MOST_TEXT_BYTES = 20 * 10**6
MOST_UPLOAD_BYTES = 8 * 10**9
MOST_UNPACKED_BYTES = 20 * 10**9
MOST_FILES = 1000


def check_length(what: object, seconds: float) -> None:
    if seconds > MOST_HOURS * 3600:
        raise UserError(f"{what} runs for over {MOST_HOURS} hours, which is the limit. Split it.")


def check_people(what: object, people: int, most: int) -> None:
    if people > most:
        raise UserError(
            f"{what} holds {people} people, and the limit is {most}. Give one meeting at a time."
        )
