-- The sweep's hits as they stood before records were removed. What made the string known may
-- have gone with those, and it must not become readable for that. The digest is that of sweep_verdicts.
CREATE TABLE kept_hits (
    record_id BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    field     BIGINT NOT NULL,
    start_at  BIGINT NOT NULL,
    end_at    BIGINT NOT NULL,
    label     TEXT NOT NULL,
    digest    TEXT NOT NULL,
    PRIMARY KEY (record_id, field, start_at, end_at)
);
