"""Requests, responses, caching and CORS."""
