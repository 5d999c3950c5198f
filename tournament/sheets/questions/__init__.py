"""The questions of an import.

rows.py      reads a table, a question a row
merging.py   lays those rows over the tournament's own questions
finder.py    finds the question that a header or a cell names
"""
