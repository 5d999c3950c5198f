"""Keeping a site running: its server, health, upgrades, backups and demo."""
