-- Why a commit is worse than its base, as far as that is known. A row stays when its artifacts have expired.
CREATE TABLE explanations (
    commit_id BIGINT NOT NULL REFERENCES commits (id),
    base BIGINT NOT NULL REFERENCES commits (id),
    machine TEXT NOT NULL,
    -- JSON: the config, the file and the metric.
    subject TEXT NOT NULL,
    -- JSON.
    body TEXT NOT NULL,
    PRIMARY KEY (commit_id, base, machine, subject)
);

-- JSON, for a job of the kind 'explain'.
ALTER TABLE jobs ADD COLUMN subject TEXT;

-- Set for a worker that takes such jobs.
ALTER TABLE workers ADD COLUMN explains BIGINT NOT NULL DEFAULT 0;
