"""The Lambda handler for S3 events from SQS. A failed message is retried, then dead-lettered."""

import os
from typing import Any

from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._core.s3.bucket import Bucket, send_message
from jorl._service.bulk import Bulk
from jorl._service.drops import drops_in
from jorl._service.serving import failure_metric, serving_from

RESERVE_MILLISECONDS = 120_000  # time to finish the current part

logger, metrics = Logger(), Metrics()


def _report(error: Exception) -> None:
    logger.error("Cannot load the published version", reason=str(error) or repr(error))
    metrics.add_metric(failure_metric(error), "Count", 1)


queue_url = os.environ["QUEUE_URL"]
bulk = Bulk(
    Bucket(os.environ["DROP_BUCKET"]),
    Bucket(os.environ["RESULT_BUCKET"]),
    *serving_from(os.environ["MODEL_BUCKET"], _report),
)


@metrics.log_metrics
@logger.inject_lambda_context(log_event=False)
def handle(event: dict[str, Any], context: LambdaContext) -> None:
    for drop in (drop for message in event["Records"] for drop in drops_in(message["body"])):
        manifest = bulk.process(
            drop, lambda: context.get_remaining_time_in_millis() > RESERVE_MILLISECONDS
        )
        if manifest is None:
            send_message(queue_url, drop.to_event())
        logger.info("Drop", key=drop.key, status=manifest["status"] if manifest else "continued")
        metrics.add_metric("FailedDrops", "Count", float(bool(manifest and manifest["error"])))
        metrics.add_metric("BulkPosts", "Count", manifest["posts"] if manifest else 0)
