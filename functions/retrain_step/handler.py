"""Runs one step of retraining: a shard, a mix of the shards' weights, an evaluation or a survey."""

import os

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._core.s3.bucket import Bucket
from jorl._service.retraining import Payload, run_step

logger = Logger()
training = Bucket(os.environ["TRAINING_BUCKET"])


@logger.inject_lambda_context(log_event=False)
def handle(event: Payload, _: LambdaContext) -> Payload:
    logger.info("Step", task=event)
    return run_step(training, event)
