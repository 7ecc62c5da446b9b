-- Whether the scan had credentials for the address, and did not send them.
ALTER TABLE answers ADD COLUMN anonymous INTEGER NOT NULL DEFAULT 0;
-- The stored links do not tell which of them act, so no page may be taken as unchanged.
UPDATE answers SET etag = ''
