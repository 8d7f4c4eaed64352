"""The services that a crawl asks who an artist is and where its pages are."""
