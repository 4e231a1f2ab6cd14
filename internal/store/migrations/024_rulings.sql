-- What a person decided on a passage when they last read it. The key is derived from record
-- text, and goes with the record in which they read it.
CREATE TABLE rulings (
    project_id  BIGINT NOT NULL,
    passage_key TEXT NOT NULL, -- review.Passage
    user_id     BIGINT NOT NULL,
    record_id   BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    ruling      TEXT NOT NULL, -- JSON review.Ruling
    PRIMARY KEY (project_id, passage_key, user_id)
);
CREATE INDEX rulings_by_record ON rulings (record_id);

-- JSON []review.Carried: the passages that were last shown as confirmed already.
ALTER TABLE reviews ADD COLUMN carried TEXT NOT NULL DEFAULT 'null';

-- With these two, a preview reads only those of a subject's records that bear on it.
CREATE INDEX records_released ON records (project_id, subject, source_id, position) WHERE state IN ('confirmed', 'automatic');
ALTER TABLE records ADD COLUMN overriding BOOLEAN NOT NULL DEFAULT FALSE; -- its decision has replacements of its own
UPDATE records SET overriding = TRUE WHERE id IN (SELECT record_id FROM decisions WHERE result LIKE '%"overrides":[{%');
CREATE INDEX records_overriding ON records (project_id, subject) WHERE overriding;

-- Rises when subjects' records have been removed or treated otherwise, so that caches can tell.
ALTER TABLE projects ADD COLUMN subjects_revision BIGINT NOT NULL DEFAULT 0;

-- review.Additions of a confirmed record against its first reviewer's candidates, or -1 if it must be worked out.
ALTER TABLE records ADD COLUMN additions BIGINT NOT NULL DEFAULT 0;
UPDATE records SET additions = -1 WHERE state = 'confirmed'
    AND id IN (SELECT d.record_id FROM decisions d JOIN reviews v ON v.record_id = d.record_id WHERE v.candidates <> d.result);
CREATE INDEX records_with_additions ON records (project_id, additions, id) WHERE additions <> 0;

-- The dashboard reads these alone.
CREATE INDEX records_by_confirmation ON records (project_id, state, updated_at, id) WHERE state = 'confirmed';
CREATE INDEX reviews_first ON reviews (project_id, record_id, first_at) WHERE first_at IS NOT NULL;
