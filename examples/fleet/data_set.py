"""What both examples need to know of the folder that `tracelane-cli export --tables` writes."""

import json
import os
import subprocess
from pathlib import Path

NARROWEST_FIRST = ["BIGINT", "DECIMAL(20,0)", "DOUBLE", "STRING"]


def export(folder: Path, recordings: list[str], tables: list[str]) -> bool:
    """Adds the recordings that are not there yet. False if one could not be read, which the program reports."""
    program = os.environ.get("TRACELANE_CLI", "tracelane-cli")
    command = [program, "export", "--tables", str(folder), "--only", ",".join(tables), "--", *recordings]
    return subprocess.run(command, check=False).returncode == 0


def column_types(folder: Path, table: str) -> dict[str, str]:
    """Every column that any recording has, with a type that holds the values of all of them."""
    types: dict[str, str] = {}
    for schema in sorted((folder / f"table={table}").glob("_schema-*.json")):
        for column in json.loads(schema.read_text())["columns"]:
            known = types.get(column["name"], NARROWEST_FIRST[0])
            types[column["name"]] = max(known, column["type"], key=NARROWEST_FIRST.index)
    return types
