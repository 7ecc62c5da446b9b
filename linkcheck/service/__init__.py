"""The web application: it schedules scans and shows reports, while Scrapyd nodes crawl."""
