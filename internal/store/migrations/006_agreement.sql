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
-- manager who only settled a dispute, and a review that began from a decision.
-- Against candidates, first_result gives the corrections; against another's, the agreement.
ALTER TABLE reviews ADD COLUMN first_result    TEXT;   -- JSON review.Result
ALTER TABLE reviews ADD COLUMN first_at        BIGINT;
ALTER TABLE reviews ADD COLUMN first_active_ms BIGINT;
UPDATE reviews SET first_result = draft, first_at = submitted_at, first_active_ms = active_ms
    WHERE submitted_at IS NOT NULL AND record_id IN (SELECT id FROM records WHERE state = 'confirmed');
CREATE INDEX reviews_by_first ON reviews (project_id, first_at) WHERE first_at IS NOT NULL;
