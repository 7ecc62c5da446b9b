-- Whether the scan had credentials for the address, and did not send them.
ALTER TABLE answers ADD COLUMN anonymous INTEGER NOT NULL DEFAULT 0
