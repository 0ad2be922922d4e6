"""A meeting monitor that shows, live, who supports what and which statements matter."""

import os

# These libraries read their settings on import, so this has to run before any of them loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# Our matrix products are tiny, and an idle BLAS pool spins on cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
