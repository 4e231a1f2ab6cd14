CREATE INDEX records_by_project ON records (project_id, id);

-- Every confirmation answers with the project's progress, so it is kept and not counted.
CREATE TABLE state_counts (
    project_id BIGINT NOT NULL,
    state      TEXT NOT NULL,
    records    BIGINT NOT NULL,
    PRIMARY KEY (project_id, state)
);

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
