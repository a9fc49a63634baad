ALTER TABLE tokens ADD COLUMN name TEXT;
-- Names with spaces between them. NULL in a project's token of an earlier version, whose own prefix says what it is for.
ALTER TABLE tokens ADD COLUMN scopes TEXT;
UPDATE tokens SET scopes = 'work' WHERE project IS NULL;
