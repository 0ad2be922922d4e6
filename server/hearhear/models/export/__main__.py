"""Runs one exporter: `python -m hearhear.models.export MODULE FOLDER ARGUMENTS_JSON`."""

import json
import sys
from importlib import import_module
from pathlib import Path

from hearhear.errors import UserError
from hearhear.models.cache import REFUSAL_FILE

module, folder, arguments = sys.argv[1:]
try:
    import_module(module).export(Path(folder), **json.loads(arguments))
except UserError as error:
    Path(folder, REFUSAL_FILE).write_text(str(error), encoding="utf-8")
    sys.exit(1)
