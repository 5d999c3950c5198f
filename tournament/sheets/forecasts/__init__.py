"""The forecasts of an import. responses.py takes a table through these steps:

layout.py          says what each column is
people.py          says who wrote each row
long.py, wide.py   gather the cells of each question into a Grid (grid.py)
timestamps.py      says when each row was written
scale.py           decides between percentages and fractions
checking.py        turns each Grid into valid probabilities

entries.py then sets the result against what the tournament has, and repeats.py leaves out what is stored.
proposing.py makes questions from headers.
"""
