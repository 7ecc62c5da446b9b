"""A Scrapyd node's side of the service: it runs the spider under a lease, and sends back what it finds."""
