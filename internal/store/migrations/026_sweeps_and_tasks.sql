-- The latest list of the sweep's matches, with or without the pending records. Erasure and undo delete a project's rows.
CREATE TABLE sweeps (
    id            {{id}},
    project_id    BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    unreviewed    BOOLEAN NOT NULL,
    changes       BIGINT NOT NULL DEFAULT 0, -- rises with each write in the project
    swept_changes BIGINT NOT NULL DEFAULT -1, -- its value in the view that was swept
    swept_at      BIGINT NOT NULL DEFAULT 0,
    detector      TEXT NOT NULL DEFAULT '',
    sought        BIGINT NOT NULL DEFAULT 0,
    open_hits     BIGINT NOT NULL DEFAULT 0,
    masked_hits   BIGINT NOT NULL DEFAULT 0,
    cleared_hits  BIGINT NOT NULL DEFAULT 0,
    UNIQUE (project_id, unreviewed)
);

-- The matches on one string. HOLDS RECORD TEXT.
CREATE TABLE sweep_groups (
    sweep_id BIGINT NOT NULL REFERENCES sweeps (id) ON DELETE CASCADE,
    digest   TEXT NOT NULL,
    number   BIGINT NOT NULL, -- in the order of the list, from 0
    verdict  TEXT NOT NULL, -- as in sweep_verdicts
    blocks   BOOLEAN NOT NULL,
    hits     BIGINT NOT NULL,
    decided  BIGINT NOT NULL,
    term     TEXT NOT NULL,
    label    TEXT NOT NULL,
    examples TEXT NOT NULL, -- JSON []store.MatchExample
    PRIMARY KEY (sweep_id, digest)
);
-- It also has all that the figures are added up from.
CREATE INDEX sweep_groups_in_order ON sweep_groups (sweep_id, blocks, number, verdict, hits, decided);

-- The matches in the free text of a confirmed record.
CREATE TABLE sweep_records (
    sweep_id  BIGINT NOT NULL REFERENCES sweeps (id) ON DELETE CASCADE,
    record_id BIGINT NOT NULL,
    digest    TEXT NOT NULL, -- of the content that the places count in
    places    TEXT NOT NULL, -- JSON []store.MatchPlace
    PRIMARY KEY (sweep_id, record_id)
);

-- A project's latest sweep or release in the background, of each kind. Like all
-- tables whose names begin so, it is rewritten when a release is finalised.
CREATE TABLE export_tasks (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL, -- store.TaskKind
    user_id    BIGINT NOT NULL,
    choices    TEXT NOT NULL, -- JSON store.TaskChoices
    state      TEXT NOT NULL, -- store.TaskState
    stage      TEXT NOT NULL DEFAULT '',
    done       BIGINT NOT NULL DEFAULT 0,
    total      BIGINT NOT NULL DEFAULT 0,
    alive_at   BIGINT NOT NULL,
    cause      TEXT, -- JSON fault.Error
    export_id  BIGINT NOT NULL DEFAULT 0,
    secret     {{bytes}}, -- encrypts the parts
    size       BIGINT NOT NULL DEFAULT 0,
    UNIQUE (project_id, kind)
);

-- The encrypted zip of a release, until it is collected.
CREATE TABLE task_parts (
    task_id BIGINT NOT NULL REFERENCES export_tasks (id) ON DELETE CASCADE,
    number  BIGINT NOT NULL,
    data    {{bytes}} NOT NULL,
    PRIMARY KEY (task_id, number)
);
