-- The files of an import, and how far each has been read.
CREATE TABLE import_files (
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    number    BIGINT NOT NULL,
    name      TEXT NOT NULL,
    digest    TEXT NOT NULL DEFAULT '', -- of the content that position counts in
    position  BIGINT NOT NULL DEFAULT 0,
    source_id BIGINT NOT NULL DEFAULT 0, -- of a file that is stored in part
    done      BOOLEAN NOT NULL DEFAULT FALSE,
    error     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (import_id, number)
);

-- Which imports had a record in their files. It stays while any of them does.
CREATE TABLE holdings (
    record_id BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    import_id BIGINT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    PRIMARY KEY (record_id, import_id)
);
CREATE INDEX holdings_by_import ON holdings (import_id, record_id);
CREATE INDEX records_by_digest ON records (project_id, digest);
CREATE INDEX sources_by_import ON sources (import_id);

-- What users chose, in order. Those of an import are forgotten when it is undone.
CREATE TABLE choices (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    import_id  BIGINT REFERENCES imports (id) ON DELETE CASCADE,
    choices    TEXT NOT NULL -- JSON store.Choices
);

-- The records that use each ID number, so that its value goes with the last of them.
CREATE TABLE id_uses (
    record_id BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    number    BIGINT NOT NULL,
    PRIMARY KEY (record_id, number)
);

-- A number is never given twice, since an earlier export may hold it.
CREATE TABLE id_counters (
    project_id BIGINT PRIMARY KEY REFERENCES projects (id),
    last       BIGINT NOT NULL
);

-- Subjects whose known values must be gathered again.
CREATE TABLE stale_subjects (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    subject    TEXT NOT NULL,
    PRIMARY KEY (project_id, subject)
);

CREATE TABLE uploads (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    size       BIGINT, -- once complete
    import_id  BIGINT REFERENCES imports (id) ON DELETE CASCADE,
    number     BIGINT, -- in import_files
    created_at BIGINT NOT NULL
);

CREATE TABLE upload_chunks (
    upload_id BIGINT NOT NULL REFERENCES uploads (id) ON DELETE CASCADE,
    number    BIGINT NOT NULL,
    data      {{bytes}} NOT NULL,
    PRIMARY KEY (upload_id, number)
);

-- The processes that are at work on a job.
CREATE TABLE job_runners (
    id       TEXT PRIMARY KEY,
    alive_at BIGINT NOT NULL
);
