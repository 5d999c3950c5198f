"""Spreadsheets and archives, in and out.

An import turns files into a `Plan`, which `actions.imports` stores, and a `Report` for the organiser.
Start at importing.py, which takes these steps:

    table/       bytes to a Table of tidy text
    columns.py   which column holds which field; times.py reads the dates in one
    kinds.py     whether the table is of the kind that it was given as
    questions/   a table to new and changed questions, and their outcomes
    forecasts/   a table to people and their forecasts

options.py is what the organiser can say, report.py and summary.py what they are told, and limits.py how large
a file may be.

An archive is written by archive.py and read by restoring.py. exports.py has the tables to download,
writing.py makes files of them, and attachments.py responses. roster.py reads class lists.
"""
