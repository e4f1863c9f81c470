"""Times cloudformation-validate by its own native clock, so that Python costs it nothing.

Prints, as JSON, the seconds that it takes to start and to validate each file; null where it gives up.
"""

import json
import sys
from pathlib import Path
from statistics import median

from cloudformation_validate import CompositeEngine, DetailLevel, ReportStatus, Severity, ValidateConfig

ENGINE = CompositeEngine()
CONFIG = ValidateConfig(severity_level=Severity.WARN, detail_level=DetailLevel.STANDARD)


def seconds(path: str) -> float | None:
    reports = [ENGINE.validate_template(Path(path).read_bytes(), CONFIG) for _ in range(3)]
    if reports[0].status != ReportStatus.OK:
        return None
    return median(report.performance.validate_total.duration_ms for report in reports) / 1000


clock = ENGINE.validate_template(b"Resources: {}", CONFIG).performance
start = (clock.schema_init.duration_ms + clock.engine_init.duration_ms) / 1000
print(json.dumps({"start": start, "files": [seconds(path) for path in sys.argv[1:]]}))
