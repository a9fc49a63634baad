-- Times are seconds since 1970 and flags are 0 or 1, because those are the types that both databases share.

CREATE TABLE projects (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    -- The tracked branch: from the settings, or else the first one submitted.
    branch TEXT,
    -- Set when a repository decides the line, which submissions then leave alone.
    polled BIGINT NOT NULL DEFAULT 0,
    -- The digest of the plan that its jobs were last run with.
    plan TEXT NOT NULL DEFAULT ''
);

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY,
    -- NULL for the server's own workers, which serve every project.
    project BIGINT REFERENCES projects (id),
    created BIGINT NOT NULL
);

CREATE TABLE commits (
    id INTEGER PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    hash TEXT NOT NULL,
    parent TEXT,
    branch TEXT NOT NULL,
    time BIGINT,
    -- `time`, or the moment of arrival where that is unknown.
    sort_time BIGINT NOT NULL,
    author TEXT,
    subject TEXT,
    UNIQUE (project, hash)
);
CREATE INDEX commits_by_parent ON commits (project, parent);
CREATE INDEX commits_by_branch ON commits (project, branch, sort_time);

-- The ids of the tracked branch's commits, oldest first. Nothing else knows their order.
CREATE TABLE line (
    project BIGINT NOT NULL REFERENCES projects (id),
    chunk BIGINT NOT NULL,
    commits BLOB NOT NULL,
    PRIMARY KEY (project, chunk)
);

CREATE TABLE streams (
    id INTEGER PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    config TEXT NOT NULL,
    machine TEXT NOT NULL,
    UNIQUE (project, config, machine)
);

-- The names of a run's benchmarks, files and metrics, which most runs share.
CREATE TABLE shapes (
    id INTEGER PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    digest TEXT NOT NULL,
    names BLOB NOT NULL,
    UNIQUE (project, digest)
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    stream BIGINT NOT NULL REFERENCES streams (id),
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    setup TEXT NOT NULL,
    shape BIGINT NOT NULL REFERENCES shapes (id),
    -- 0 if every result failed.
    has_values BIGINT NOT NULL,
    -- Set once `series` holds this run's present values.
    analysed BIGINT NOT NULL DEFAULT 0,
    -- The large blob comes last, so that SQLite reads the rest without following its overflow pages.
    totals BLOB NOT NULL,
    columns BLOB NOT NULL,
    UNIQUE (commit_id, stream)
);
CREATE INDEX runs_by_stream ON runs (stream, id);
CREATE INDEX runs_not_analysed ON runs (stream, id) WHERE analysed = 0;

-- What a run was made from, so that a retry adds nothing.
CREATE TABLE submissions (
    run BIGINT NOT NULL REFERENCES runs (id),
    digest TEXT NOT NULL,
    PRIMARY KEY (run, digest)
);

-- The benchmarks' totals again, by metric instead of by run. It can be rebuilt from `runs`.
CREATE TABLE series (
    stream BIGINT NOT NULL REFERENCES streams (id),
    metric TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    chunk BIGINT NOT NULL,
    points BLOB NOT NULL,
    PRIMARY KEY (stream, metric, benchmark, chunk)
);
CREATE INDEX series_by_chunk ON series (stream, chunk);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    state TEXT NOT NULL,
    -- Counts leases; `tries` counts only those that went wrong.
    attempt BIGINT NOT NULL DEFAULT 0,
    tries BIGINT NOT NULL DEFAULT 0,
    machine TEXT,
    lease_until BIGINT,
    created BIGINT NOT NULL,
    log TEXT
);
CREATE INDEX jobs_by_state ON jobs (state, project, id);
CREATE INDEX jobs_by_commit ON jobs (commit_id);
