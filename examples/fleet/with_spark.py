"""p99 read latency by device model, with Spark, whose workers export. Usage: with_spark.py FOLDER [RECORDING...]"""

import csv
import sys
from pathlib import Path

from pyspark.sql import SparkSession

import data_set

TABLES = ["recordings", "ufs-commands"]

# percentile_disc goes by nearest rank, as Tracelane does.
QUERY = """
SELECT r.device AS model, count(*) AS reads,
       bigint(percentile_disc(0.99) WITHIN GROUP (ORDER BY u.latency_ns)) AS p99_ns
FROM recordings r
JOIN ufs_commands u USING (recording)
WHERE u.name LIKE 'READ%' AND u.latency_ns IS NOT NULL AND u.suspect = 0
GROUP BY model
ORDER BY model NULLS FIRST
"""


def main(folder: Path, recordings: list[str]) -> int:
    spark = SparkSession.builder.appName("tracelane-fleet").getOrCreate()
    spark.sparkContext.addPyFile(data_set.__file__)

    # A task for each recording. One that Spark runs twice does no harm: the second finds it done, or writes the same.
    tasks = spark.sparkContext.parallelize(recordings, max(1, len(recordings)))
    all_read = all(tasks.map(lambda recording: data_set.export(folder, [recording], TABLES)).collect())

    for table in TABLES:
        schema = ", ".join(f"`{name}` {kind}" for name, kind in data_set.column_types(folder, table).items())
        rows = spark.read.json(str(folder / f"table={table}"), schema=schema, mode="FAILFAST")
        rows.createOrReplaceTempView(table.replace("-", "_"))
    result = spark.sql(QUERY)
    csv.writer(sys.stdout).writerows([result.columns, *result.collect()])
    spark.stop()
    return 0 if all_read else 1


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), [str(Path(name).resolve()) for name in sys.argv[2:]]))
