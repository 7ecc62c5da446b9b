-- What the Wayback Machine has answered. It serves all later scans.
CREATE TABLE captures (
    url TEXT PRIMARY KEY,
    timestamp TEXT,  -- NULL if it has no copy
    original TEXT,
    asked_at INTEGER NOT NULL,  -- Unix time
    is_clear INTEGER NOT NULL  -- or else it gave no answer that can be used
) WITHOUT ROWID;
