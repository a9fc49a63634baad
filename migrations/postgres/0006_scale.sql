-- The series now say of what kind each run is, so all runs are folded again.
UPDATE runs SET analysed = 0;

-- Counts the writes to the line, so that a server knows whether its copy is still good.
ALTER TABLE projects ADD COLUMN line_version BIGINT NOT NULL DEFAULT 0;
