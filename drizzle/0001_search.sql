-- The word index, used by src/memory/search/fts5.ts alone. It only says which items hold a term, so it keeps no text,
-- positions or lengths. `contentless_delete` would leave a forgotten item's terms in the file until the next merge.
CREATE VIRTUAL TABLE search_words USING fts5(words, content='', detail=none, columnsize=0, tokenize='ascii');
INSERT INTO search_words(search_words, rank) VALUES ('secure-delete', 1);
-- Fewer rounds of merging than by default, for a few more segments to look in.
INSERT INTO search_words(search_words, rank) VALUES ('automerge', 8);
