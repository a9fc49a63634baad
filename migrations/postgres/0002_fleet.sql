ALTER TABLE projects ADD COLUMN stale BIGINT NOT NULL DEFAULT 1;
ALTER TABLE projects ADD COLUMN bisections BIGINT NOT NULL DEFAULT 0;
ALTER TABLE projects ADD COLUMN backlog BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN given BIGINT NOT NULL DEFAULT 0;
ALTER TABLE commits ADD COLUMN fork TEXT;
ALTER TABLE streams ADD COLUMN examinations BIGINT NOT NULL DEFAULT 0;

ALTER TABLE runs
    DROP CONSTRAINT runs_commit_id_stream_key,
    ADD COLUMN standing TEXT NOT NULL DEFAULT 'current',
    ADD COLUMN note TEXT,
    ADD COLUMN by_job BIGINT NOT NULL DEFAULT 0,
    ADD COLUMN unexamined BIGINT NOT NULL DEFAULT 1;

CREATE INDEX runs_by_commit ON runs (commit_id, stream);
CREATE UNIQUE INDEX current_runs ON runs (commit_id, stream) WHERE standing = 'current';
CREATE INDEX runs_not_examined ON runs (stream, id) WHERE unexamined > 0;
UPDATE runs SET by_job = 1 WHERE EXISTS (
    SELECT 1 FROM jobs, streams
    WHERE jobs.commit_id = runs.commit_id AND streams.id = runs.stream AND jobs.machine = streams.machine
        AND jobs.state = 'done' AND jobs.log IS NULL
);

ALTER TABLE jobs ADD COLUMN purpose TEXT NOT NULL DEFAULT 'gap';
ALTER TABLE jobs ADD COLUMN priority BIGINT NOT NULL DEFAULT 4000;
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

CREATE TABLE changes (
    to_commit BIGINT NOT NULL REFERENCES commits (id),
    stream BIGINT NOT NULL REFERENCES streams (id),
    metric TEXT COLLATE "C" NOT NULL,
    from_commit BIGINT NOT NULL REFERENCES commits (id),
    body TEXT NOT NULL,
    PRIMARY KEY (to_commit, stream, metric, from_commit)
);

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

CREATE TABLE tasks (
    name TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    held_until BIGINT NOT NULL,
    finished BIGINT NOT NULL DEFAULT 0,
    error TEXT
);
