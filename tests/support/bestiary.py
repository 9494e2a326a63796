"""An invented book whose creatures share a template, and so make a catalogue."""

from kb import Binder

BEASTS = [
    ("Marsh Heron", "Small bird", "12 (feathers)", "1/2", "Marsh, Coast", "=1+1"),
    ("Bog Ox", "Large beast", "9", "10", "Marsh", "a horn"),
    ("Cliff Goat", "Small beast", "12", "2", "Hills, Coast", "a fleece"),
    ("Dune Crane", "Large bird", "14", "2", "Coast", "`<img src=x>`"),
    ("Ash Wren", "Small bird", "15", "1/4", "Hills", "a quill"),
    ("Elk King", "Large beast", "11", "varies", "Hills", "an antler"),
]
SECRET_BEASTS = [(f"Gloom Eel {n}", "Large fish", "20", "9", "Abyss", "a fin") for n in range(5)]


def bestiary(beasts, heading="Creatures"):
    return f"# {heading}\n" + "".join(
        f"\n## {name}\n\n*{kind}*\n\n**Guard:** {guard}\n\n**Threat:** {threat}\n\n"
        f"**Habitat:** {habitat}\n\n**Trophy:** {trophy}\n\nFew have seen the {name} asleep.\n"
        for name, kind, guard, threat, habitat, trophy in beasts
    )


def add_bestiary(path, beasts=BEASTS, name="wilds", heading="Creatures", **options):
    source = path.with_name(f"{name}.md")
    source.write_text(bestiary(beasts, heading), encoding="utf-8")
    with Binder(path) as binder:
        binder.add(source, game="Wilds", **options)
    return path
