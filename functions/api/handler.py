"""The Lambda handler for API Gateway's HTTP API, payload format 2.0."""

import os
from base64 import b64decode
from typing import Any

from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._service.api import Api
from jorl._service.serving import failure_metric, serving_from

logger, metrics = Logger(), Metrics()


def _report(error: Exception) -> None:
    logger.error("Cannot load the published version", reason=str(error) or repr(error))
    metrics.add_metric(failure_metric(error), "Count", 1)


places, entities = serving_from(os.environ["MODEL_BUCKET"], _report)
api = Api(places.promptly, entities.promptly)


@metrics.log_metrics
@logger.inject_lambda_context(log_event=False)
def handle(event: dict[str, Any], _: LambdaContext) -> dict[str, Any]:
    method, path = event["routeKey"].split()
    text = event.get("body") or ""
    body = b64decode(text) if event.get("isBase64Encoded") else text.encode(errors="replace")
    reply = api.respond(method, path, body)
    logger.info("Replied", route=event["routeKey"], status=reply.status, posts=reply.posts)
    metrics.add_metric("ApiPosts", "Count", reply.posts)
    return {"statusCode": reply.status, "headers": reply.headers, "body": reply.body}
