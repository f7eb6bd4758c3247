"""Every Prometheus metric. A label's values come from the code, and never from a request."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

RPC_SECONDS = Histogram(
    "sidelight_rpc_seconds", "Time to answer a call.", ["method", "code"], buckets=SECONDS
)
STAGE_SECONDS = Histogram(
    "sidelight_stage_seconds",
    "Time of a call to a stage, as the assistant sees it.",
    ["stage", "method"],
    buckets=SECONDS,
)
EDIT_TO_RESULT_SECONDS = Histogram(
    "sidelight_edit_to_result_seconds",
    "From an edit entering the log to the first result that answers it: any edit for mentions, "
    "a finished word for topics.",
    ["answer"],
    buckets=SECONDS,
)
BATCH_SIZE = Histogram(
    "sidelight_batch_size",
    "Inputs in one run of a torch model.",
    ["model"],
    buckets=(1, 2, 4, 8, 16, 32, 64),
)
QUEUE_DEPTH = Gauge("sidelight_queue_depth", "Inputs or drafts that are waiting.", ["queue"])
CONSUMER_LAG = Gauge("sidelight_consumer_lag", "Edits that this worker has yet to read.")
CACHE_LOOKUPS = Counter(
    "sidelight_cache_lookups", "Lookups in the drafts' caches of analyses.", ["outcome"]
)
EVENTS = Counter("sidelight_events", "Edit events that a worker read.", ["kind", "outcome"])
RESULTS = Counter("sidelight_results", "Results that a worker published.", ["status"])
ERRORS = Counter("sidelight_errors", "Faults and refusals.", ["kind"])
OPEN_STREAMS = Gauge("sidelight_open_streams", "Edit and watch streams.")
DRAFTS = Gauge("sidelight_drafts_in_memory", "Drafts that a worker holds in memory.")
INDEX_FAILING = Gauge(
    "sidelight_index_failing",
    "1 while the published version does not load, or --watch cannot update the index.",
    ["step"],
)
READY = Gauge("sidelight_ready", "1 while the process can answer.")

for _step in ("load", "update"):
    INDEX_FAILING.labels(_step)

ERROR_KINDS = ("internal", "stage_down", "busy", "expired", "denied", "dead_letter", "kafka")
for _kind in ERROR_KINDS:  # so that the first error is an increase
    ERRORS.labels(_kind)
