"""The web application: it decides and shows, and Scrapyd nodes crawl."""
