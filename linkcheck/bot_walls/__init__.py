"""Recognises the challenge pages of firewalls and CDNs, which say nothing about the link."""
