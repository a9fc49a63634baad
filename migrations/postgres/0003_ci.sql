ALTER TABLE tokens ADD COLUMN name TEXT;
-- Names with spaces between them. NULL in a project's token of an earlier version, whose own prefix says what it is for.
ALTER TABLE tokens ADD COLUMN scopes TEXT;
UPDATE tokens SET scopes = 'work' WHERE project IS NULL;

-- The pieces of imports that are stored, so that an import which was cut off need not read them again.
CREATE TABLE imports (
    project BIGINT NOT NULL REFERENCES projects (id),
    piece TEXT NOT NULL,
    PRIMARY KEY (project, piece)
);
-- Counts the imports since a repository was last asked where their commits belong.
ALTER TABLE projects ADD COLUMN unplaced BIGINT NOT NULL DEFAULT 0;

-- What the bot was asked, or has taken on. Rows stay, so that nothing is done twice.
CREATE TABLE errands (
    project BIGINT NOT NULL REFERENCES projects (id),
    name TEXT NOT NULL,
    created BIGINT NOT NULL,
    -- JSON; NULL once it is done.
    body TEXT,
    PRIMARY KEY (project, name)
);
CREATE INDEX open_errands ON errands (project, created) WHERE body IS NOT NULL;

-- What the forge is yet to be told. A later reply with the same name takes the place of an earlier one.
CREATE TABLE replies (
    project BIGINT NOT NULL REFERENCES projects (id),
    name TEXT NOT NULL,
    -- In microseconds.
    created BIGINT NOT NULL,
    -- JSON.
    body TEXT NOT NULL,
    PRIMARY KEY (project, name)
);

-- Set from the settings, and kept here so that a server without them shows no more.
ALTER TABLE projects ADD COLUMN private BIGINT NOT NULL DEFAULT 0;
