-- An upload may be a zip of many files, each in its own encoding.
ALTER TABLE import_files ADD COLUMN upload_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE import_files ADD COLUMN entry BIGINT NOT NULL DEFAULT 0;
ALTER TABLE import_files ADD COLUMN encoding TEXT NOT NULL DEFAULT '';
ALTER TABLE import_files ADD COLUMN names_encoding TEXT NOT NULL DEFAULT '';
UPDATE import_files SET upload_id = u.id FROM uploads u WHERE u.import_id = import_files.import_id AND u.number = import_files.number;
ALTER TABLE uploads DROP COLUMN number;

-- The records in an import's files, once they have been checked.
ALTER TABLE imports ADD COLUMN expected BIGINT NOT NULL DEFAULT 0;
