"""Connections to one Redis, a Sentinel set or a Cluster."""
