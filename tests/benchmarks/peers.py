"""Other search engines, over the entries of a binder."""

from whoosh import fields, index, qparser
from whoosh.analysis import StemmingAnalyzer


def whoosh_index(conn, folder):
    """Whoosh's own index at its quickest to search: one segment, and no stored text."""
    stemmed = StemmingAnalyzer()
    schema = fields.Schema(
        id=fields.STORED,
        title=fields.TEXT(stemmed, field_boost=3.0),
        text=fields.TEXT(stemmed),
    )
    folder.mkdir()
    built = index.create_in(str(folder), schema)
    with built.writer(limitmb=256) as writer:
        for entry, title, text in conn.execute("select id, title, text from entries"):
            writer.add_document(id=entry, title=title, text=text)
    return built


def whoosh_ranker(searcher):
    """A function from a query and a limit to entry ids. Any word may match, as in our search."""
    parser = qparser.MultifieldParser(["title", "text"], searcher.schema, group=qparser.OrGroup)
    # Otherwise a question's last word and its question mark would be a pattern.
    parser.remove_plugin_class(qparser.WildcardPlugin)
    return lambda query, limit: [
        hit["id"] for hit in searcher.search(parser.parse(query), limit=limit)
    ]
