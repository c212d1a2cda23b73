"""TextRank (Mihalcea and Tarau 2004): terms, the sentence graph, ranking, selection, keywords."""
