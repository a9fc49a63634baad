-- Set when the queue may no longer be what the schedule would choose. The counts are from when it last chose.
ALTER TABLE projects ADD COLUMN stale BIGINT NOT NULL DEFAULT 1;
ALTER TABLE projects ADD COLUMN bisections BIGINT NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN backlog BIGINT NOT NULL DEFAULT 0;

-- Set for the token that servers are given at their start.
ALTER TABLE tokens ADD COLUMN given BIGINT NOT NULL DEFAULT 0;

-- The fork to fetch the commit from, by its name in the settings.
ALTER TABLE commits ADD COLUMN fork TEXT;

-- Counts the writes to the stream's changes, so that no analysis overwrites a later one.
ALTER TABLE streams ADD COLUMN examinations BIGINT NOT NULL DEFAULT 0;

-- A commit may now have several runs in a stream, and SQLite cannot drop a constraint in place.
CREATE TABLE new_runs (
    id INTEGER PRIMARY KEY,
    stream BIGINT NOT NULL REFERENCES streams (id),
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    setup TEXT NOT NULL,
    shape BIGINT NOT NULL REFERENCES shapes (id),
    has_values BIGINT NOT NULL,
    analysed BIGINT NOT NULL DEFAULT 0,
    -- 'current'; 'aside', for comparing with runs of its own setup only; or 'invalid', with a note that says why.
    standing TEXT NOT NULL DEFAULT 'current',
    note TEXT,
    -- Set if a worker measured it.
    by_job BIGINT NOT NULL DEFAULT 0,
    -- Counts the reasons to look for changes around it again.
    unexamined BIGINT NOT NULL DEFAULT 1,
    totals BLOB NOT NULL,
    columns BLOB NOT NULL
);
INSERT INTO new_runs (id, stream, commit_id, setup, shape, has_values, analysed, totals, columns)
    SELECT id, stream, commit_id, setup, shape, has_values, analysed, totals, columns FROM runs;
CREATE TABLE new_submissions (
    run BIGINT NOT NULL REFERENCES new_runs (id),
    digest TEXT NOT NULL,
    PRIMARY KEY (run, digest)
);
INSERT INTO new_submissions SELECT run, digest FROM submissions;
DROP TABLE submissions;
DROP TABLE runs;
ALTER TABLE new_runs RENAME TO runs;
ALTER TABLE new_submissions RENAME TO submissions;
CREATE INDEX runs_by_stream ON runs (stream, id);
CREATE INDEX runs_not_analysed ON runs (stream, id) WHERE analysed = 0;

CREATE INDEX runs_by_commit ON runs (commit_id, stream);
CREATE UNIQUE INDEX current_runs ON runs (commit_id, stream) WHERE standing = 'current';
CREATE INDEX runs_not_examined ON runs (stream, id) WHERE unexamined > 0;
UPDATE runs SET by_job = 1 WHERE EXISTS (
    SELECT 1 FROM jobs, streams
    WHERE jobs.commit_id = runs.commit_id AND streams.id = runs.stream AND jobs.machine = streams.machine
        AND jobs.state = 'done' AND jobs.log IS NULL
);

-- `machine` is now the pool that a job belongs to.
ALTER TABLE jobs ADD COLUMN purpose TEXT NOT NULL DEFAULT 'gap';
ALTER TABLE jobs ADD COLUMN priority BIGINT NOT NULL DEFAULT 4000;
-- Names, one a line.
ALTER TABLE jobs ADD COLUMN configs TEXT NOT NULL DEFAULT '';
ALTER TABLE jobs ADD COLUMN base BIGINT REFERENCES commits (id);
ALTER TABLE jobs ADD COLUMN worker TEXT;
ALTER TABLE jobs ADD COLUMN started BIGINT;
ALTER TABLE jobs ADD COLUMN finished BIGINT;
ALTER TABLE jobs ADD COLUMN progress TEXT;
ALTER TABLE jobs ADD COLUMN output TEXT;
CREATE INDEX jobs_by_end ON jobs (project, finished);
UPDATE jobs SET state = 'skipped' WHERE state = 'cancelled';
UPDATE jobs SET finished = created WHERE state IN ('done', 'failed', 'build failed');

-- What was found between two runs of a stream. It can be rebuilt from `runs`.
CREATE TABLE changes (
    to_commit BIGINT NOT NULL REFERENCES commits (id),
    stream BIGINT NOT NULL REFERENCES streams (id),
    metric TEXT NOT NULL,
    from_commit BIGINT NOT NULL REFERENCES commits (id),
    -- JSON.
    body TEXT NOT NULL,
    PRIMARY KEY (to_commit, stream, metric, from_commit)
);

-- The followed branches other than the tracked one. A fork's are named `FORK:BRANCH`.
CREATE TABLE branches (
    project BIGINT NOT NULL REFERENCES projects (id),
    name TEXT NOT NULL,
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    PRIMARY KEY (project, name)
);

CREATE TABLE workers (
    project BIGINT NOT NULL REFERENCES projects (id),
    machine TEXT NOT NULL,
    name TEXT NOT NULL,
    meter TEXT,
    seen BIGINT NOT NULL,
    PRIMARY KEY (project, machine, name)
);

-- Background tasks, each of which one server at a time holds by a lease. These times are in milliseconds.
CREATE TABLE tasks (
    name TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    held_until BIGINT NOT NULL,
    finished BIGINT NOT NULL DEFAULT 0,
    error TEXT
);
