"""Invitations to a site that is for members only."""
