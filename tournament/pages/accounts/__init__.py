"""Signing in, the account page and invitations."""
