"""The retraining workflow's last state, and the only one that may publish a model."""

import os

from aws_lambda_powertools import Logger, Metrics
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._core.s3.addresses import MODELS
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.registry import Registry
from jorl._service.retraining import Payload, Retraining

logger, metrics = Logger(), Metrics()
retraining = Retraining(
    Bucket(os.environ["TRAINING_BUCKET"]), Registry(Bucket(os.environ["MODEL_BUCKET"]), MODELS)
)
least_gain = float(os.environ["LEAST_GAIN"])


@metrics.log_metrics
@logger.inject_lambda_context(log_event=False)
def handle(event: Payload, _: LambdaContext) -> Payload:
    # A run keeps the state machine that it began under, and the first release's sends no bases.
    state = retraining.promote(event["run"], event["epoch"], least_gain, event.get("bases", ()))
    logger.info("Finished", run=state["run"], outcome=state["outcome"])
    metrics.add_metric("Promotions", "Count", float(state["outcome"] == "promoted"))
    return state
