"""p99 read latency by device model, with DuckDB. Usage: with_duckdb.py FOLDER [RECORDING...]"""

import csv
import sys
from pathlib import Path

import duckdb

import data_set

TABLES = ["recordings", "ufs-commands"]

# quantile_disc goes by nearest rank, as Tracelane does.
QUERY = """
SELECT r.device AS model, count(*) AS reads, quantile_disc(u.latency_ns, 0.99) AS p99_ns
FROM recordings r
JOIN ufs_commands u USING (recording)
WHERE u.name LIKE 'READ%' AND u.latency_ns IS NOT NULL AND u.suspect = 0
GROUP BY model
ORDER BY model NULLS FIRST
"""


def main(folder: Path, recordings: list[str]) -> int:
    all_read = not recordings or data_set.export(folder, recordings, TABLES)
    database = duckdb.connect()
    for table in TABLES:
        parts = str(folder / f"table={table}" / "*.jsonl.gz")
        rows = database.read_json(parts, format="newline_delimited", columns=data_set.column_types(folder, table))
        rows.create_view(table.replace("-", "_"))
    result = database.sql(QUERY)
    csv.writer(sys.stdout).writerows([result.columns, *result.fetchall()])
    return 0 if all_read else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
