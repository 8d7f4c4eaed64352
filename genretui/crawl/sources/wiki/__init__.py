"""A MediaWiki as a source: from a name to an article, and from the article to its links."""
