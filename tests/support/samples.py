"""Small invented rulebooks."""

LANTERNS = """
    # Mishaps

    A fumbled roll brings one of these:

    **Stumble.** Lose your next move.

    **Gutter.** Your lantern goes out until you spend a move on it.

    # Move

    Cross one room, or climb one ladder. A stumble costs you this.

    # Lantern

    It lights the room you stand in and burns one flask of oil an hour.

    | Lantern | Rooms lit |
    |---|---|
    | Tin | 1 |
    | Brass | 2 |
    """
TIDES = """
    # Move

    Row the boat one league with the current.

    # Squall

    Wind tears at the sail, and nobody aboard may move.
    """
CLIFFS = """
    # Rockfall

    Take **2d6** + 3 harm, or 4dF on a ledge. Type `3d8`, read [5d4](https://dice.invalid/),
    and never try 999d999.

    # Ledge

    A narrow shelf, safe from a Rockfall.

    # Plot Die

    An odd cube that bends the tale.

    # Skill Tests

    Throw the big die and hope.
    """
