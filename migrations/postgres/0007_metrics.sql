-- JSON objects from the names of metrics to their declarations. Those of the settings overrule those of the runs.
ALTER TABLE projects ADD COLUMN declared_by_settings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE projects ADD COLUMN declared_by_runs TEXT NOT NULL DEFAULT '{}';

-- The runs with ids up to this one have totals that were worked out under other declarations.
ALTER TABLE projects ADD COLUMN outdated_through BIGINT NOT NULL DEFAULT 0;
UPDATE projects SET outdated_through = COALESCE(
    (SELECT MAX(runs.id) FROM runs JOIN streams ON streams.id = stream WHERE streams.project = projects.id), 0);

-- Set if all of a run's samples are of a build from a clean checkout.
ALTER TABLE runs ADD COLUMN clean BIGINT NOT NULL DEFAULT 0;

-- Set for a worker inside a server.
ALTER TABLE workers ADD COLUMN in_server BIGINT NOT NULL DEFAULT 0;

-- A pull request's commits are now known by their fork.
UPDATE commits SET fork = 'a pull request' WHERE fork IS NULL AND branch LIKE 'pull/%';

-- What a job does, which says how its other columns are read.
ALTER TABLE jobs ADD COLUMN kind TEXT NOT NULL DEFAULT 'measure';
