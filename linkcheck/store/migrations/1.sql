CREATE TABLE scans (
    id INTEGER PRIMARY KEY,
    start TEXT NOT NULL,
    began TEXT NOT NULL,
    version TEXT NOT NULL,
    mode TEXT NOT NULL,  -- JSON
    made_up_name TEXT NOT NULL,  -- what probes ask for
    progress TEXT NOT NULL,  -- JSON
    summary TEXT  -- JSON; NULL until the scan has a report
);

-- Facts

CREATE TABLE addresses (
    id INTEGER PRIMARY KEY,
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    needs INTEGER NOT NULL,
    depth INTEGER NOT NULL,
    hops INTEGER NOT NULL,
    skip TEXT,  -- why it was not requested or, if it has an answer, not read
    UNIQUE (scan, url)
);

CREATE TABLE answers (
    address INTEGER PRIMARY KEY,
    url TEXT,  -- NULL if it is the address's own
    status INTEGER,
    fault TEXT,
    detail TEXT NOT NULL,
    method TEXT NOT NULL,
    location TEXT,
    content_type TEXT NOT NULL,
    duration_ms INTEGER NOT NULL,
    read_for INTEGER NOT NULL,
    etag TEXT NOT NULL,
    checked_at INTEGER NOT NULL,  -- Unix time
    via TEXT  -- JSON
);

-- A document's links are one value: a row for each would cost more than the rest of the crawl.
CREATE TABLE documents (
    address INTEGER PRIMARY KEY,
    is_page INTEGER NOT NULL,
    title TEXT NOT NULL,
    targets BLOB NOT NULL,  -- for each link its address's id, or 0; 64 bits, little-endian
    links TEXT NOT NULL,  -- JSON
    anchors TEXT  -- JSON; NULL where they are not known
);

-- What a page says. Kept only for probes, and for pages that may be soft 404s.
CREATE TABLE texts (
    address INTEGER PRIMARY KEY,
    text TEXT NOT NULL  -- JSON
);

-- Findings

CREATE TABLE findings (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    list TEXT NOT NULL,
    change TEXT NOT NULL,
    page_count INTEGER NOT NULL,
    occurrence_count INTEGER NOT NULL,
    row TEXT NOT NULL,  -- JSON
    PRIMARY KEY (scan, url)
);
CREATE INDEX findings_in_order ON findings (scan, list, page_count DESC, occurrence_count DESC, url);

CREATE TABLE occurrences (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    page TEXT NOT NULL,
    raw TEXT NOT NULL,
    element TEXT NOT NULL,
    attribute TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    title TEXT NOT NULL,
    file TEXT,
    line INTEGER
);
CREATE INDEX occurrences_by_url ON occurrences (scan, url);

CREATE TABLE not_checked (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;

CREATE TABLE resolved (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    list TEXT NOT NULL,
    reason TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;

-- History

-- A scan's rows, and the earlier ones that it neither saw nor resolved.
CREATE TABLE open_rows (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    list TEXT NOT NULL,
    reason TEXT NOT NULL,
    certainty TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    mode TEXT NOT NULL,  -- JSON
    PRIMARY KEY (scan, url, list)
) WITHOUT ROWID;

-- Pages that held an open row's address, and that this scan did not see without it.
CREATE TABLE unread_holders (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (scan, url, page)
) WITHOUT ROWID;
