"""What tables call their columns of terms and of definitions, in several languages."""

from glossary.text.names import name_key


def vocabulary(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split(",")))


# Names for each column, surest first. A name may serve both: `Rule, Text` and `Name, Rule`.
Names = tuple[frozenset[str], ...]
TERMS: Names = (
    vocabulary(
        "term, terms, keyword, keywords, key word, headword, word, concept, begriff, stichwort,"
        "schlüsselwort, terme, mot, mot-clé, término, palabra, concepto, termo, palavra, conceito,"
        "termine, parola, voce, begrip, trefwoord, termin, pojęcie, hasło, pojem, begrepp, begreb,"
        "begrep, termi, käsite, fogalom, термин, термін, понятие, όρος"
    ),
    vocabulary("name, nom, nombre, nome, naam, nazwa, název, namn, navn, nimi, название"),
    vocabulary("title, titel, titre, título, titolo, tytuł, bezeichnung, heading, label"),
    vocabulary("rule, entry, regel, règle, regla, regra, regola, eintrag, zasada, правило"),
)
DEFINITIONS: Names = (
    vocabulary(
        "definition, definitions, def, meaning, bedeutung, erklärung, signification, definición,"
        "significado, definição, definizione, significato, definitie, betekenis, definicja,"
        "znaczenie, definice, význam, betydelse, definisjon, määritelmä, meghatározás,"
        "определение, значение, визначення, ορισμός"
    ),
    vocabulary(
        "description, desc, explanation, beschreibung, explication, descripción, descrição,"
        "descrizione, beschrijving, omschrijving, uitleg, opis, popis, beskrivning, beskrivelse,"
        "kuvaus, leírás, описание, опис"
    ),
    vocabulary("text, rules text, rule text, body, regeltext, texte, texto, testo, tekst, текст"),
    vocabulary("effect, effects, wirkung, effekt, effet, efecto, efeito, effetto, content"),
    vocabulary("summary, details, zusammenfassung, résumé, resumen, rule, rules, entries"),
)
