-- Only a release's key and its list of records were deleted, so the other tables need no rewriting.
ALTER TABLE scrubs ADD COLUMN keys_only BOOLEAN NOT NULL DEFAULT FALSE;

-- 0 for a credential that lasts as long as its kind does.
ALTER TABLE credentials ADD COLUMN expires_at BIGINT NOT NULL DEFAULT 0;

-- A file that was read into a dictionary.
CREATE TABLE term_imports (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    dictionary TEXT NOT NULL,
    user_id    BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

-- A term that only files gave stays while any of them does.
ALTER TABLE terms ADD COLUMN from_file BOOLEAN NOT NULL DEFAULT FALSE;
CREATE TABLE term_holdings (
    term_id   BIGINT NOT NULL REFERENCES terms (id) ON DELETE CASCADE,
    import_id BIGINT NOT NULL REFERENCES term_imports (id) ON DELETE CASCADE,
    PRIMARY KEY (term_id, import_id)
);
CREATE INDEX term_holdings_by_import ON term_holdings (import_id, term_id);

-- A row that equals a record of another file. It is reviewed once, and written in both.
CREATE TABLE shared_rows (
    source_id BIGINT NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    position  BIGINT NOT NULL,
    record_id BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    body      TEXT NOT NULL, -- JSON record.Record, in its own file's order of columns
    PRIMARY KEY (source_id, position)
);
CREATE INDEX shared_rows_by_record ON shared_rows (record_id);
