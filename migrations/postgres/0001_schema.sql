
CREATE TABLE projects (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    branch TEXT,
    polled BIGINT NOT NULL DEFAULT 0,
    plan TEXT NOT NULL DEFAULT ''
);

CREATE TABLE tokens (
    digest TEXT PRIMARY KEY,
    project BIGINT REFERENCES projects (id),
    created BIGINT NOT NULL
);

CREATE TABLE commits (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    hash TEXT COLLATE "C" NOT NULL,
    parent TEXT,
    branch TEXT NOT NULL,
    time BIGINT,
    sort_time BIGINT NOT NULL,
    author TEXT,
    subject TEXT,
    UNIQUE (project, hash)
);
CREATE INDEX commits_by_parent ON commits (project, parent);
CREATE INDEX commits_by_branch ON commits (project, branch, sort_time);

CREATE TABLE line (
    project BIGINT NOT NULL REFERENCES projects (id),
    chunk BIGINT NOT NULL,
    commits BYTEA NOT NULL,
    PRIMARY KEY (project, chunk)
);

CREATE TABLE streams (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    config TEXT NOT NULL,
    machine TEXT NOT NULL,
    UNIQUE (project, config, machine)
);

CREATE TABLE shapes (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    digest TEXT NOT NULL,
    names BYTEA NOT NULL,
    UNIQUE (project, digest)
);

CREATE TABLE runs (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stream BIGINT NOT NULL REFERENCES streams (id),
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    setup TEXT NOT NULL,
    shape BIGINT NOT NULL REFERENCES shapes (id),
    has_values BIGINT NOT NULL,
    analysed BIGINT NOT NULL DEFAULT 0,
    totals BYTEA NOT NULL,
    columns BYTEA NOT NULL,
    UNIQUE (commit_id, stream)
);
CREATE INDEX runs_by_stream ON runs (stream, id);
CREATE INDEX runs_not_analysed ON runs (stream, id) WHERE analysed = 0;

CREATE TABLE submissions (
    run BIGINT NOT NULL REFERENCES runs (id),
    digest TEXT NOT NULL,
    PRIMARY KEY (run, digest)
);

CREATE TABLE series (
    stream BIGINT NOT NULL REFERENCES streams (id),
    metric TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    chunk BIGINT NOT NULL,
    points BYTEA NOT NULL,
    PRIMARY KEY (stream, metric, benchmark, chunk)
);
CREATE INDEX series_by_chunk ON series (stream, chunk);

CREATE TABLE jobs (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    project BIGINT NOT NULL REFERENCES projects (id),
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    state TEXT NOT NULL,
    attempt BIGINT NOT NULL DEFAULT 0,
    tries BIGINT NOT NULL DEFAULT 0,
    machine TEXT,
    lease_until BIGINT,
    created BIGINT NOT NULL,
    log TEXT
);
CREATE INDEX jobs_by_state ON jobs (state, project, id);
CREATE INDEX jobs_by_commit ON jobs (commit_id);
