-- An export is recorded before any of it is written.
CREATE TABLE exports (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    user_id    BIGINT NOT NULL,
    kind       TEXT NOT NULL, -- store.ExportKind
    created_at BIGINT NOT NULL
);

-- Outlives the records, as the exported files do.
CREATE TABLE exported_records (
    record_id BIGINT NOT NULL,
    export_id BIGINT NOT NULL REFERENCES exports (id),
    PRIMARY KEY (record_id, export_id)
);
