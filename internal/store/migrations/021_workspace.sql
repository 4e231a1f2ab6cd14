-- {{id}} and {{bytes}} stand for the database's own types, and {{refuse}} for a
-- trigger's body that fails the statement. Times are Unix milliseconds.
-- Columns marked JSON hold the Go type that they name.

-- postgres only
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE EXCEPTION 'the table is append-only'; END $$;
-- end

CREATE TABLE users (
    id            {{id}},
    name          TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL,
    admin         BOOLEAN NOT NULL,
    disabled      BOOLEAN NOT NULL,
    created_at    BIGINT NOT NULL,
    -- An account of an identity provider has an issuer and a subject, and an empty password_hash.
    issuer        TEXT NOT NULL DEFAULT '',
    subject       TEXT NOT NULL DEFAULT '',
    -- vouched_at is when the provider last signed its user in.
    vouched_at    BIGINT NOT NULL DEFAULT 0
);

-- Sign-ins, API tokens and the set-up link. Only a secret's hash is stored.
CREATE TABLE credentials (
    id         {{id}},
    kind       TEXT NOT NULL,
    hash       TEXT NOT NULL UNIQUE,
    user_id    BIGINT REFERENCES users (id),
    name       TEXT NOT NULL DEFAULT '',
    created_at BIGINT NOT NULL,
    used_at    BIGINT NOT NULL
);

CREATE TABLE projects (
    id              {{id}},
    name            TEXT NOT NULL UNIQUE,
    encoding        TEXT NOT NULL DEFAULT '',
    table_name      TEXT NOT NULL DEFAULT 'tags',
    -- Rises whenever a dictionary or table changes, so that caches can tell.
    revision        BIGINT NOT NULL DEFAULT 1,
    created_at      BIGINT NOT NULL,
    -- review.Settings
    reviewers       BIGINT NOT NULL DEFAULT 1,
    second_share    BIGINT NOT NULL DEFAULT 0,
    max_rounds      BIGINT NOT NULL DEFAULT 2,
    uncertain_first BOOLEAN NOT NULL DEFAULT FALSE,
    learning        BOOLEAN NOT NULL DEFAULT TRUE,
    train_every     BIGINT NOT NULL DEFAULT 50,
    -- Each rises, so that a cache can tell whether to add lessons or to read all anew.
    lessons_added   BIGINT NOT NULL DEFAULT 0,
    lessons_dropped BIGINT NOT NULL DEFAULT 0,
    -- The value of lessons_dropped up to which the flags have been checked again.
    drops_checked   BIGINT NOT NULL DEFAULT 0,
    -- A job is enqueued and has not begun, so that further confirmations need none.
    lessons_queued  BOOLEAN NOT NULL DEFAULT FALSE,
    model           BIGINT NOT NULL DEFAULT 0, -- the live version
    model_choices   BIGINT NOT NULL DEFAULT 0, -- rises when a person chooses it
    untrained       BIGINT NOT NULL DEFAULT 0, -- confirmations since training last began
    -- The offsets by which a project's typed dates are shifted derive from its secret.
    secret          TEXT NOT NULL DEFAULT '',
    -- rareterm.Settings. The rare list is the dictionary 'rare' in terms.
    rare_k          BIGINT NOT NULL DEFAULT 5,
    rare_columns    TEXT NOT NULL DEFAULT '[]', -- JSON rareterm.Columns
    -- Rises whenever those or a decision change, so that caches can tell.
    rare_revision   BIGINT NOT NULL DEFAULT 0,
    withheld_share  BIGINT NOT NULL DEFAULT 3,
    -- Rises when reviewed records are removed, so that a training that had read them saves nothing.
    removals        BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE members (
    project_id   BIGINT NOT NULL REFERENCES projects (id),
    user_id      BIGINT NOT NULL REFERENCES users (id),
    role         TEXT NOT NULL,
    -- role is the higher of what a person granted and what the provider's groups give. Either may be empty.
    granted_role TEXT NOT NULL DEFAULT '',
    group_role   TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (project_id, user_id)
);

-- Holds numbers and fixed codes only, and outlives what it speaks of.
CREATE TABLE audit (
    id         {{id}},
    at         BIGINT NOT NULL,
    user_id    BIGINT NOT NULL, -- 0 for the command line
    action     TEXT NOT NULL,
    project_id BIGINT NOT NULL,
    record_id  BIGINT NOT NULL,
    detail     TEXT NOT NULL,
    -- Each project's entries form a hash chain, in the order of their ids, as do the
    -- workspace's own (project 0). See workbench/audit.
    seq        BIGINT NOT NULL DEFAULT 0,
    hash       {{bytes}}
);
CREATE INDEX audit_by_project ON audit (project_id, id);
CREATE INDEX audit_by_record ON audit (record_id, project_id, id);
CREATE TRIGGER audit_refuses_update BEFORE UPDATE ON audit {{refuse}};
CREATE TRIGGER audit_refuses_delete BEFORE DELETE ON audit {{refuse}};
-- postgres only
CREATE TRIGGER audit_refuses_truncate BEFORE TRUNCATE ON audit EXECUTE FUNCTION refuse();
-- end

CREATE TABLE replacement_tables (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    name       TEXT NOT NULL,
    source     TEXT NOT NULL,
    PRIMARY KEY (project_id, name)
);

CREATE TABLE terms (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    dictionary TEXT NOT NULL, -- protected or identifiers
    term       TEXT NOT NULL,
    term_key   TEXT NOT NULL, -- text.Key
    label      TEXT NOT NULL,
    UNIQUE (project_id, dictionary, term_key)
);

CREATE TABLE imports (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    user_id    BIGINT NOT NULL,
    state      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    command    TEXT NOT NULL DEFAULT '', -- a digest of the paths and settings; empty for uploads
    run        BIGINT NOT NULL DEFAULT 0, -- rises when a reader takes over, which stops the one before
    alive_at   BIGINT NOT NULL DEFAULT 0,
    added      BIGINT NOT NULL DEFAULT 0,
    present    BIGINT NOT NULL DEFAULT 0,
    changed    BIGINT NOT NULL DEFAULT 0
);

-- A source is one imported file.
CREATE TABLE sources (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    import_id  BIGINT NOT NULL REFERENCES imports (id),
    path       TEXT NOT NULL, -- below the imported folder, with slashes; may hold identifiers
    layout     TEXT NOT NULL, -- JSON format.Layout
    plans      TEXT NOT NULL, -- JSON map from sheet number to column.Plan
    gaps       TEXT NOT NULL DEFAULT 'null'
);

-- The parts of a file that are not data rows. The machine alone examines them.
CREATE TABLE headings (
    source_id BIGINT NOT NULL REFERENCES sources (id),
    position  BIGINT NOT NULL, -- counts a source's headings and records together
    body      TEXT NOT NULL, -- JSON record.Record
    PRIMARY KEY (source_id, position)
);

CREATE TABLE records (
    id          {{id}},
    project_id  BIGINT NOT NULL REFERENCES projects (id),
    source_id   BIGINT NOT NULL REFERENCES sources (id),
    position    BIGINT NOT NULL,
    record_key  TEXT NOT NULL, -- a digest of the key column, else of the content
    digest      TEXT NOT NULL DEFAULT '', -- of the content
    subject     TEXT NOT NULL,
    state       TEXT NOT NULL, -- review.State
    updated_at  BIGINT NOT NULL,
    -- The people whose reviews are in, as <1><2>, so that the queue can pass over a person's own at once.
    reviewed_by TEXT NOT NULL DEFAULT '',
    model       BIGINT NOT NULL DEFAULT 0, -- the version that made the findings
    uncertainty BIGINT NOT NULL DEFAULT 0, -- detect.Uncertainty of the findings
    UNIQUE (project_id, record_key)
);
CREATE INDEX records_by_state ON records (project_id, state, id);
CREATE INDEX records_by_subject ON records (project_id, subject, id);
CREATE UNIQUE INDEX records_by_source ON records (source_id, position);

-- Kept apart from records, so that counting and queueing read little.
CREATE TABLE contents (
    record_id BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    body      TEXT NOT NULL, -- JSON record.Record, with treatments
    search    TEXT NOT NULL, -- text.Key of the fields
    findings  TEXT, -- JSON record.Findings, once examined
    revision  BIGINT NOT NULL DEFAULT 0, -- rises when a treatment changes
    unread    TEXT, -- JSON numbers of the fields that became free text, until they are examined
    preset    TEXT -- JSON review.Result from imported labels, which replaces the candidates
);

-- What the records of a subject say about them (record.Value).
CREATE TABLE known_values (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    subject    TEXT NOT NULL,
    value      TEXT NOT NULL,
    label      TEXT NOT NULL,
    stated     BOOLEAN NOT NULL,
    PRIMARY KEY (project_id, subject, value, label)
);

-- The number of each value of an ID column, given at import in input order.
CREATE TABLE id_numbers (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    value      TEXT NOT NULL, -- text.Key
    number     BIGINT NOT NULL,
    PRIMARY KEY (project_id, value),
    UNIQUE (project_id, number)
);

-- One person's work on one record.
CREATE TABLE reviews (
    record_id        BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    user_id          BIGINT NOT NULL,
    project_id       BIGINT NOT NULL,
    candidates       TEXT NOT NULL, -- JSON review.Result, as the machine proposed it
    draft            TEXT NOT NULL, -- JSON review.Result
    version          BIGINT NOT NULL, -- rises with each change, by anyone
    last_saved       BIGINT NOT NULL DEFAULT 0, -- the last version that the reviewer made
    active_ms        BIGINT NOT NULL DEFAULT 0,
    leased_until     BIGINT NOT NULL,
    submitted_at     BIGINT,
    touched          BOOLEAN NOT NULL DEFAULT FALSE, -- the draft holds a person's work
    closed           BOOLEAN NOT NULL DEFAULT FALSE, -- a decision, by anyone, came after the draft
    -- Each person's first review of a record, made without sight of anybody's marks. All
    -- three stay as they are through rounds and reopenings, and change only if the person
    -- takes the review back before any comparison. They are NULL for a draft, a hold, a
    -- manager who only settled a dispute, and a review begun after a comparison or confirmation.
    -- Against candidates, first_result gives the corrections; against another's, the agreement.
    first_result     TEXT, -- JSON review.Result
    first_at         BIGINT,
    first_active_ms  BIGINT,
    -- The person's answer in the record's current round is still to come.
    asked            BOOLEAN NOT NULL DEFAULT FALSE,
    -- The draft lacks the record's trial, whatever has become of that. Candidates never do.
    withholding      BOOLEAN NOT NULL DEFAULT FALSE,
    -- The version in which the trial was put back as the work was handed in, and the review.Outcome unless it was held.
    restored_version BIGINT NOT NULL DEFAULT 0,
    outcome          TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (record_id, user_id)
);
CREATE INDEX reviews_by_user ON reviews (project_id, user_id, closed, record_id);

-- The final word on a record: its result, or why it is held.
CREATE TABLE decisions (
    record_id   BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    user_id     BIGINT NOT NULL,
    result      TEXT NOT NULL, -- JSON review.Result
    hold_reason TEXT NOT NULL DEFAULT '',
    decided_at  BIGINT NOT NULL
);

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
    -- JSON store.Gaps. A source may outlive the import that read it.
    gaps      TEXT NOT NULL DEFAULT 'null',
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
    id           TEXT PRIMARY KEY,
    alive_at     BIGINT NOT NULL,
    -- seniority orders them by when they joined.
    seniority    BIGINT NOT NULL DEFAULT 0,
    -- detector names the program and the base model, on which findings depend.
    detector     TEXT NOT NULL DEFAULT '',
    jobs         BIGINT NOT NULL DEFAULT 0,
    lasting      BOOLEAN NOT NULL DEFAULT FALSE,
    -- steady_since is when its unbroken series of heartbeats began.
    steady_since BIGINT NOT NULL DEFAULT 0
);

CREATE INDEX records_by_project ON records (project_id, id);

-- Every confirmation answers with the project's progress, so it is kept and not counted.
CREATE TABLE state_counts (
    project_id BIGINT NOT NULL,
    state      TEXT NOT NULL,
    records    BIGINT NOT NULL,
    PRIMARY KEY (project_id, state)
);

-- sqlite only
CREATE TRIGGER count_added_record AFTER INSERT ON records BEGIN
    INSERT INTO state_counts VALUES (NEW.project_id, NEW.state, 1)
        ON CONFLICT (project_id, state) DO UPDATE SET records = records + 1;
END;

CREATE TRIGGER count_removed_record AFTER DELETE ON records BEGIN
    UPDATE state_counts SET records = records - 1 WHERE project_id = OLD.project_id AND state = OLD.state;
END;

CREATE TRIGGER count_moved_record AFTER UPDATE OF state ON records BEGIN
    UPDATE state_counts SET records = records - 1 WHERE project_id = OLD.project_id AND state = OLD.state;
    INSERT INTO state_counts VALUES (NEW.project_id, NEW.state, 1)
        ON CONFLICT (project_id, state) DO UPDATE SET records = records + 1;
END;
-- end

-- postgres only
-- Once for each statement, since a row that changes a thousand times in a transaction grows slow.
CREATE FUNCTION count_states() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO state_counts SELECT project_id, state, COUNT(*) FROM added GROUP BY 1, 2
            ON CONFLICT (project_id, state) DO UPDATE SET records = state_counts.records + excluded.records;
    ELSIF TG_OP = 'DELETE' THEN
        UPDATE state_counts c SET records = c.records - gone.records
            FROM (SELECT project_id, state, COUNT(*) records FROM removed GROUP BY 1, 2) gone WHERE (c.project_id, c.state) = (gone.project_id, gone.state);
    ELSE
        INSERT INTO state_counts SELECT project_id, state, SUM(change)
            FROM (SELECT project_id, state, 1 change FROM added UNION ALL SELECT project_id, state, -1 FROM removed) moved GROUP BY 1, 2 HAVING SUM(change) <> 0
            ON CONFLICT (project_id, state) DO UPDATE SET records = state_counts.records + excluded.records;
    END IF;
    RETURN NULL;
END $$;

CREATE TRIGGER count_added_record AFTER INSERT ON records REFERENCING NEW TABLE added EXECUTE FUNCTION count_states();
CREATE TRIGGER count_removed_record AFTER DELETE ON records REFERENCING OLD TABLE removed EXECUTE FUNCTION count_states();
CREATE TRIGGER count_moved_record AFTER UPDATE ON records REFERENCING OLD TABLE removed NEW TABLE added EXECUTE FUNCTION count_states();
-- end

-- An export is recorded before any of it is written.
CREATE TABLE exports (
    id              {{id}},
    project_id      BIGINT NOT NULL REFERENCES projects (id),
    user_id         BIGINT NOT NULL,
    kind            TEXT NOT NULL, -- store.ExportKind
    created_at      BIGINT NOT NULL,
    -- An export of anonymized records is a release: these columns hold what it takes to write it again.
    state           TEXT NOT NULL DEFAULT '', -- store.ReleaseState
    records         BIGINT NOT NULL DEFAULT 0,
    unreviewed      BIGINT NOT NULL DEFAULT 0, -- of those, checked by no person
    standard        TEXT NOT NULL DEFAULT '',
    key_kind        TEXT NOT NULL DEFAULT '', -- manifest.KeyKind
    key_fingerprint TEXT NOT NULL DEFAULT '', -- of a key file
    finalised_at    BIGINT NOT NULL DEFAULT 0,
    -- Holds text: the table's particular strings are identifiers, and the group plan has headers.
    recipe          TEXT, -- JSON store.Recipe
    -- Derived from text: the headers in it were anonymized by the machine alone.
    manifest        TEXT -- JSON manifest.Manifest, without its files
);

-- Outlives the records, as the exported files do.
CREATE TABLE exported_records (
    record_id BIGINT NOT NULL,
    export_id BIGINT NOT NULL REFERENCES exports (id),
    PRIMARY KEY (record_id, export_id)
);

CREATE INDEX reviews_by_first ON reviews (project_id, first_at) WHERE first_at IS NOT NULL;

CREATE INDEX reviews_by_asked ON reviews (project_id, user_id, asked, record_id);

CREATE INDEX records_by_reviewers ON records (project_id, state, reviewed_by, id);

CREATE TABLE cases (
    record_id  BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    project_id BIGINT NOT NULL,
    body       TEXT NOT NULL, -- JSON review.Case
    due        BIGINT -- when it may move without anybody acting on it
);
CREATE INDEX cases_by_due ON cases (due) WHERE due IS NOT NULL;

-- What people added to confirmed records.
CREATE TABLE lessons (
    id         {{id}},
    project_id BIGINT NOT NULL REFERENCES projects (id),
    dictionary TEXT NOT NULL, -- protected or identifiers
    term       TEXT NOT NULL,
    term_key   TEXT NOT NULL,
    label      TEXT NOT NULL,
    serial     BIGINT NOT NULL DEFAULT 0, -- lessons_added when it came into use, and 0 before
    checked    BOOLEAN NOT NULL DEFAULT FALSE, -- it has been sought in the other records
    risks      TEXT, -- JSON []store.Risk, while a protected term waits for a manager
    exposed    BIGINT NOT NULL DEFAULT 0, -- the records in which it would expose something
    UNIQUE (project_id, dictionary, term_key)
);
CREATE INDEX lessons_by_serial ON lessons (project_id, serial);
CREATE INDEX lessons_unchecked ON lessons (project_id, id) WHERE NOT checked;

-- A lesson stays while any decision that taught it does.
CREATE TABLE lesson_sources (
    record_id BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    lesson_id BIGINT NOT NULL REFERENCES lessons (id) ON DELETE CASCADE,
    PRIMARY KEY (record_id, lesson_id)
);
CREATE INDEX lesson_sources_by_lesson ON lesson_sources (lesson_id);

-- sqlite only
CREATE TRIGGER drop_untaught_lesson AFTER DELETE ON lesson_sources BEGIN
    DELETE FROM lessons WHERE id = OLD.lesson_id AND NOT EXISTS (SELECT 1 FROM lesson_sources WHERE lesson_id = OLD.lesson_id);
END;

CREATE TRIGGER count_dropped_lesson AFTER DELETE ON lessons WHEN OLD.serial > 0 BEGIN
    UPDATE projects SET lessons_dropped = lessons_dropped + 1 WHERE id = OLD.project_id;
END;
-- end

-- postgres only
CREATE FUNCTION drop_untaught_lesson() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    DELETE FROM lessons WHERE id = OLD.lesson_id AND NOT EXISTS (SELECT 1 FROM lesson_sources WHERE lesson_id = OLD.lesson_id);
    RETURN NULL;
END $$;
CREATE TRIGGER drop_untaught_lesson AFTER DELETE ON lesson_sources FOR EACH ROW EXECUTE FUNCTION drop_untaught_lesson();

CREATE FUNCTION count_dropped_lesson() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    UPDATE projects SET lessons_dropped = lessons_dropped + 1 WHERE id = OLD.project_id;
    RETURN NULL;
END $$;
CREATE TRIGGER count_dropped_lesson AFTER DELETE ON lessons FOR EACH ROW WHEN (OLD.serial > 0) EXECUTE FUNCTION count_dropped_lesson();
-- end

-- Protected terms that a manager refused. They outlive their records, and so keep no text.
CREATE TABLE refused_terms (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    digest     TEXT NOT NULL,
    PRIMARY KEY (project_id, digest)
);

-- Some of the identifiers that a waiting term would expose.
CREATE TABLE exposures (
    lesson_id  BIGINT NOT NULL REFERENCES lessons (id) ON DELETE CASCADE,
    record_id  BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    field      BIGINT NOT NULL,
    span_start BIGINT NOT NULL,
    span_end   BIGINT NOT NULL,
    label      TEXT NOT NULL,
    PRIMARY KEY (lesson_id, record_id)
);
CREATE INDEX exposures_by_record ON exposures (record_id);

-- Confirmed records that have not been searched for the lessons yet.
CREATE TABLE unchecked_records (
    record_id  BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    project_id BIGINT NOT NULL
);

-- A learned identifier that a confirmed record leaves unmarked.
CREATE TABLE flags (
    id         {{id}},
    project_id BIGINT NOT NULL,
    record_id  BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE,
    field      BIGINT NOT NULL,
    span_start BIGINT NOT NULL,
    span_end   BIGINT NOT NULL,
    label      TEXT NOT NULL,
    term_key   TEXT NOT NULL DEFAULT '', -- text.Key of the occurrence
    shown_to   BIGINT, -- the user in whose draft it was marked
    dismissed  BOOLEAN NOT NULL DEFAULT FALSE, -- a person has seen it, and left it
    UNIQUE (record_id, field, span_start, span_end)
);
CREATE INDEX flags_by_project ON flags (project_id, dismissed, id);

-- What training made for a project. Version 0, the built-in model, has no row.
CREATE TABLE models (
    project_id BIGINT NOT NULL REFERENCES projects (id),
    version    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    records    BIGINT NOT NULL,
    baseline   BIGINT NOT NULL, -- the version that the gate compared it with
    accepted   BOOLEAN NOT NULL,
    report     TEXT NOT NULL, -- JSON learning.Report, whose misses number a record's fields
    weights    {{bytes}}, -- NULL if there was too little to train on
    -- The version's weights were destroyed with records that they may have learned from.
    erased     BOOLEAN NOT NULL DEFAULT FALSE,
    PRIMARY KEY (project_id, version)
);

CREATE INDEX records_by_uncertainty ON records (project_id, state, reviewed_by, uncertainty DESC, id);

-- A project's latest count of rare terms. It holds no text.
CREATE TABLE rare_analyses (
    id         {{id}},
    project_id BIGINT NOT NULL UNIQUE REFERENCES projects (id) ON DELETE CASCADE,
    k          BIGINT NOT NULL,
    unreviewed BOOLEAN NOT NULL,
    records    BIGINT NOT NULL, -- in the release that it was made for
    basis      TEXT NOT NULL, -- a digest of the states of records, dictionaries and settings
    plan       TEXT NOT NULL, -- a digest of the numbers of the release's records
    created_at BIGINT NOT NULL
);

-- What an analysis lists. HOLDS RECORD TEXT: erasure deletes a project's rows.
CREATE TABLE rare_terms (
    project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    number     BIGINT NOT NULL, -- in the order of the list, from 1
    term       TEXT NOT NULL,
    term_key   TEXT NOT NULL, -- rareterm.Key
    kind       TEXT NOT NULL,
    reason     TEXT NOT NULL,
    status     TEXT NOT NULL, -- while there is no decision
    subjects   BIGINT NOT NULL,
    released   BIGINT NOT NULL,
    record_id  BIGINT NOT NULL REFERENCES records (id) ON DELETE CASCADE, -- the example
    field      BIGINT NOT NULL,
    span_start BIGINT NOT NULL,
    span_end   BIGINT NOT NULL,
    PRIMARY KEY (project_id, number)
);
CREATE INDEX rare_terms_by_record ON rare_terms (record_id);

-- Decisions outlive analyses. HOLDS RECORD TEXT: erasure deletes those whose term no longer occurs.
CREATE TABLE rare_decisions (
    project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    term_key   TEXT NOT NULL, -- rareterm.Key
    term       TEXT NOT NULL,
    status     TEXT NOT NULL, -- accepted or cleared
    PRIMARY KEY (project_id, term_key)
);

-- The plan by which a project's releases are generalised. It names columns by their
-- headers, which are source text, and holds no value of a record.
CREATE TABLE group_plans (
    project_id BIGINT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE,
    plan       TEXT NOT NULL -- JSON groups.Plan
);

-- The candidate that is withheld from a record's first reviews. It holds offsets, and no text.
CREATE TABLE trials (
    record_id  BIGINT PRIMARY KEY REFERENCES records (id) ON DELETE CASCADE,
    project_id BIGINT NOT NULL,
    mentions   TEXT NOT NULL, -- JSON review.Withheld
    state      TEXT NOT NULL -- running, then caught, missed or void
);
CREATE INDEX trials_by_project ON trials (project_id, state);

-- What managers said of the strings that the last sweep of a release finds. The digest is
-- derived from record text, under the project's secret.
CREATE TABLE sweep_verdicts (
    project_id BIGINT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
    digest     TEXT NOT NULL,
    verdict    TEXT NOT NULL, -- store.Verdict
    PRIMARY KEY (project_id, digest)
);

CREATE INDEX exports_by_project ON exports (project_id, id);
CREATE INDEX exported_records_by_export ON exported_records (export_id, record_id);

-- Derived from text: the paths were anonymized by the machine alone.
CREATE TABLE export_files (
    export_id BIGINT NOT NULL REFERENCES exports (id) ON DELETE CASCADE,
    path      TEXT NOT NULL,
    bytes     BIGINT NOT NULL,
    sha256    TEXT NOT NULL,
    PRIMARY KEY (export_id, path)
);

-- A release's own key, until it is finalised.
CREATE TABLE export_keys (
    export_id BIGINT PRIMARY KEY REFERENCES exports (id) ON DELETE CASCADE,
    secret    TEXT NOT NULL
);

-- Deletions whose data may still lie in the database's files.
CREATE TABLE scrubs (
    id        {{id}},
    rewritten BOOLEAN NOT NULL -- only the write-ahead log may still hold it
);

CREATE UNIQUE INDEX users_by_identity ON users (issuer, subject) WHERE issuer <> '';

-- Failed sign-ins, which all servers count together.
CREATE TABLE failed_attempts (
    slot     BIGINT PRIMARY KEY, -- 32 bits of the hash of a name or address
    clear_at BIGINT NOT NULL -- when all its failures will have been forgiven
);

-- The end of each chain, which a writer locks. Like the log, it outlives its project.
CREATE TABLE audit_heads (
    project_id BIGINT PRIMARY KEY,
    seq        BIGINT NOT NULL,
    hash       TEXT NOT NULL
);

-- Each of these grows at a few ends only, which keeps inserts cheap.
CREATE INDEX audit_by_user ON audit (user_id, id);
CREATE INDEX audit_by_action ON audit (action, id);
CREATE INDEX audit_by_day ON audit ((at / 86400000), id);
