-- review.Settings
ALTER TABLE projects ADD COLUMN reviewers       BIGINT  NOT NULL DEFAULT 1;
ALTER TABLE projects ADD COLUMN second_share    BIGINT  NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN max_rounds      BIGINT  NOT NULL DEFAULT 2;
ALTER TABLE projects ADD COLUMN uncertain_first BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE projects ADD COLUMN learning        BOOLEAN NOT NULL DEFAULT TRUE;
ALTER TABLE projects ADD COLUMN train_every     BIGINT  NOT NULL DEFAULT 50;

-- Each person's first review of a record, made without sight of anybody's marks. All
-- three stay as they are through rounds and reopenings, and change only if the person
-- takes the review back before any comparison. They are NULL for a draft, a hold, a
-- manager who only settled a dispute, and a review begun after a comparison or confirmation.
-- Against candidates, first_result gives the corrections; against another's, the agreement.
ALTER TABLE reviews ADD COLUMN first_result    TEXT;   -- JSON review.Result
ALTER TABLE reviews ADD COLUMN first_at        BIGINT;
ALTER TABLE reviews ADD COLUMN first_active_ms BIGINT;
UPDATE reviews SET first_result = draft, first_at = submitted_at, first_active_ms = active_ms
    WHERE submitted_at IS NOT NULL AND record_id IN (SELECT id FROM records WHERE state = 'confirmed');
CREATE INDEX reviews_by_first ON reviews (project_id, first_at) WHERE first_at IS NOT NULL;

-- The person's answer in the record's current round is still to come.
ALTER TABLE reviews ADD COLUMN asked BOOLEAN NOT NULL DEFAULT FALSE;
CREATE INDEX reviews_by_asked ON reviews (project_id, user_id, asked, record_id);

-- The people whose reviews are in, as <1><2>, so that the queue can pass over a person's own at once.
ALTER TABLE records ADD COLUMN reviewed_by TEXT NOT NULL DEFAULT '';
CREATE INDEX records_by_reviewers ON records (project_id, state, reviewed_by, id);

CREATE TABLE cases (
    record_id  BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    project_id BIGINT NOT NULL,
    body       TEXT NOT NULL, -- JSON review.Case
    due        BIGINT         -- when it may move without anybody acting on it
);
CREATE INDEX cases_by_due ON cases (due) WHERE due IS NOT NULL;
