-- The offsets by which a project's typed dates are shifted derive from its secret.
ALTER TABLE projects ADD COLUMN secret TEXT NOT NULL DEFAULT '';
UPDATE projects SET secret = hex(randomblob(16));

ALTER TABLE import_files ADD COLUMN gaps TEXT; -- JSON store.Gaps, if the file has any
