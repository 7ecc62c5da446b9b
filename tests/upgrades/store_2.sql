-- A store of format 2: a complete scan, and one that max_pages cut short. Never change it.
PRAGMA application_id = 1280199491;
PRAGMA user_version = 2;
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
INSERT INTO "addresses" VALUES(1,1,'http://example.test/',279,0,0,NULL);
INSERT INTO "addresses" VALUES(2,1,'http://example.test/p/0',21,1,0,NULL);
INSERT INTO "addresses" VALUES(3,1,'http://example.test/p/1',21,1,0,NULL);
INSERT INTO "addresses" VALUES(4,1,'http://example.test/p/2',21,1,0,NULL);
INSERT INTO "addresses" VALUES(5,1,'http://example.test/p/3',21,1,0,NULL);
INSERT INTO "addresses" VALUES(6,1,'http://example.test/p/4',21,1,0,NULL);
INSERT INTO "addresses" VALUES(7,1,'http://example.test/p/5',21,1,0,NULL);
INSERT INTO "addresses" VALUES(8,1,'http://example.test/p/6',21,1,0,NULL);
INSERT INTO "addresses" VALUES(9,1,'http://example.test/p/7',21,1,0,NULL);
INSERT INTO "addresses" VALUES(10,1,'http://example.test/p/8',21,1,0,NULL);
INSERT INTO "addresses" VALUES(11,1,'http://example.test/p/9',21,1,0,NULL);
INSERT INTO "addresses" VALUES(12,1,'http://example.test/p/10',21,1,0,NULL);
INSERT INTO "addresses" VALUES(13,1,'http://example.test/p/11',21,1,0,NULL);
INSERT INTO "addresses" VALUES(14,1,'http://example.test/menu-gone',21,1,0,NULL);
INSERT INTO "addresses" VALUES(15,1,'http://example.test/mended',21,1,0,NULL);
INSERT INTO "addresses" VALUES(16,1,'http://example.test/old',21,1,0,NULL);
INSERT INTO "addresses" VALUES(17,1,'http://example.test/closed',21,1,0,NULL);
INSERT INTO "addresses" VALUES(18,1,'http://other.test/gone',21,1,0,NULL);
INSERT INTO "addresses" VALUES(19,1,'http://example.test/lost.png',7,1,0,NULL);
INSERT INTO "addresses" VALUES(20,1,'http://example.test/lc3ae3f0955c2920a1',270,0,0,NULL);
INSERT INTO "addresses" VALUES(21,1,'http://example.test/sitemap.xml',70,1000000,0,NULL);
INSERT INTO "addresses" VALUES(22,1,'http://example.test/p/10/gone',21,2,0,NULL);
INSERT INTO "addresses" VALUES(23,1,'http://example.test/p/11/gone',21,2,0,NULL);
INSERT INTO "addresses" VALUES(24,2,'http://example.test/',279,0,0,NULL);
INSERT INTO "addresses" VALUES(25,2,'http://example.test/p/0',21,1,0,NULL);
INSERT INTO "addresses" VALUES(26,2,'http://example.test/p/1',21,1,0,NULL);
INSERT INTO "addresses" VALUES(27,2,'http://example.test/p/2',21,1,0,NULL);
INSERT INTO "addresses" VALUES(28,2,'http://example.test/p/3',21,1,0,NULL);
INSERT INTO "addresses" VALUES(29,2,'http://example.test/p/4',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(30,2,'http://example.test/p/5',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(31,2,'http://example.test/p/6',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(32,2,'http://example.test/p/7',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(33,2,'http://example.test/p/8',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(34,2,'http://example.test/p/9',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(35,2,'http://example.test/p/10',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(36,2,'http://example.test/p/11',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(37,2,'http://example.test/menu-gone',21,1,0,NULL);
INSERT INTO "addresses" VALUES(38,2,'http://example.test/mended',21,1,0,'max_pages');
INSERT INTO "addresses" VALUES(39,2,'http://example.test/old',21,1,0,NULL);
INSERT INTO "addresses" VALUES(40,2,'http://example.test/closed',21,1,0,NULL);
INSERT INTO "addresses" VALUES(41,2,'http://other.test/gone',21,1,0,NULL);
INSERT INTO "addresses" VALUES(42,2,'http://example.test/lost.png',7,1,0,NULL);
INSERT INTO "addresses" VALUES(43,2,'http://example.test/lc2ba4e43020754b9c',270,0,0,NULL);
INSERT INTO "addresses" VALUES(44,2,'http://example.test/sitemap.xml',70,1000000,0,NULL);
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
INSERT INTO "answers" VALUES(1,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',1,272,'"1"',1798912270,NULL);
INSERT INTO "answers" VALUES(2,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',13,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(3,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',17,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(4,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',18,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(5,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',6,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(6,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(7,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',4,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(8,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(9,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(10,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',3,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(11,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(12,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(13,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(14,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',2,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(15,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(16,NULL,301,NULL,'','GET','http://example.test/p/0','text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(17,NULL,403,NULL,'','GET',NULL,'text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(18,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',2,0,'',1798912270,NULL);
INSERT INTO "answers" VALUES(19,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,0,'',1798912270,NULL);
INSERT INTO "answers" VALUES(20,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,256,'',1798912270,NULL);
INSERT INTO "answers" VALUES(21,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,64,'',1798912271,NULL);
INSERT INTO "answers" VALUES(22,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(23,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,16,'',1798912270,NULL);
INSERT INTO "answers" VALUES(24,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',1,272,'"1"',1798912272,NULL);
INSERT INTO "answers" VALUES(25,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',14,16,'',1798912272,NULL);
INSERT INTO "answers" VALUES(26,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',16,16,'',1798912272,NULL);
INSERT INTO "answers" VALUES(27,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',6,16,'',1798912272,NULL);
INSERT INTO "answers" VALUES(28,NULL,200,NULL,'','GET',NULL,'text/html; charset=utf-8',6,16,'',1798912272,NULL);
INSERT INTO "answers" VALUES(29,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',3,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(30,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',3,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(31,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',2,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(32,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',2,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(33,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',2,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(34,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(35,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',2,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(36,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(37,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(38,NULL,200,NULL,'','HEAD',NULL,'text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(39,NULL,301,NULL,'','HEAD','http://example.test/p/0','text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(40,NULL,403,NULL,'','GET',NULL,'text/html; charset=utf-8',1,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(41,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',2,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(42,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',0,0,'',1798912272,NULL);
INSERT INTO "answers" VALUES(43,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',1,256,'',1798912272,NULL);
INSERT INTO "answers" VALUES(44,NULL,404,NULL,'','GET',NULL,'text/html; charset=utf-8',2,64,'',1798912272,NULL);
CREATE TABLE captures (
    url TEXT PRIMARY KEY,
    timestamp TEXT,  -- NULL if it has no copy
    original TEXT,
    asked_at INTEGER NOT NULL,  -- Unix time
    is_clear INTEGER NOT NULL  -- or else it gave no answer that can be used
) WITHOUT ROWID;
INSERT INTO "captures" VALUES('http://other.test/gone','20200102030405','http://other.test/gone',1798912271,1);
CREATE TABLE documents (
    address INTEGER PRIMARY KEY,
    is_page INTEGER NOT NULL,
    title TEXT NOT NULL,
    targets BLOB NOT NULL,  -- for each link its address's id, or 0; 64 bits, little-endian
    links TEXT NOT NULL,  -- JSON
    anchors TEXT  -- JSON; NULL where they are not known
);
INSERT INTO "documents" VALUES(1,1,'Home',X'020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A000000000000000B000000000000000C000000000000000D000000000000000E000000000000000F000000000000001000000000000000110000000000000012000000000000001300000000000000','["http://example.test/","utf-8",[[["a","href","page",false,false,false],[["http://example.test/p/0","http://example.test/p/1","http://example.test/p/2","http://example.test/p/3","http://example.test/p/4","http://example.test/p/5","http://example.test/p/6","http://example.test/p/7","http://example.test/p/8","http://example.test/p/9","http://example.test/p/10","http://example.test/p/11","/menu-gone","/mended","/old","/closed","http://other.test/gone"],["to 0","to 1","to 2","to 3","to 4","to 5","to 6","to 7","to 8","to 9","to 10","to 11","to 12","to 13","to 14","to 15","to 16"]]],[["img","src","image",false,false,false],[["/lost.png"],[""]]]]]',NULL);
INSERT INTO "documents" VALUES(2,1,'',X'0E000000000000000100000000000000','["http://example.test/p/0","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(3,1,'',X'0E000000000000000100000000000000','["http://example.test/p/1","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(4,1,'',X'0E000000000000000100000000000000','["http://example.test/p/2","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(5,1,'',X'0E000000000000000100000000000000','["http://example.test/p/3","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(6,1,'',X'0E000000000000000100000000000000','["http://example.test/p/4","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(7,1,'',X'0E000000000000000100000000000000','["http://example.test/p/5","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(8,1,'',X'0E000000000000000100000000000000','["http://example.test/p/6","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(9,1,'',X'0E000000000000000100000000000000','["http://example.test/p/7","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(10,1,'',X'0E000000000000000100000000000000','["http://example.test/p/8","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(11,1,'',X'0E000000000000000100000000000000','["http://example.test/p/9","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(12,1,'',X'0E000000000000001600000000000000','["http://example.test/p/10","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/p/10/gone"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(13,1,'',X'0E000000000000001700000000000000','["http://example.test/p/11","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/p/11/gone"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(24,1,'Home',X'19000000000000001A000000000000001B000000000000001C000000000000001D000000000000001E000000000000001F0000000000000020000000000000002100000000000000220000000000000023000000000000002400000000000000250000000000000026000000000000002700000000000000280000000000000029000000000000002A00000000000000','["http://example.test/","utf-8",[[["a","href","page",false,false,false],[["http://example.test/p/0","http://example.test/p/1","http://example.test/p/2","http://example.test/p/3","http://example.test/p/4","http://example.test/p/5","http://example.test/p/6","http://example.test/p/7","http://example.test/p/8","http://example.test/p/9","http://example.test/p/10","http://example.test/p/11","/menu-gone","/mended","/old","/closed","http://other.test/gone"],["to 0","to 1","to 2","to 3","to 4","to 5","to 6","to 7","to 8","to 9","to 10","to 11","to 12","to 13","to 14","to 15","to 16"]]],[["img","src","image",false,false,false],[["/lost.png"],[""]]]]]',NULL);
INSERT INTO "documents" VALUES(25,1,'',X'25000000000000001800000000000000','["http://example.test/p/0","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(26,1,'',X'25000000000000001800000000000000','["http://example.test/p/1","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(27,1,'',X'25000000000000001800000000000000','["http://example.test/p/2","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
INSERT INTO "documents" VALUES(28,1,'',X'25000000000000001800000000000000','["http://example.test/p/3","utf-8",[[["a","href","page",false,false,false],[["/menu-gone","/"],["to 0","to 1"]]]]]',NULL);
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
INSERT INTO "findings" VALUES(1,'http://example.test/closed','check_by_hand','new',1,1,'{"url": "http://example.test/closed", "status": 403, "reason": "blocked", "certainty": "unknown", "message": "The server turned the scan away (403 Forbidden)", "advice": "Open it in a browser to see whether it works.", "kind": "page", "internal": true, "final_url": "http://example.test/closed", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/closed", "element": "a", "attribute": "href", "text": "to 15", "title": "Home"}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": false, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "The scan could not tell whether it works."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/lost.png','broken_images','new',1,1,'{"url": "http://example.test/lost.png", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Image not found (404)", "advice": "Correct the address, or remove the link.", "kind": "image", "internal": true, "final_url": "http://example.test/lost.png", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/lost.png", "element": "img", "attribute": "src", "text": "", "title": "Home"}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/mended','broken_links','new',1,1,'{"url": "http://example.test/mended", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "http://example.test/mended", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/mended", "element": "a", "attribute": "href", "text": "to 13", "title": "Home"}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/menu-gone','broken_links','new',13,13,'{"url": "http://example.test/menu-gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "http://example.test/menu-gone", "redirects": [], "content_type": "text/html", "duration_ms": 2, "page_count": 13, "occurrence_count": 13, "pages": [{"page": "http://example.test/", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 12", "title": "Home"}, {"page": "http://example.test/p/0", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/1", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/10", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/11", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/old','internal_redirects','new',1,1,'{"url": "http://example.test/old", "status": 200, "reason": "redirect", "certainty": "confirmed", "message": "Has moved for good to http://example.test/p/0", "advice": "Link straight to the new address.", "kind": "page", "internal": true, "final_url": "http://example.test/p/0", "redirects": [{"url": "http://example.test/old", "status": 301}], "content_type": "text/html", "duration_ms": 13, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/old", "element": "a", "attribute": "href", "text": "to 14", "title": "Home"}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": false, "baseline": null, "suggestion": {"action": "move", "url": "http://example.test/p/0", "basis": "redirect", "guess": false, "evidence": "It redirects there for good (301)."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/p/10/gone','broken_links','new',1,1,'{"url": "http://example.test/p/10/gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "http://example.test/p/10/gone", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/p/10", "raw": "/p/10/gone", "element": "a", "attribute": "href", "text": "to 1", "title": ""}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(1,'http://example.test/p/11/gone','broken_links','new',1,1,'{"url": "http://example.test/p/11/gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "http://example.test/p/11/gone", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/p/11", "raw": "/p/11/gone", "element": "a", "attribute": "href", "text": "to 1", "title": ""}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(1,'http://other.test/gone','broken_links','new',1,1,'{"url": "http://other.test/gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": false, "final_url": "http://other.test/gone", "redirects": [], "content_type": "text/html", "duration_ms": 2, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "http://other.test/gone", "element": "a", "attribute": "href", "text": "to 16", "title": "Home"}], "change": "new", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "archive", "url": "https://web.archive.org/web/20200102030405/http://other.test/gone", "basis": "capture", "guess": false, "evidence": "The Wayback Machine has a copy from 2020-01-02."}}');
INSERT INTO "findings" VALUES(2,'http://example.test/closed','check_by_hand','persistent',1,1,'{"url": "http://example.test/closed", "status": 403, "reason": "blocked", "certainty": "unknown", "message": "The server turned the scan away (403 Forbidden)", "advice": "Open it in a browser to see whether it works.", "kind": "page", "internal": true, "final_url": "http://example.test/closed", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/closed", "element": "a", "attribute": "href", "text": "to 15", "title": "Home"}], "change": "persistent", "first_seen": "2027-01-02T17:51:10+00:00", "fails": false, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "The scan could not tell whether it works."}}');
INSERT INTO "findings" VALUES(2,'http://example.test/lost.png','broken_images','persistent',1,1,'{"url": "http://example.test/lost.png", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Image not found (404)", "advice": "Correct the address, or remove the link.", "kind": "image", "internal": true, "final_url": "http://example.test/lost.png", "redirects": [], "content_type": "text/html", "duration_ms": 0, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/lost.png", "element": "img", "attribute": "src", "text": "", "title": "Home"}], "change": "persistent", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(2,'http://example.test/menu-gone','broken_links','persistent',5,5,'{"url": "http://example.test/menu-gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": true, "final_url": "http://example.test/menu-gone", "redirects": [], "content_type": "text/html", "duration_ms": 1, "page_count": 5, "occurrence_count": 5, "pages": [{"page": "http://example.test/", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 12", "title": "Home"}, {"page": "http://example.test/p/0", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/1", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/2", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}, {"page": "http://example.test/p/3", "raw": "/menu-gone", "element": "a", "attribute": "href", "text": "to 0", "title": ""}], "change": "persistent", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "leave", "basis": "none", "guess": false, "evidence": "No new address was found on the site."}}');
INSERT INTO "findings" VALUES(2,'http://example.test/old','internal_redirects','persistent',1,1,'{"url": "http://example.test/old", "status": 200, "reason": "redirect", "certainty": "confirmed", "message": "Has moved for good to http://example.test/p/0", "advice": "Link straight to the new address.", "kind": "page", "internal": true, "final_url": "http://example.test/p/0", "redirects": [{"url": "http://example.test/old", "status": 301}], "content_type": "text/html", "duration_ms": 14, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "/old", "element": "a", "attribute": "href", "text": "to 14", "title": "Home"}], "change": "persistent", "first_seen": "2027-01-02T17:51:10+00:00", "fails": false, "baseline": null, "suggestion": {"action": "move", "url": "http://example.test/p/0", "basis": "redirect", "guess": false, "evidence": "It redirects there for good (301)."}}');
INSERT INTO "findings" VALUES(2,'http://other.test/gone','broken_links','persistent',1,1,'{"url": "http://other.test/gone", "status": 404, "reason": "not_found", "certainty": "confirmed", "message": "Page not found (404)", "advice": "Correct the address, or remove the link.", "kind": "page", "internal": false, "final_url": "http://other.test/gone", "redirects": [], "content_type": "text/html", "duration_ms": 2, "page_count": 1, "occurrence_count": 1, "pages": [{"page": "http://example.test/", "raw": "http://other.test/gone", "element": "a", "attribute": "href", "text": "to 16", "title": "Home"}], "change": "persistent", "first_seen": "2027-01-02T17:51:10+00:00", "fails": true, "baseline": null, "suggestion": {"action": "archive", "url": "https://web.archive.org/web/20200102030405/http://other.test/gone", "basis": "capture", "guess": false, "evidence": "The Wayback Machine has a copy from 2020-01-02."}}');
CREATE TABLE not_checked (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;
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
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/','/menu-gone','a','href','page','to 12','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/mended','http://example.test/','/mended','a','href','page','to 13','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/old','http://example.test/','/old','a','href','page','to 14','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/closed','http://example.test/','/closed','a','href','page','to 15','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://other.test/gone','http://example.test/','http://other.test/gone','a','href','page','to 16','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/lost.png','http://example.test/','/lost.png','img','src','image','','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/0','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/1','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/10','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/p/10/gone','http://example.test/p/10','/p/10/gone','a','href','page','to 1','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/11','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/p/11/gone','http://example.test/p/11','/p/11/gone','a','href','page','to 1','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/2','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/3','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/4','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/5','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/6','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/7','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/8','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(1,'http://example.test/menu-gone','http://example.test/p/9','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/menu-gone','http://example.test/','/menu-gone','a','href','page','to 12','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/old','http://example.test/','/old','a','href','page','to 14','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/closed','http://example.test/','/closed','a','href','page','to 15','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://other.test/gone','http://example.test/','http://other.test/gone','a','href','page','to 16','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/lost.png','http://example.test/','/lost.png','img','src','image','','Home',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/menu-gone','http://example.test/p/0','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/menu-gone','http://example.test/p/1','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/menu-gone','http://example.test/p/2','/menu-gone','a','href','page','to 0','',NULL,NULL);
INSERT INTO "occurrences" VALUES(2,'http://example.test/menu-gone','http://example.test/p/3','/menu-gone','a','href','page','to 0','',NULL,NULL);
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
INSERT INTO "open_rows" VALUES(1,'http://example.test/closed','check_by_hand','blocked','unknown','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/lost.png','broken_images','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/mended','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/menu-gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/old','internal_redirects','redirect','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/p/10/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://example.test/p/11/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(1,'http://other.test/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/closed','check_by_hand','blocked','unknown','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/lost.png','broken_images','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/menu-gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/old','internal_redirects','redirect','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/p/10/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://example.test/p/11/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
INSERT INTO "open_rows" VALUES(2,'http://other.test/gone','broken_links','not_found','confirmed','2027-01-02T17:51:10+00:00','[]');
CREATE TABLE resolved (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    list TEXT NOT NULL,
    reason TEXT NOT NULL,
    first_seen TEXT NOT NULL,
    PRIMARY KEY (scan, url)
) WITHOUT ROWID;
INSERT INTO "resolved" VALUES(2,'http://example.test/mended','broken_links','not_found','2027-01-02T17:51:10+00:00');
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
INSERT INTO "scans" VALUES(1,'http://example.test/','2027-01-02T17:51:10+00:00','0.1.0','[]','lc3ae3f0955c2920a1','{"root": "http://example.test/", "requests": 27, "reported": true, "pages_before": 0, "requests_before": 0, "back_off": {}}','{"start": "http://example.test/", "folder": null, "scan": 1, "date": "2027-01-02T17:51:10+00:00", "previous_date": null, "complete": true, "stopped_by": null, "notes": [], "stats": {"pages_read": 13, "pages_known": null, "requests": 27, "checked": 21, "broken_percent": 28.57, "failing": 6, "known": 0, "replaceable": 2, "moves": 1, "statuses": {"200": 14, "403": 1, "404": 6}}, "trend": [{"date": "2027-01-02T17:51:10+00:00", "broken": 6, "checked": 21, "complete": true}], "site_url": null, "learned_rules": [], "landings": []}');
INSERT INTO "scans" VALUES(2,'http://example.test/','2027-01-02T17:51:12+00:00','0.1.0','[]','lc2ba4e43020754b9c','{"root": "http://example.test/", "requests": 26, "reported": true, "pages_before": 0, "requests_before": 0, "back_off": {}}','{"start": "http://example.test/", "folder": null, "scan": 2, "date": "2027-01-02T17:51:12+00:00", "previous_date": "2027-01-02T17:51:10+00:00", "complete": false, "stopped_by": "max_pages", "notes": ["The scan is incomplete: it was cut short by max_pages=5. Go on with resume=true and profile=full, or a higher limit."], "stats": {"pages_read": 5, "pages_known": null, "requests": 26, "checked": 19, "broken_percent": 15.79, "failing": 3, "known": 0, "replaceable": 2, "moves": 1, "statuses": {"200": 15, "403": 1, "404": 3}}, "trend": [{"date": "2027-01-02T17:51:10+00:00", "broken": 6, "checked": 21, "complete": true}, {"date": "2027-01-02T17:51:12+00:00", "broken": 3, "checked": 19, "complete": false}], "site_url": null, "learned_rules": [], "landings": []}');
CREATE TABLE texts (
    address INTEGER PRIMARY KEY,
    text TEXT NOT NULL  -- JSON
);
INSERT INTO "texts" VALUES(1,'{"title":"Home","heading":"","lines":[],"whole":true,"links":557297264,"scripted":false,"shell":false,"sign_in_form":false,"for_sale":false,"partial":false}');
INSERT INTO "texts" VALUES(24,'{"title":"Home","heading":"","lines":[],"whole":true,"links":557297264,"scripted":false,"shell":false,"sign_in_form":false,"for_sale":false,"partial":false}');
CREATE TABLE unread_holders (
    scan INTEGER NOT NULL,
    url TEXT NOT NULL,
    page TEXT NOT NULL,
    PRIMARY KEY (scan, url, page)
) WITHOUT ROWID;
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/10');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/11');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/4');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/5');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/6');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/7');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/8');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/menu-gone','http://example.test/p/9');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/p/10/gone','http://example.test/p/10');
INSERT INTO "unread_holders" VALUES(2,'http://example.test/p/11/gone','http://example.test/p/11');
CREATE INDEX findings_in_order ON findings (scan, list, page_count DESC, occurrence_count DESC, url);
CREATE INDEX occurrences_by_url ON occurrences (scan, url);
COMMIT;
