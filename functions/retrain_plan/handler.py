"""Prepares the retraining workflow's shards: their data first, and later the model to adapt."""

import os

from aws_lambda_powertools import Logger
from aws_lambda_powertools.utilities.typing import LambdaContext

from jorl._core.s3.addresses import MODELS
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.registry import Registry
from jorl._places.training.steps import Options
from jorl._service.retraining import Payload, Retraining

logger = Logger()
retraining = Retraining(
    Bucket(os.environ["TRAINING_BUCKET"]), Registry(Bucket(os.environ["MODEL_BUCKET"]), MODELS)
)
options = Options(
    shards=int(os.environ["SHARDS"]), epochs=int(os.environ["EPOCHS"]), seed=int(os.environ["SEED"])
)
shard_concurrency = int(os.environ["SHARD_CONCURRENCY"])


@logger.inject_lambda_context(log_event=False)
def handle(event: Payload, _: LambdaContext) -> Payload:
    if event.get("step") == "finish":
        retraining.finish_training(event["run"], event["epoch"])
        return {}
    is_forced = isinstance(event["input"], dict) and event["input"].get("force") is True
    state = retraining.plan(event["run"], options, is_forced)
    logger.info("Planned", run=state["run"], outcome=state["outcome"])
    return state | {"shard_concurrency": shard_concurrency}
