"""Signing in, the account page, invitations and calendars."""
