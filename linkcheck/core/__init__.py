"""Pure logic and data types, with no Scrapy, I/O or clock."""
