"""A backup is gzipped lines of JSON, the same from either database.

    {"propure_backup": 1, "made": "...", "migrations": [["agents", "0001_initial"], ...]}
    {"table": "agents_run", "columns": ["id", ...]}
    [[...], [...]]        some rows; there may be many such lines
    {"rows": 1234}        the last line

Tables are read and written through the models of the recorded migrations, so later releases can open it.
"""
