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


def _beast(number, name):
    return f"""
## {name}

*Large vermin, hungry*

**Guard** {11 + number}

**Vigour** {20 + number} (4d8 + 2)

**Pace** 30 ft., swim 20 ft.

| | | MOD | SAVE | | | MOD | SAVE | | | MOD | SAVE |
|---|---|---|---|---|---|---|---|---|---|---|---|
| **MGT** | 21 | +10 | +15 | **AGI** | 19 | −1 | +13 | **END** | 25 | +10 | +16 |
| **WIT** | 18 | +4 | +18 | **WIL** | 15 | +2 | +16 | **CHM** | 18 | +4 | +14 |

### Actions

**Gnaw.** The {name.lower()} deals {number + 1} harm to a boat beside it.

**{name} Shriek.** Everyone who hears it drops an oar.

### Habits

It sleeps through hour {number + 1} of the night.
"""


BEASTS = ["Bog Newt", "Fen Leech", "Mire Toad", "Reed Wasp", "Silt Crab"]
BESTIARY = (
    "# Travel\n\nWax in the ears keeps out a [shriek](#actions).\n\n"
    "**Poling.** A pole moves a boat one length.\n\n# Beasts\n"
) + "".join(_beast(number, name) for number, name in enumerate(BEASTS))
