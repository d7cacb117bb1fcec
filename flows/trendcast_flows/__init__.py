"""The Prefect flow, its deployment, and the commands that need them."""

import os

# Prefect reads these when it is imported. Whatever the user has set is left alone.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS": "false",
    "PREFECT_LOGGING_TO_API_BATCH_INTERVAL": "0.1",  # a run waits for the last batch before it exits
}.items():
    os.environ.setdefault(_name, _value)
