-- JSON objects from the names of metrics to their declarations. Those of the settings overrule those of the runs.
ALTER TABLE projects ADD COLUMN declared_by_settings TEXT NOT NULL DEFAULT '{}';
ALTER TABLE projects ADD COLUMN declared_by_runs TEXT NOT NULL DEFAULT '{}';

-- The runs with ids up to this one have totals that were worked out under other declarations.
ALTER TABLE projects ADD COLUMN outdated_through BIGINT NOT NULL DEFAULT 0;
UPDATE projects SET outdated_through = COALESCE(
    (SELECT MAX(runs.id) FROM runs JOIN streams ON streams.id = stream WHERE streams.project = projects.id), 0);
