CREATE TABLE contents (
    project BIGINT NOT NULL REFERENCES projects (id),
    digest TEXT NOT NULL,
    used BIGINT NOT NULL,
    packed BYTEA NOT NULL,
    PRIMARY KEY (project, digest)
);
CREATE INDEX contents_by_use ON contents (project, used);

CREATE TABLE manifests (
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    config TEXT NOT NULL,
    machine TEXT NOT NULL,
    setup TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (commit_id, config, machine, setup)
);

ALTER TABLE jobs ADD COLUMN uploaded BIGINT NOT NULL DEFAULT 0;

CREATE TABLE triage (
    commit_id BIGINT PRIMARY KEY REFERENCES commits (id),
    project BIGINT NOT NULL REFERENCES projects (id),
    state TEXT NOT NULL,
    note TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX triage_by_project ON triage (project, time);

CREATE TABLE sessions (
    digest TEXT PRIMARY KEY,
    token TEXT NOT NULL,
    expires BIGINT NOT NULL
);
