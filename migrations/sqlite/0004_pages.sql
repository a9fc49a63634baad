-- Outputs, remarks and manifests, by the SHA-256 of what they hold.
CREATE TABLE contents (
    project BIGINT NOT NULL REFERENCES projects (id),
    digest TEXT NOT NULL,
    -- When a run last wrote it, to within an hour.
    used BIGINT NOT NULL,
    -- A zstd frame.
    packed BLOB NOT NULL,
    PRIMARY KEY (project, digest)
);
CREATE INDEX contents_by_use ON contents (project, used);

-- Which content lists a run's outputs. It arrives before the run does, and stays when the content has expired.
CREATE TABLE manifests (
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    config TEXT NOT NULL,
    machine TEXT NOT NULL,
    -- A digest.
    setup TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (commit_id, config, machine, setup)
);

-- The bytes of outputs that its workers have sent.
ALTER TABLE jobs ADD COLUMN uploaded BIGINT NOT NULL DEFAULT 0;

-- By commit and not by change, so that it outlasts a rebuilding of `changes`.
CREATE TABLE triage (
    commit_id BIGINT PRIMARY KEY REFERENCES commits (id),
    project BIGINT NOT NULL REFERENCES projects (id),
    state TEXT NOT NULL,
    note TEXT NOT NULL,
    time BIGINT NOT NULL
);
CREATE INDEX triage_by_project ON triage (project, time);

-- Who is signed in to the pages: the digests of a cookie and of the token that it stands for.
CREATE TABLE sessions (
    digest TEXT PRIMARY KEY,
    token TEXT NOT NULL,
    expires BIGINT NOT NULL
);
