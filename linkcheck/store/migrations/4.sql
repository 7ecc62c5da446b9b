ALTER TABLE answers ADD COLUMN sniffed TEXT;  -- what the body's first bytes are; NULL if none were read
ALTER TABLE answers ADD COLUMN has_no_length INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN nosniff INTEGER NOT NULL DEFAULT 0;
ALTER TABLE answers ADD COLUMN loaded_as INTEGER NOT NULL DEFAULT 0;
ALTER TABLE addresses ADD COLUMN pattern TEXT NOT NULL DEFAULT '';  -- if it may be a view of another page
ALTER TABLE addresses ADD COLUMN role TEXT;  -- what it has proved to be
ALTER TABLE occurrences ADD COLUMN pdf_page INTEGER;
-- The origins that have not answered since the scan that began at `first`, as each scan left them.
CREATE TABLE outages (
    scan INTEGER NOT NULL,
    origin TEXT NOT NULL,
    first TEXT NOT NULL,
    latest TEXT NOT NULL,
    scans INTEGER NOT NULL,
    PRIMARY KEY (scan, origin)
) WITHOUT ROWID;
-- The stored pages lack facts that a scan now takes from each, so none may be taken as unchanged.
UPDATE answers SET etag = ''
