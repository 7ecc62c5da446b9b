-- A store of format 1, with two scans of a small build folder. Never change it.
PRAGMA auto_vacuum = 0;
PRAGMA application_id = 1280199491;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "addresses" VALUES(10,2,'https://example.test/',407,0,0,NULL);
INSERT INTO "addresses" VALUES(11,2,'https://example.test/about.html',23,1,0,NULL);
INSERT INTO "addresses" VALUES(12,2,'https://example.test/gone.html',21,1,0,NULL);
INSERT INTO "addresses" VALUES(13,2,'https://example.test/later.html',23,1,0,NULL);
INSERT INTO "addresses" VALUES(14,2,'https://example.test/lost.png',7,1,0,NULL);
INSERT INTO "addresses" VALUES(15,2,'https://example.test/lc90b45eefd252f455',270,0,0,NULL);
INSERT INTO "addresses" VALUES(16,2,'https://example.test/sitemap.xml',70,1000000,0,NULL);
INSERT INTO "addresses" VALUES(17,2,'https://example.test/index.html',149,2,0,NULL);
INSERT INTO "addresses" VALUES(18,2,'https://other.test/',21,2,0,'excluded');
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
INSERT INTO "answers" VALUES(10,NULL,200,NULL,'','GET',NULL,'text/html',0,400,'',0,NULL);
INSERT INTO "answers" VALUES(11,NULL,200,NULL,'','GET',NULL,'text/html',0,144,'',0,NULL);
INSERT INTO "answers" VALUES(12,NULL,404,NULL,'','GET',NULL,'',0,144,'',0,NULL);
INSERT INTO "answers" VALUES(13,NULL,200,NULL,'','GET',NULL,'text/html',0,144,'',0,NULL);
INSERT INTO "answers" VALUES(14,NULL,404,NULL,'','GET',NULL,'',0,0,'',0,NULL);
INSERT INTO "answers" VALUES(15,NULL,404,NULL,'','GET',NULL,'',0,256,'',0,NULL);
INSERT INTO "answers" VALUES(16,NULL,404,NULL,'','GET',NULL,'',0,64,'',0,NULL);
INSERT INTO "answers" VALUES(17,'https://example.test/',200,NULL,'','GET',NULL,'text/html',0,0,'',0,NULL);
CREATE TABLE documents (
    address INTEGER PRIMARY KEY,
    is_page INTEGER NOT NULL,
    title TEXT NOT NULL,
    targets BLOB NOT NULL,  -- for each link its address's id, or 0; 64 bits, little-endian
    links TEXT NOT NULL,  -- JSON
    anchors TEXT  -- JSON; NULL where they are not known
);
INSERT INTO "documents" VALUES(10,1,'Home',X'0B000000000000000C000000000000000D000000000000000E00000000000000','["https://example.test/","utf-8",[[["a","href","page",false,false],[["about.html","gone.html","later.html"],["About","Gone","Later"]]],[["img","src","image",false,false],[["lost.png"],["Logo"]]]]]','[]');
INSERT INTO "documents" VALUES(11,1,'About',X'11000000000000001200000000000000','["https://example.test/about.html","utf-8",[[["a","href","page",false,false],[["index.html#nobody","https://other.test/"],["Team","Other"]]]]]','[]');
INSERT INTO "documents" VALUES(13,1,'Later',X'','["https://example.test/later.html","utf-8",[[["a","href","page",false,false],[[],[]]]]]','[]');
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
INSERT INTO "findings" VALUES(1,'https://example.test/gone.html','broken_links','new',1,1,'{"url": "https://example.test/gone.html", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "https://example.test/gone.html", "redirects": [], "content_type": null, "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/", "raw": "gone.html", "element": "a", "attribute": "href", "text": "Gone", "title": "Home", "file": "index.html", "line": 1}], "change": "new", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(1,'https://example.test/later.html','broken_links','new',1,1,'{"url": "https://example.test/later.html", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "https://example.test/later.html", "redirects": [], "content_type": null, "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/", "raw": "later.html", "element": "a", "attribute": "href", "text": "Later", "title": "Home", "file": "index.html", "line": 1}], "change": "new", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(1,'https://example.test/lost.png','broken_images','new',1,1,'{"url": "https://example.test/lost.png", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Image not found (404)", "advice": "Correct the address, or remove the link.", "kind": "image", "internal": true, "final_url": "https://example.test/lost.png", "redirects": [], "content_type": null, "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/", "raw": "lost.png", "element": "img", "attribute": "src", "text": "Logo", "title": "Home", "file": "index.html", "line": 1}], "change": "new", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(1,'https://example.test/index.html#nobody','broken_links','new',1,1,'{"url": "https://example.test/index.html#nobody", "status": 200, "reason": "missing_fragment", "certainty": "probable", "message": "The page has no such anchor", "advice": "Correct the part after #, or leave it out.", "kind": "page", "internal": true, "final_url": "https://example.test/", "redirects": [], "content_type": "text/html", "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/about.html", "raw": "index.html#nobody", "element": "a", "attribute": "href", "text": "Team", "title": "About", "file": "about.html", "line": 1}], "change": "new", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(2,'https://example.test/gone.html','broken_links','persistent',1,1,'{"url": "https://example.test/gone.html", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "https://example.test/gone.html", "redirects": [], "content_type": null, "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/", "raw": "gone.html", "element": "a", "attribute": "href", "text": "Gone", "title": "Home", "file": "index.html", "line": 1}], "change": "persistent", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(2,'https://example.test/lost.png','broken_images','persistent',1,1,'{"url": "https://example.test/lost.png", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Image not found (404)", "advice": "Correct the address, or remove the link.", "kind": "image", "internal": true, "final_url": "https://example.test/lost.png", "redirects": [], "content_type": null, "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/", "raw": "lost.png", "element": "img", "attribute": "src", "text": "Logo", "title": "Home", "file": "index.html", "line": 1}], "change": "persistent", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
INSERT INTO "findings" VALUES(2,'https://example.test/index.html#nobody','broken_links','persistent',1,1,'{"url": "https://example.test/index.html#nobody", "status": 200, "reason": "missing_fragment", "certainty": "probable", "message": "The page has no such anchor", "advice": "Correct the part after #, or leave it out.", "kind": "page", "internal": true, "final_url": "https://example.test/", "redirects": [], "content_type": "text/html", "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "https://example.test/about.html", "raw": "index.html#nobody", "element": "a", "attribute": "href", "text": "Team", "title": "About", "file": "about.html", "line": 1}], "change": "persistent", "first_seen": "2027-01-02T12:46:03+00:00", "fails": true, "baseline": null}');
CREATE TABLE not_checked (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;
INSERT INTO "not_checked" VALUES(1,'https://other.test/','excluded');
INSERT INTO "not_checked" VALUES(2,'https://other.test/','excluded');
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
INSERT INTO "occurrences" VALUES(1,'https://example.test/gone.html','https://example.test/','gone.html','a','href','page','Gone','Home','index.html',1);
INSERT INTO "occurrences" VALUES(1,'https://example.test/later.html','https://example.test/','later.html','a','href','page','Later','Home','index.html',1);
INSERT INTO "occurrences" VALUES(1,'https://example.test/lost.png','https://example.test/','lost.png','img','src','image','Logo','Home','index.html',1);
INSERT INTO "occurrences" VALUES(1,'https://example.test/index.html#nobody','https://example.test/about.html','index.html#nobody','a','href','page','Team','About','about.html',1);
INSERT INTO "occurrences" VALUES(2,'https://example.test/gone.html','https://example.test/','gone.html','a','href','page','Gone','Home','index.html',1);
INSERT INTO "occurrences" VALUES(2,'https://example.test/lost.png','https://example.test/','lost.png','img','src','image','Logo','Home','index.html',1);
INSERT INTO "occurrences" VALUES(2,'https://example.test/index.html#nobody','https://example.test/about.html','index.html#nobody','a','href','page','Team','About','about.html',1);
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
INSERT INTO "open_rows" VALUES(1,'https://example.test/gone.html','broken_links','not_found','confirmed','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(1,'https://example.test/index.html#nobody','broken_links','missing_fragment','probable','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(1,'https://example.test/later.html','broken_links','not_found','confirmed','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(1,'https://example.test/lost.png','broken_images','not_found','confirmed','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(2,'https://example.test/gone.html','broken_links','not_found','confirmed','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(2,'https://example.test/index.html#nobody','broken_links','missing_fragment','probable','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
INSERT INTO "open_rows" VALUES(2,'https://example.test/lost.png','broken_images','not_found','confirmed','2027-01-02T12:46:03+00:00','["folder", "fragments"]');
CREATE TABLE resolved (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    list TEXT NOT NULL,
    reason TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;
INSERT INTO "resolved" VALUES(2,'https://example.test/later.html','broken_links','not_found','2027-01-02T12:46:03+00:00');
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
INSERT INTO "scans" VALUES(1,'https://example.test/','2027-01-02T12:46:03+00:00','0.1.0','["folder", "fragments"]','lc9339a87199ee743e','{"root": "https://example.test/", "requests": 0, "reported": true, "pages_before": 0, "requests_before": 0, "back_off": {}}','{"start": "https://example.test/", "folder": "public", "scan": 1, "date": "2027-01-02T12:46:03+00:00", "previous_date": null, "complete": true, "stopped_by": null, "notes": [], "stats": {"pages_read": 2, "pages_known": null, "requests": 0, "checked": 7, "broken_percent": 57.14, "failing": 4, "known": 0, "statuses": {"200": 4, "404": 3}}, "trend": [{"date": "2027-01-02T12:46:03+00:00", "broken": 4, "checked": 7, "complete": true}]}');
INSERT INTO "scans" VALUES(2,'https://example.test/','2027-01-02T12:46:05+00:00','0.1.0','["folder", "fragments"]','lc90b45eefd252f455','{"root": "https://example.test/", "requests": 0, "reported": true, "pages_before": 0, "requests_before": 0, "back_off": {}}','{"start": "https://example.test/", "folder": "public", "scan": 2, "date": "2027-01-02T12:46:05+00:00", "previous_date": "2027-01-02T12:46:03+00:00", "complete": true, "stopped_by": null, "notes": [], "stats": {"pages_read": 3, "pages_known": null, "requests": 0, "checked": 7, "broken_percent": 42.86, "failing": 3, "known": 0, "statuses": {"200": 5, "404": 2}}, "trend": [{"date": "2027-01-02T12:46:03+00:00", "broken": 4, "checked": 7, "complete": true}, {"date": "2027-01-02T12:46:05+00:00", "broken": 3, "checked": 7, "complete": true}]}');
CREATE TABLE texts (
    address INTEGER PRIMARY KEY,
    text TEXT NOT NULL  -- JSON
);
INSERT INTO "texts" VALUES(10,'{"title":"Home","heading":"","lines":[],"whole":true,"links":2485647244,"scripted":false,"shell":false,"sign_in_form":false,"for_sale":false,"partial":false}');
CREATE TABLE unread_holders (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (scan, url, page)
) WITHOUT ROWID;
CREATE INDEX findings_in_order ON findings (scan, list, page_count DESC, occurrence_count DESC, url);
CREATE INDEX occurrences_by_url ON occurrences (scan, url);
COMMIT;
