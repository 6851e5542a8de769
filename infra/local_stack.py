"""The stack in moto, with the real handlers in this process and the real state machine."""

import json
import os
import runpy
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any
from unittest.mock import patch
from uuid import uuid4

import boto3
from moto import mock_aws
from moto.awslambda.models import LambdaFunction

from infra.events import api_event
from infra.provisioning import provision
from infra.template import ROOT, Template, variables_of
from jorl._core.s3.bucket import Bucket
from jorl._core.s3.calls import client

_LONGEST_RUN_SECONDS = 600


@dataclass(frozen=True)
class Context:
    function_name: str
    invoked_function_arn: str
    memory_limit_in_mb: int
    aws_request_id: str
    deadline: float

    def get_remaining_time_in_millis(self) -> int:
        return int(1000 * (self.deadline - time.monotonic()))


class LocalStack:
    def __init__(self, template: Template) -> None:
        self.template = template
        self.functions = template.of_type("Lambda::Function")
        self._warm: dict[str, Callable[[Any, Context], Any]] = {}
        self._starting = threading.Lock()

    def bucket(self, id_: str) -> Bucket:
        return Bucket(self.template.name(id_))

    def invoke(self, id_: str, event: Any) -> Any:
        function = self.functions[id_]
        with self._starting:
            if id_ not in self._warm:
                module, entry = function["Handler"].split(".")
                with patch.dict(os.environ, variables_of(function)):
                    path = ROOT / function["Code"]["S3Key"] / f"{module}.py"
                    self._warm[id_] = runpy.run_path(str(path))[entry]
        deadline = time.monotonic() + function["Timeout"]
        context = Context(
            id_, self.template.arn(id_), function["MemorySize"], str(uuid4()), deadline
        )
        return self._warm[id_](event, context)

    def forget_containers(self) -> None:
        self._warm.clear()

    def call(self, method: str, path: str, body: object = None) -> tuple[int, Any]:
        """Send a request to the function that the template routes this path to."""
        (api,) = self.template.of_type("ApiGatewayV2::Api").values()
        uri = api["Body"]["paths"][path][method.lower()]["x-amazon-apigateway-integration"]["uri"]
        (id_,) = (x for x in self.functions if f"{self.template.arn(x)}/" in uri)
        reply = self.invoke(id_, api_event(method, path, body))
        return reply["statusCode"], json.loads(reply["body"])

    def deliver(self) -> list[Exception]:
        """Do as Lambda's poller does until the queue is empty; return what the handler raised."""
        (mapping,) = self.template.of_type("Lambda::EventSourceMapping").values()
        (id_,) = (x for x in self.functions if self.template.name(x) == mapping["FunctionName"])
        sqs, raised = boto3.client("sqs"), []
        name, batch_size = mapping["EventSourceArn"].rpartition(":")[2], mapping["BatchSize"]
        queue = {"QueueUrl": sqs.get_queue_url(QueueName=name)["QueueUrl"]}
        receive = partial(sqs.receive_message, **queue, MaxNumberOfMessages=batch_size)
        while messages := receive().get("Messages"):
            records = [{"messageId": x["MessageId"], "body": x["Body"]} for x in messages]
            try:
                self.invoke(id_, {"Records": records})
            except Exception as error:
                raised.append(error)
                for x in messages:
                    sqs.change_message_visibility(
                        **queue, ReceiptHandle=x["ReceiptHandle"], VisibilityTimeout=0
                    )
            else:
                for x in messages:
                    sqs.delete_message(**queue, ReceiptHandle=x["ReceiptHandle"])
        return raised

    def retrain(self, **request: object) -> dict[str, Any]:
        """Start the scheduled run, wait, and return its report or the name of its error."""
        (schedule,) = self.template.of_type("Scheduler::Schedule").values()
        states, target = boto3.client("stepfunctions"), schedule["Target"]
        run = states.start_execution(
            stateMachineArn=target["Arn"],
            name=str(uuid4()),
            input=json.dumps(json.loads(target["Input"]) | request),
        )
        deadline = time.monotonic() + _LONGEST_RUN_SECONDS
        while (state := states.describe_execution(executionArn=run["executionArn"]))[
            "status"
        ] == "RUNNING":
            if time.monotonic() > deadline:
                raise TimeoutError("the run does not end")
            time.sleep(0.1)
        if state["status"] != "SUCCEEDED":
            return {"outcome": "failed", "error": state.get("error")}
        report: dict[str, Any] = self.bucket("TrainingBucket").read_json(
            json.loads(state["output"])["report"]
        )
        return report


@contextmanager
def local_stack(**parameters: object) -> Iterator[LocalStack]:
    stack = LocalStack(Template(parameters))
    ids = {stack.template.name(id_): id_ for id_ in stack.functions}

    def in_process(function: LambdaFunction, event: Any) -> tuple[str, bool, str]:
        try:
            return json.dumps(stack.invoke(ids[function.function_name], event)), False, ""
        except Exception as error:
            return (
                json.dumps({"errorType": type(error).__name__, "errorMessage": str(error)}),
                True,
                "",
            )

    with (
        mock_aws(config={"stepfunctions": {"execute_state_machine": True}}),
        patch.object(LambdaFunction, "_invoke_lambda", in_process),
    ):
        client.cache_clear()
        provision(stack.template)
        yield stack
    client.cache_clear()
