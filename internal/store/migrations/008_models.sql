-- What training made for a project. Version 0, the built-in model, has no row.
CREATE TABLE models (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    version    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    records    BIGINT NOT NULL,
    baseline   BIGINT NOT NULL, -- the version that the gate compared it with
    accepted   BOOLEAN NOT NULL,
    report     TEXT NOT NULL,   -- JSON learn.Report, whose misses number a record's fields
    weights    {{bytes}},       -- NULL if there was too little to train on
    PRIMARY KEY (project_id, version)
);

ALTER TABLE projects ADD COLUMN model BIGINT NOT NULL DEFAULT 0;         -- the live version
ALTER TABLE projects ADD COLUMN model_choices BIGINT NOT NULL DEFAULT 0; -- rises when a person chooses it
ALTER TABLE projects ADD COLUMN untrained BIGINT NOT NULL DEFAULT 0;     -- confirmations since training last began

ALTER TABLE records ADD COLUMN model BIGINT NOT NULL DEFAULT 0;       -- the version that made the findings
ALTER TABLE records ADD COLUMN uncertainty BIGINT NOT NULL DEFAULT 0; -- detect.Uncertainty of the findings
CREATE INDEX records_by_uncertainty ON records (project_id, state, reviewed_by, uncertainty DESC, id);
