-- Small steps, drift, reverts and new setups are now found too. The stored changes stay until they are replaced.
UPDATE runs SET unexamined = unexamined + 1;
