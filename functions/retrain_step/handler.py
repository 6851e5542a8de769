"""One shard, one mix or one evaluation."""

import os

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._stack.aws import Bucket
from jorl._stack.retraining import State, run_step

logger = Logger()
training = Bucket(os.environ["TRAINING_BUCKET"])


@logger.inject_lambda_context(log_event=False)
def handle(event: State, _: LambdaContext) -> State:
    logger.info("Step", task=event)
    return run_step(training, event)
