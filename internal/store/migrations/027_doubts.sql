-- When a manager settled a doubtful string. One that is masked is in the dictionary 'identifiers',
-- and one that is left readable in 'readable'.
ALTER TABLE terms ADD COLUMN settled_at BIGINT NOT NULL DEFAULT 0;

-- How far the latest count of a project's doubtful strings has come.
CREATE TABLE doubt_counts (
    project_id BIGINT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    records    BIGINT NOT NULL, -- read so far
    counted_at BIGINT NOT NULL -- 0 until a count has ended
);

-- The contexts of each doubtful string. Each repeats the string and its counts, so that the
-- text goes with the last record that it was taken from.
CREATE TABLE doubts (
    project_id BIGINT NOT NULL,
    number     BIGINT NOT NULL, -- of the string in the list, from 1
    record_id  BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    field      BIGINT NOT NULL,
    span_start BIGINT NOT NULL,
    span_end   BIGINT NOT NULL,
    label      TEXT NOT NULL,
    is_marked  BIGINT NOT NULL, -- 1 for a candidate, 0 for a near miss
    term_key   TEXT NOT NULL,
    records    BIGINT NOT NULL,
    marked     BIGINT NOT NULL,
    PRIMARY KEY (project_id, number, record_id)
);
CREATE INDEX doubts_by_record ON doubts (record_id);
