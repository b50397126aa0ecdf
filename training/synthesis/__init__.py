"""Seeded generators of synthetic tables, card crops and text lines."""
