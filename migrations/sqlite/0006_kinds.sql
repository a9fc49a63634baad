-- The series now say of what kind each run is, so all runs are folded again.
UPDATE runs SET analysed = 0;
